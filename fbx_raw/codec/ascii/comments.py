"""Dropping the comments of an ASCII file, apart from those that the SDK writes in every file."""

import re

from .spelling import HEADINGS

_STRING_OR_COMMENT = re.compile(rb'"[^"]*+"|;[^\r\n]*+')
_HARMLESS = re.compile(rb";[-\s]*|;\s*FBX [0-9.]+ project file\s*")


def without_comments(text: bytes) -> bytes:
    headings = set(HEADINGS.values())

    def kept(match: re.Match[bytes]) -> bytes:
        found = match[0]
        return found if found[:1] == b'"' or found.rstrip() in headings or _HARMLESS.fullmatch(found) else b""

    return _STRING_OR_COMMENT.sub(kept, text)
