"""Finding the paths in a text, and the folders in them that say who made it and where."""

import json
import re
import struct
from collections.abc import Container, Iterator

from ...escapes import to_bytes, to_text
from ...scene.media.paths import is_absolute, with_slashes

_ENDING = r"\.(?i:png|jpe?g|tga|tiff?|psd|exr|dds|bmp|fbx|obj|max|m[ab]|blend|txt|json)\b"
# What ends a path although a name could hold it: the next setting, the next path, or an escaped line end or quote.
_FOLLOWING = r"""[,&\s]\s{0,9}['"]?(?:[\w.-]{1,40}(?:\s?=|:[\s\\/])|~?[\\/])|&\w{2,4};"""
_NEVER = r'\\/"<>|*?;\0\r\n\t'
_RATIO = r"""[\s(]\d{1,9}(?:/\d{1,9}){1,3}(?![^\s,;)\]'"])"""
_NO_MORE_PATH = rf"(?!(?:(?!{_FOLLOWING}|{_RATIO})[^{_NEVER}]){{0,255}}(?:[\\/]|{_ENDING}))"
# A slash in the words after a path is not the path's: `1/2`, or `box/sphere` after a Windows file's name or a comma.
_LAST_RATIO = rf"{_RATIO}{_NO_MORE_PATH}"
_NAME_AND_WORDS = (
    rf"(?<=\\)(?<!(?i:Users)\\)(?<!(?i:Users)\\\\)(?=[^{_NEVER}]{{1,255}}?(?:\.[A-Za-z]\w{{1,5}}|,) [a-z])"
    rf"[^{_NEVER}]{{1,255}}/{_NO_MORE_PATH}"
)
_FOLDER = rf"(?!{_NAME_AND_WORDS})(?:(?!{_FOLLOWING}|{_LAST_RATIO}|{_ENDING}[\s,')\]])[^{_NEVER}]){{0,255}}[\\/]"
_LAST = (
    rf"(?:(?!{_FOLLOWING}|{_LAST_RATIO}|(?<=\w\w)\.(?:\s|\Z))"
    rf"(?:[^{_NEVER},'()\[\]{{}}]|[(\[{{][^{_NEVER})\]}}]{{0,40}}[)\]}}]|'(?=\w)|,(?=[\w -]{{0,60}}{_ENDING})))*"
)
_START = r"""(?<![^\s"'=(\[{,;:<>|*?])"""
_SLASH = r"[\\/]{1,8}"  # escaping doubles a backslash, and can put one before a slash
_HOMES = "(?i:Users|home|Documents and Settings)"
# Scenes from USD and Katana have a `/root` too.
_UNIX_ROOTS = (
    "Users|home|Volumes|mnt|media|run|net|nfs|srv|tmp|var|opt|usr|private|Library|Applications|cygdrive"
    r"|root(?!/(?:world|_?materials)\b)"
)
_PATH_STARTS = (
    r"(?:file|smb|afp|nfs):\\?/",
    r"(?<![A-Za-z0-9])[A-Za-z]:[\\/]",
    rf"\\{{2,8}}(?:[?.]|[\w.$-]+)\\|{_START}(?:\\?/){{2}}(?:\?|[\w.$-]+)\\?/",
    rf"{_START}(?:~|\\?/(?:{_UNIX_ROOTS})|\.\.{_SLASH}\.\.)[\\/]",
    rf"""{_START}(?:[^\s"'=(\[{{,;:<>|*?]*[\\/])?{_HOMES}{_SLASH}(?=[^\\/"\r\n]{{1,99}}[\\/])""",
    # A scene's own paths look like Unix ones (`/World/geo/Body`), so those count only by their root or their ending.
    rf"""{_START}\\?/(?=(?:[^\s"<>|*?;/][^"<>|*?;/\r\n]{{0,99}}/){{1,30}}[^"<>|*?;/\r\n]{{1,99}}\.[A-Za-z]\w{{1,5}}\b)""",
)
_PATH = re.compile(rf"(?P<web>https?:\\?/\\?/[^\s\"]*)|(?:{'|'.join(_PATH_STARTS)})(?:{_FOLDER})*(?P<last>{_LAST})")
_BELOW_ROOT = re.compile(
    rf"""{_START}\\?/root\\?/(?P<name>(?:(?!{_FOLLOWING})[^{_NEVER},'=()\[\]{{}}&]){{1,99}})"""
    rf"""(?:\\?/(?:(?![A-Za-z]:[\\/])[^{_NEVER},'=\s&])+)*"""
)
_USER = re.compile(rf"(?:(?:\A|/){_HOMES}|\A(?:(?:\.\./)*\.\.)?/(?:root|media|run/media))/+([^/]+)(?=/)")
# Two words with a dot between them may be a person's folder, unless the second is the ending of an artist's file.
_DOTTED_NAME = re.compile(
    rf"[^\W\d_]+(?!{_ENDING}|\.(?i:z(tl|pr|prj)|s(bs|bsar|pp|kp|tl|vg)|usd[acz]?|gl(b|tf)|abc|dae|ply|mtl|hip(nc|lc)?|hdr"
    r"|gif|webp|ktx|wav|ogg|avi|mov|bvh|lxo|mud|tx|py|mel|xml|csv|pdf|zip|exe|mat|uasset|prefab)\b)\.[^\W\d_]+(?!\S)"
)
_PERCENT_ENCODED = re.compile(r"(?<![\w.~:/%-])(?=[\w.~:/%-]*?%(?i:2F|5C))[\w.~:/%-]+")
_BEFORE_IN_A_SENTENCE = re.compile(r"[\w:,] ")
_REST_OF_A_SENTENCE = re.compile(r" [a-z].*")
_QUOTED = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*"?)', re.DOTALL)
_ONLY_IN_JSON = re.compile(r'\\(?:".|/|u[0-9A-Fa-f]{4})')
_MOST_ESCAPINGS = 3
_PATH_IN_BYTES = re.compile(rb"/(?:Users|home|root)\\?/|:\\\\?[A-Za-z][\w ]{3,}\\")
_STORED_STRING = re.compile(rb"S(?=(..\0\0))", re.DOTALL)
# Folders that a texture's path may climb out of the FBX's folder to reach.
_ASSET_FOLDER = re.compile(
    r"(source)?(tex(ture)?|im(a?ge?)?|map|mat(erial)?|asset|media|sound|audio)s?|.*\.fbm", re.IGNORECASE
)


def without_paths(text: str, models: Container[str] = (), escapings: int = 0) -> str:
    """A path gives way to its file's name, and a folder's to nothing. `models` are the names in the scene."""
    pieces = _QUOTED.split(text) if "\\" in text and escapings < _MOST_ESCAPINGS else [text]
    done, plain = [], list[str]()
    for number, piece in enumerate(pieces):
        clean = _json_without_paths(piece, models, escapings + 1) if number % 2 else None
        # `"C:\new"` is JSON by chance, so a string is taken for that alone only if it has a surer sign.
        if clean is not None and (clean != piece or _ONLY_IN_JSON.search(piece)):
            done += [_without_plain_paths("".join(plain), models), clean]
            plain = []
        else:
            plain.append(piece)
    return "".join(done) + _without_plain_paths("".join(plain), models)


def _without_plain_paths(text: str, models: Container[str]) -> str:
    if not has_slash(text):
        return text
    text = _PERCENT_ENCODED.sub(_without_encoded_path, text) if "%" in text else text
    pieces, done = list[str](), 0
    for start, end in _bone_paths(text, models):
        pieces += _PATH.sub(_only_file_name, text[done:start]), text[start:end]
        done = end
    return "".join(pieces) + _PATH.sub(_only_file_name, text[done:])


def _without_encoded_path(match: re.Match[str]) -> str:
    from urllib.parse import quote, unquote

    text = unquote(match[0], errors="surrogateescape")
    clean = _PATH.sub(_only_file_name, text)
    return match[0] if clean == text else quote(clean, errors="surrogateescape")


def _bone_paths(text: str, models: Container[str]) -> Iterator[tuple[int, int]]:
    """Where `/root` is the top of a skeleton, and no home folder."""
    for match in _BELOW_ROOT.finditer(text):
        words = match["name"].split(" ")
        names = (" ".join(words[:count]) for count in range(len(words), 0, -1))
        name = next((name for name in names if name in models), None)
        if name and not re.search(_ENDING, match[0]):
            yield match.start(), match.end() if name == match["name"] else match.start("name") + len(name)


def _json_without_paths(quoted: str, models: Container[str], escapings: int) -> str | None:
    """Only once it is decoded can a path's backslashes be told from those of the text around it."""
    try:
        text = json.loads(quoted)
    except ValueError:
        return None
    clean = without_paths(text, models, escapings)
    return quoted if clean == text else json.dumps(clean, ensure_ascii=quoted.isascii())


def has_slash(text: str) -> bool:
    return "/" in text or "\\" in text or ("%" in text and _PERCENT_ENCODED.search(text) is not None)


def blob_without_paths(blob: bytes, models: Container[str] = ()) -> bytes:
    """A blob is text, or binary records with offsets of their own, in which each string has to keep its length."""
    if b"\0" not in blob.rstrip(b"\0"):
        return to_bytes(without_paths(to_text(blob), models))
    result = bytearray(blob)
    for match in _STORED_STRING.finditer(blob):
        start = match.end() + 4
        stored = blob[start : start + struct.unpack("<I", match[1])[0]]
        text = to_text(stored)
        if text.isprintable() and (clean := without_paths(text, models)) != text:
            result[start : start + len(stored)] = to_bytes(clean).ljust(len(stored))
    return bytes(result)


def holds_paths(data: bytes) -> bool:
    """Whether a file of any kind, whose text may be UTF-16, has a path in it."""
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
    if match["web"]:
        return match[0]
    name, start = match["last"], match.start()
    if "." in name and not _DOTTED_NAME.match(name) and name.lower() not in user_names(match[0] + "/"):
        return name
    is_in_sentence = _BEFORE_IN_A_SENTENCE.fullmatch(match.string[max(start - 2, 0) : start])
    rest = _REST_OF_A_SENTENCE.search(name) if is_in_sentence else None
    return rest[0] if rest else name[len(name.rstrip()) :]
