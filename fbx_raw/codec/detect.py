"""Tell the encodings apart, and say what a file is when it is neither."""

import re

from ..errors import FbxError
from .binary.layout import MAGIC
from .binary.source import BinarySource
from .source import Source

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
    if start.startswith(b"Kaydara FBX Binary") or (start and MAGIC.startswith(start)):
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
