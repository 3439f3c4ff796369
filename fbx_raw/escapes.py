r"""Strings from a file: between bytes and `str`, and between `str` and what is safe to show.

An unsafe character shows as its bytes, `\x{1b}`. The braces keep a path like `C:\xface` from reading as one.
"""

import re
import unicodedata

_ESCAPED_BYTE = rb"\\x\{([0-9a-fA-F]{2})\}"  # compiled on first use, which most runs never reach


def to_text(raw: bytes) -> str:
    return raw.decode("utf-8", "surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def is_safe(character: str) -> bool:
    """Whether a terminal or a Blender label can be given this character."""
    return character.isprintable() or unicodedata.category(character) == "Zs"


def printable(text: str) -> str:
    """The text with control characters and invalid UTF-8 escaped. Applying it twice changes nothing."""
    if text.isprintable():
        return text
    return "".join(character if is_safe(character) else _escaped(character) for character in text)


def escape(text: str) -> str:
    """Like `printable`, but `unescape` gives back exactly the same text."""
    return printable(text.replace("\\x{", "\\x{5c}x{"))


def unescape(text: str) -> str:
    if "\\x{" not in text:
        return text
    return to_text(re.sub(_ESCAPED_BYTE, lambda match: bytes([int(match[1], 16)]), to_bytes(text)))


def _escaped(character: str) -> str:
    is_stray_byte = "\udc80" <= character <= "\udcff"
    raw = to_bytes(character) if is_stray_byte else character.encode("utf-8", "surrogatepass")
    return "".join(f"\\x{{{byte:02x}}}" for byte in raw)
