"""Telling an embedded image from other bytes."""

import re

_SIGNATURES = re.compile(
    rb"\x89PNG|\xff\xd8\xff|BM|II\*\0|MM\0\*|DDS |8BPS|v/1\x01|#\?R|RIFF....WEBP"
    rb"|.[\0\1][\1\2\3\x09\x0a\x0b].{13}[\x08\x0f\x10\x18\x20]",  # Targa has none, but a header with few values
    re.DOTALL,
)


def is_image(data: bytes) -> bool:
    return _SIGNATURES.match(data) is not None
