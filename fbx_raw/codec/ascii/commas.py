"""Decimal commas, which some writers take from their locale, and which read as extra numbers."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from .. import schema
from ..records import Value
from ..types import REAL_CODES, is_number

UNCOUNTED = ("Key", "Alphas")  # known nodes that may have any number of reals
_POINTED_NUMBER = re.compile(rb"(?:,|:\s)\s*-?[0-9]+\.[0-9]+\s*[,\r\n]")
_SPLIT_NUMBER = re.compile(
    rb'"(?:Lcl \w+|Color|ColorRGB|Vector|Vector3D)"(?:,\s*"[^"]*"){1,2}(?:,\s*-?[0-9]+){4}'
    rb'|"(?:double|Number)"(?:,\s*"[^"]*"){1,2},\s*-?[0-9]+,[0-9]+\s+[A-Z}]'
    rb"|,0[0-9]+,"
)
_FRACTION = re.compile(rb"[0-9]+(?:[eE][-+]?[0-9]+)?")
_POSSIBLE_FRACTION = re.compile(rb"(?<![.0-9])[0-9]+,(?:0*[1-9]|00)[0-9]*(?![.0-9])")
_PADDED = re.compile(rb",0[0-9]")
_SEVERAL_TENTHS = re.compile(rb",(?:[2-9]|[0-9]{2})")
_WHOLE_PART = re.compile(rb"\s*[-+]?[0-9]+")


def is_written_with_commas(data: bytes) -> bool:
    return not _POINTED_NUMBER.search(data) and _SPLIT_NUMBER.search(data) is not None


def may_be_split(text: bytes) -> bool:
    return _POSSIBLE_FRACTION.search(text) is not None


def is_likely_split(text: bytes) -> bool:
    """Unlike a row of whole normals or texture coordinates."""
    return may_be_split(text) and _SEVERAL_TENTHS.search(text) is not None


def is_split(text: bytes, has_commas: Callable[[], bool]) -> bool:
    """For numbers that have no count to go by."""
    return b"." not in text and may_be_split(text) and (_PADDED.search(text) is not None or has_commas())


def count_if_split(parent_name: str, name: str, values: Sequence[Value]) -> int:
    """How many reals the node should have, if it has up to twice as many; otherwise 0."""
    head = schema.property_head(name, values)
    count = len(values) - head
    if head:
        own = schema.property_signature(values[1]) or ""
        known = [own, own * 3] if len(own) == 1 else [own]  # one number may come with its two limits
    else:
        known = schema.signatures(parent_name, name, values)
    if not all(map(is_number, values[head:])) or any(len(codes) == count for codes in known):
        return 0
    return next(
        (len(codes) for codes in known if not codes.strip(REAL_CODES) and len(codes) < count <= 2 * len(codes)), 0
    )


def with_points(text: bytes, count: int) -> bytes | None:
    """The text as `count` numbers, if there is only one way to read it so."""
    words = text.rstrip(b", \t\r\n").split(b",")
    # White space after a comma shows that it separates, and a writer that drops `.0` does so throughout.
    is_all_split = len(words) == 2 * count
    possible = [
        at
        for at in range(1, len(words))
        if _FRACTION.fullmatch(words[at].rstrip())
        and _WHOLE_PART.fullmatch(words[at - 1])
        and (at % 2 if is_all_split else words[at].strip(b"0 \t\r\n"))
    ]
    fractions = {at for at in possible if words[at].startswith(b"0")}
    if len(words) - len(fractions) > count:
        free = [at for at in possible if not fractions & {at - 1, at, at + 1}]
        # Of neighbours only every other one can be a fraction, so the most that fit is one choice only in an odd run.
        for _, pairs in groupby(enumerate(free), lambda pair: pair[1] - pair[0]):
            run = [at for _, at in pairs]
            if not len(run) % 2:
                return None
            fractions.update(run[::2])
    if len(words) - len(fractions) != count or any(at + 1 in fractions for at in fractions):
        return None
    joined = words[0] + b"".join((b"." if at in fractions else b",") + words[at] for at in range(1, len(words)))
    return joined + text[len(joined) :]
