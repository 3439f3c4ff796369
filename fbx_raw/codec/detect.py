"""Tell the encodings apart, and say what a file is when it is neither."""

import re

from ..errors import FbxError
from .binary.layout import MAGIC, header_for
from .binary.source import BinarySource
from .records import Damage
from .source import Source

_EMPTY_VERSION = 7400
_OWN_JSON = re.compile(rb"(\xef\xbb\xbf)?\s*\{")
_IMPOSTORS = (
    (rb"(\xef\xbb\xbf)?version https://git-lfs", "a Git LFS pointer; run `git lfs pull` to get the real one"),
    (rb"\xff\xfe\0\0|\0\0\xfe\xff", "UTF-32 text; save it as UTF-8"),
    (rb"\xff\xfe|\xfe\xff|([\t-~]\0){4}|(\0[\t-~]){4}", "UTF-16 text; save it as UTF-8"),
    (rb"MZ|\x7fELF|[\xce\xcf]\xfa\xed\xfe|\xfe\xed\xfa[\xce\xcf]|\xca\xfe\xba\xbe", "an executable program"),
    (rb"glTF", "a binary glTF model; rename it to .glb"),
    (rb'(\xef\xbb\xbf)?\s*\{.*"(asset|accessors|scenes)"', "a glTF model; rename it to .gltf"),
    (rb"PK(\x03\x04|\x05\x06)", "a zip archive; unpack it first"),
    (rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf", "a compressed archive; unpack it first"),
    (rb"BLENDER[-_0-9]", "a Blender scene; rename it to .blend"),
    (rb"\x89PNG|\xff\xd8\xff", "an image"),
    (rb"(\xef\xbb\xbf)?\s*<", "an HTML or XML document"),
    (rb"(\xef\xbb\xbf)?\s*[{[]", "JSON or similar text"),
    (rb"[^\r\n]{0,64}[\0-\x08]", "binary data of another kind"),
)


def open_source(data: bytes, file: str | None) -> Source:
    start = data[:4096]
    if is_binary(data):
        return BinarySource(data, file)
    if not data:
        raise FbxError("the file is empty", file=file, place="byte 0")
    if _OWN_JSON.match(start) and (b'"fbx-raw"' in start or b'"fbx-raw"' in data[-4096:]):
        from .json.source import JsonSource

        return JsonSource(data, file)
    for pattern, what in _IMPOSTORS:
        if re.match(pattern, start, re.DOTALL):
            raise FbxError(f"this is not an FBX file but {what}", file=file, place="byte 0")

    # Imported late: it needs numpy, which takes longer to load than a binary header takes to fix.
    from .ascii.source import AsciiSource

    return AsciiSource(data, file)


def mended_source(data: bytes, file: str | None, error: FbxError) -> Source:
    """What survives of a file that gave this error. Raises it again if the file is no damaged FBX."""
    from .ascii import mend as text
    from .ascii.source import starts_as_fbx
    from .binary import mend as binary

    if not (is_binary(data) or starts_as_fbx(data)):
        raise error
    try:
        rebuilt, damage = (binary if is_binary(data) else text).mend(data)
    except FbxError as limit:
        raise FbxError(limit.cause, file=file, place=limit.place or error.place) from None
    damage = damage or [Damage("damaged", error.place or "byte 0", error.cause, True)]
    try:
        source = open_source(rebuilt, file)
    except FbxError:
        source = BinarySource(header_for(_EMPTY_VERSION, "<") + bytes(13), file)
        damage = [entry._replace(is_lost=True, holder=-1) for entry in damage]
    source.original, source.damage = data, damage
    return source


def is_binary(data: bytes) -> bool:
    return data.startswith(b"Kaydara FBX Binary") or (bool(data) and MAGIC.startswith(data[:4096]))
