"""Finding the paths in a text, and the folders in them that say who made it and where."""

import re
import struct

from ..escapes import to_bytes, to_text
from ..scene.stored_paths import file_name, is_absolute, with_slashes

_REST = r"""[^"<>|*?;\0\r\n]*"""
_START = r"""(?<![^\s"'=(,;:<>|*?])"""
_HOMES = "(?i:Users|home|Documents and Settings)"
_UNIX_ROOTS = "Users|home|Volumes|mnt|media|net|nfs|srv|tmp|var|opt|usr|private|Library|Applications"
# A scene's own paths look like Unix ones (`/World/geo/Body`), so those count only by their root or their ending.
_PATH = re.compile(
    r"(?P<web>https?://\S*)"
    rf"|(?:file|smb|afp|nfs):/{_REST}"
    rf"|(?<![A-Za-z0-9])[A-Za-z]:[\\/]{_REST}"
    rf"|\\\\[\w.$-]+\\{_REST}|{_START}//[\w.$-]+/{_REST}"
    rf"|{_START}(?:~|/(?:{_UNIX_ROOTS})|\.\.[\\/]\.\.)[\\/]{_REST}"
    rf"""|{_START}(?:[^\s"'=(,;:<>|*?]*[\\/])?{_HOMES}[\\/][^\\/"\r\n]{{1,99}}[\\/]{_REST}"""
    rf"""|{_START}/(?:[^\s"<>|*?;/][^"<>|*?;/\r\n]{{0,99}}/){{1,30}}[^"<>|*?;/\r\n]{{1,99}}\.[A-Za-z]\w{{1,5}}\b"""
)
_USER = re.compile(rf"(?:\A|/){_HOMES}/([^/]+)/")
_PATH_IN_BYTES = re.compile(rb"/Users/|/home/|:\\[A-Za-z][\w ]{3,}\\")
_STORED_STRING = re.compile(rb"S(?=(..\0\0))", re.DOTALL)
# Folders that a texture's path may climb out of the FBX's folder to reach.
_ASSET_FOLDER = re.compile(
    r"(source)?(tex(ture)?|im(a?ge?)?|map|mat(erial)?|asset|media|sound|audio)s?|.*\.fbm", re.IGNORECASE
)


def without_paths(text: str) -> str:
    """Each path gives way to its file's name, and a folder's to nothing."""
    return _PATH.sub(_only_file_name, text) if has_slash(text) else text


def has_slash(text: str) -> bool:
    return "/" in text or "\\" in text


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


def holds_paths(data: bytes) -> bool:
    """In a file of any kind, whose text may be UTF-16."""
    return _PATH_IN_BYTES.search(data.replace(b"\0", b"")) is not None


def user_names(path: str) -> set[str]:
    return {name.lower() for name in _USER.findall(with_slashes(path))}


def is_impersonal(relative: str, users: set[str], project: set[str]) -> bool:
    """Whether a relative path says nothing about its author's machine, given the folder names that would."""
    folders = [name.lower() for name in with_slashes(relative).split("/")[:-1] if name not in ("", ".")]
    below = [name for name in folders if name != ".."]
    named = {name for name in below if not _ASSET_FOLDER.fullmatch(name)}
    if len(below) < len(folders) and (named & project or (len(below) > 1 and below[0] in named)):
        return False
    return bool(relative) and not (is_absolute(relative) or ":" in relative or named & users or user_names(relative))


def _only_file_name(match: re.Match[str]) -> str:
    name = file_name(match[0])
    if match["web"]:
        return match[0]
    return name if "." in name and name.lower() not in user_names(match[0] + "/") else ""
