"""Telling images and videos from other bytes, and taking the metadata out of an image."""

import re
import struct

_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|BM|II\*\0|MM\0\*|DDS |8BPS|v/1\x01|#\?R|RIFF....WEBP|GIF8|.KTX"
    rb"|.[\0\1][\1\2\3\x09\x0a\x0b].{13}[\x08\x0f\x10\x18\x20]",  # Targa has none, but a header with few values
    re.DOTALL,
)
_VIDEO = re.compile(rb"....(ftyp|moov|mdat)|RIFF....AVI |\x1aE\xdf\xa3|\0\0\1[\xb3\xba]", re.DOTALL)
_MEDIA_ENDING = re.compile(
    r"\.(png|jpe?g|bmp|tiff?|tx|dds|psd|exr|hdr|webp|gif|ktx2?|tga|mp4|m4v|mov|avi|webm|mkv|mpe?g)\Z", re.I
)
_PNG_METADATA = (b"tEXt", b"zTXt", b"iTXt", b"eXIf", b"tIME")
_JPEG_METADATA = (0xE1, 0xED, 0xFE)  # Exif and XMP, Photoshop's, and comments
_JPEG_PIXELS = 0xDA


def is_image(data: bytes) -> bool:
    return _IMAGE.match(data) is not None


def has_media_ending(name: str) -> bool:
    return _MEDIA_ENDING.search(name) is not None


def is_media(data: bytes) -> bool:
    return is_image(data) or _VIDEO.match(data) is not None


def without_metadata(data: bytes) -> bytes:
    """A PNG or JPEG with the same pixels. Anything else is returned as it is."""
    is_png = data.startswith(b"\x89PNG")
    if not (is_png or data.startswith(b"\xff\xd8\xff")):
        return data
    position = 8 if is_png else 2
    kept = [data[:position]]
    while position + 8 <= len(data):
        if is_png:
            length, kind = struct.unpack_from(">I4s", data, position)
            length, is_metadata = length + 12, kind in _PNG_METADATA
        else:
            mark, kind, length = struct.unpack_from(">BBH", data, position)
            length, is_metadata = length + 2, kind in _JPEG_METADATA
            if mark != 0xFF or kind in (_JPEG_PIXELS, 0xFF):
                break
        if position + length > len(data):
            break
        kept.append(b"" if is_metadata else data[position : position + length])
        position += length
    return b"".join([*kept, data[position:]])
