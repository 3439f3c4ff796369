"""The ids that a binary file derives from its creation time. The SDK loads nothing unless the footer's is right."""

import re
from collections.abc import Iterable

from .records import NO_VALUES, Draft, Entry, Removed
from .source import Source

# What Blender and assimp write, whatever the real time.
USUAL_CREATION_TIME = "1970-01-01 10:00:00:000"
STAMPS = ("FileId", "CreationTime")

_SEED = bytes.fromhex("58aba9f06ca2d83f4d4749a3b4b2e73d")
_KEY = bytes.fromhex("e24f7b5fcde4c86ddbd8fbd74058c678")
_CREATION_TIME = re.compile(r"(\d{4})-(\d\d?)-(\d\d?) (\d\d?):(\d\d?):(\d\d?):(\d{1,3})", re.ASCII)


def is_creation_time(text: object) -> bool:
    return isinstance(text, str) and _CREATION_TIME.fullmatch(text) is not None


def is_file_id(value: object) -> bool:
    return isinstance(value, bytes) and len(value) == len(_SEED)


def file_id(creation_time: str) -> bytes:
    return _mix(_SEED, _digits(creation_time))


def footer_id(creation_time: str, stated_file_id: bytes | None = None) -> bytes:
    return _mix(_mix(stated_file_id or file_id(creation_time), _KEY), _digits(creation_time))


def footer_id_after(top_level: Iterable[Entry], source: Source | None) -> bytes:
    """Empty if the list lacks a file id or a creation time."""
    stated = {}
    for entry in top_level:
        if not isinstance(entry, Removed):
            record, name, content, *_ = entry if isinstance(entry, Draft) else Draft(entry, entry[0], None, None)
            if name in STAMPS and name not in stated:
                content = content or (source.content(record, "") if source and record else NO_VALUES)
                stated[name] = next(iter(content.values), None)
    stated_id, time = map(stated.get, STAMPS)
    return footer_id(str(time), stated_id) if is_file_id(stated_id) and is_creation_time(time) else b""


def _digits(creation_time: str) -> bytes:
    year, month, day, hour, minute, second, millisecond = map(int, re.findall(r"\d+", creation_time))
    return b"%02d%02d%02d%02d%02d%04d%02d" % (second, month, hour, day, millisecond // 10, year, minute)


def _mix(first: bytes, second: bytes) -> bytes:
    mixed = [0x40]
    for one, other in zip(first, second, strict=True):
        mixed.append(one ^ other ^ mixed[-1])
    return bytes(mixed[1:])
