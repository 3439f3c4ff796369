"""The two ids that a binary file derives from its creation time, and the SDK is said to check."""

import re

# What Blender and assimp write, whatever the real time.
USUAL_CREATION_TIME = "1970-01-01 10:00:00:000"

_SEED = bytes.fromhex("58aba9f06ca2d83f4d4749a3b4b2e73d")
_KEY = bytes.fromhex("e24f7b5fcde4c86ddbd8fbd74058c678")
_CREATION_TIME = re.compile(r"(\d{4})-(\d\d)-(\d\d) (\d\d):(\d\d):(\d\d):(\d\d)\d", re.ASCII)


def is_creation_time(text: object) -> bool:
    return isinstance(text, str) and _CREATION_TIME.fullmatch(text) is not None


def file_id(creation_time: str) -> bytes:
    return _mix(_SEED, _digits(creation_time))


def footer_id(creation_time: str) -> bytes:
    return _mix(_mix(file_id(creation_time), _KEY), _digits(creation_time))


def _digits(creation_time: str) -> bytes:
    return _CREATION_TIME.sub(r"\6\2\4\3\7\1\5", creation_time).encode()


def _mix(first: bytes, second: bytes) -> bytes:
    mixed = [0x40]
    for one, other in zip(first, second, strict=True):
        mixed.append(one ^ other ^ mixed[-1])
    return bytes(mixed[1:])
