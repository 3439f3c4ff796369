"""Telling images and videos from other bytes, and taking the metadata out of an image."""

import re
import struct
from collections.abc import Iterator

_IMAGES = {
    "png": rb"\x89PNG",
    "jpg": rb"\xff\xd8\xff",
    "bmp": rb"BM",
    "tif": rb"II\*\0|MM\0\*",
    "dds": rb"DDS ",
    "psd": rb"8BPS",
    "exr": rb"v/1\x01",
    "hdr": rb"#\?R",
    "webp": rb"RIFF....WEBP",
    "gif": rb"GIF8",
    "ktx2": rb".KTX 2",
    "ktx": rb".KTX",
    "tga": rb".[\0\1][\1\2\3\x09\x0a\x0b].{13}[\x08\x0f\x10\x18\x20]",  # no mark, but a header with few values
}
_VIDEOS = {
    "mov": rb"....(?:ftypqt|moov|mdat)",
    "mp4": rb"....ftyp",
    "avi": rb"RIFF....AVI ",
    "mkv": rb"\x1aE\xdf\xa3",
    "mpg": rb"\0\0\x01[\xb3\xba]",
}
_DOUBTFUL = ("tga", *_VIDEOS)  # other kinds of file start so too
_ANY_ENDING = re.compile(r"\.[A-Za-z]\w{1,4}\Z")
_IMAGE_ENDING = re.compile(r"\.(png|jpe?g|bmp|tiff?|tx|dds|psd|exr|hdr|webp|gif|ktx2?|tga)\Z", re.I)
_VIDEO_ENDING = re.compile(r"\.(mp4|m4v|mov|avi|webm|mkv|mpe?g)\Z", re.I)
_PNG_METADATA = (b"tEXt", b"zTXt", b"iTXt", b"eXIf", b"tIME", b"caBX")
_JPEG_MARKER = re.compile(rb"\xff[^\0\1\xd0-\xd7\xff]")  # the others occur among the pixels
_JPEG_END = 0xD9
_JPEG_EXTRAS = (*range(0xE0, 0xF0), 0xFE)  # the segments of applications, and comments
_JPEG_COLORS = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")  # those of them that say how to read the pixels


def is_image(data: bytes) -> bool:
    return _ending_of(data) in _IMAGES


def has_media_ending(name: str) -> bool:
    return bool(_IMAGE_ENDING.search(name) or _VIDEO_ENDING.search(name))


def with_any_image_ending(path: str) -> str:
    """The same for paths that differ only in the kind of image. Any other path stays as it is."""
    return _IMAGE_ENDING.sub(".*", path)


def is_media(data: bytes) -> bool:
    return _ending_of(data) is not None


def with_fitting_ending(name: str, data: bytes) -> str:
    """An image's or a video's name gets the ending that its bytes call for, if it has none."""
    ending = _ending_of(data)
    if not ending or has_media_ending(name) or (ending in _DOUBTFUL and _ANY_ENDING.search(name)):
        return name
    return f"{name or 'embedded'}.{ending}"


def _ending_of(data: bytes) -> str | None:
    return next((ending for ending, start in (_IMAGES | _VIDEOS).items() if re.match(start, data, re.DOTALL)), None)


def without_metadata(data: bytes) -> bytes:
    """A PNG or JPEG with the same pixels, and nothing after its end. Anything else is returned as it is."""
    ending = _ending_of(data)
    return b"".join(_png_parts(data) if ending == "png" else _jpeg_parts(data) if ending == "jpg" else [data])


def _png_parts(data: bytes) -> Iterator[bytes]:
    position = 8
    yield data[:position]
    while position + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, position)
        if (end := position + length + 12) > len(data):
            break
        if kind not in _PNG_METADATA:
            yield data[position:end]
        if kind == b"IEND":
            return
        position = end
    yield data[position:]


def _jpeg_parts(data: bytes) -> Iterator[bytes]:
    """Cameras append previews and clips, each with metadata of its own, which no importer shows."""
    position = 2
    yield data[:position]
    while marker := _JPEG_MARKER.search(data, position):
        start, kind = marker.start(), marker[0][1]
        if kind == _JPEG_END:
            yield data[position : marker.end()]
            return
        end = marker.end() + int.from_bytes(data[start + 2 : start + 4], "big")
        is_metadata = kind in _JPEG_EXTRAS and not data.startswith(_JPEG_COLORS, start + 4)
        yield data[position : start if is_metadata else end]
        position = end
    yield data[position:]
