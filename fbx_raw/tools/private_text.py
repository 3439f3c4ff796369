"""Finding the paths in a text, and the folders in them that say who made it and where."""

import re
import struct

from ..escapes import to_bytes, to_text
from ..scene.stored_paths import file_name, is_absolute, with_slashes

_REST = r"""[^"<>|*?\0\r\n]*"""
_PATH = re.compile(
    rf"(?:file:/*)?(?<![A-Za-z0-9])[A-Za-z]:[\\/](?!/[a-z]){_REST}"  # from a drive
    rf"|\\\\[\w.$-]+\\{_REST}|\A//[\w.$-]+/{_REST}"  # on a share
    rf"|[^\s\"<>|*?=:;,]*[\\/](?:Users|home|Documents and Settings)[\\/]{_REST}"
    rf"|(?:file://|(?<![^\s\"=])~?)/(?:[^\s\"<>|*?/]{_REST[:-2]}/]*/)+{_REST}"
)
_USER = re.compile(r"(?:\A|/)(?:Users|home|Documents and Settings)/([^/]+)", re.IGNORECASE)
_STORED_STRING = re.compile(rb"S(?=(..\0\0))", re.DOTALL)
# Folders that a texture's path may climb out of the FBX's folder to reach.
_ASSET_FOLDER = re.compile(
    r"(source)?(tex(ture)?|im(a?ge?)?|map|mat(erial)?|asset|media|sound|audio)s?|.*\.fbm", re.IGNORECASE
)


def without_paths(text: str) -> str:
    """Each path gives way to its file's name, and a folder's to nothing."""
    return _PATH.sub(_only_file_name, text) if "/" in text or "\\" in text else text


def blob_without_paths(blob: bytes) -> bytes:
    """It is text, or binary records with offsets of their own, in which each string has to keep its length."""
    if b"\0" not in blob.rstrip(b"\0"):
        return to_bytes(without_paths(to_text(blob)))
    result = bytearray(blob)
    for match in _STORED_STRING.finditer(blob):
        start = match.end() + 4
        stored = blob[start : start + struct.unpack("<I", match[1])[0]]
        text = to_text(stored)
        if text.isprintable() and (clean := without_paths(text)) != text:
            result[start : start + len(stored)] = to_bytes(clean).ljust(len(stored))
    return bytes(result)


def user_names(path: str) -> set[str]:
    return {name.lower() for name in _USER.findall(with_slashes(path))}


def is_impersonal(relative: str, private: set[str]) -> bool:
    """Whether a relative path says nothing about its author's machine. `private` are folder names that would."""
    folders = [name for name in with_slashes(relative).split("/")[:-1] if name not in ("", ".")]
    below = [name for name in folders if name != ".."]
    climbs_to_assets = len(below) == len(folders) or not below or _ASSET_FOLDER.fullmatch(below[0])
    is_private = any(name.lower() in private and not _ASSET_FOLDER.fullmatch(name) for name in below)
    return bool(relative and climbs_to_assets) and not (
        is_absolute(relative) or is_private or without_paths(relative) != relative
    )


def _only_file_name(match: re.Match[str]) -> str:
    name = file_name(match[0])
    return name if "." in name and name.lower() not in user_names(match[0]) else ""
