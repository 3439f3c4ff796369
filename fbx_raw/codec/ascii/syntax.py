"""The tokens of ASCII FBX, its string escapes, and its lines."""

import re

from ...escapes import to_bytes, to_text
from ...progress import checkpoint

BOM = b"\xef\xbb\xbf"

# Groups are repeated atomically, not possessively: Python before 3.11.5 gets the latter wrong.
# A set spells its white space out, which makes it one look-up for each character.
_COMMENT = rb";[^\r\n]*+"
_GAP = rb"\s*+(?>(?:" + _COMMENT + rb"\s*+)*)"
_TOKEN = rb'(?:"[^"]*+"|[^\t-\r ,:;{}"]++)'
_VALUE = _GAP + _TOKEN + rb"(?!" + _GAP + rb":)"  # a word is a name only if a colon follows
_LONG_RUN = rb'(?:[-+.0-9eE,\t-\r ]*,)?(?:[^\t-\r ":;{}]*,)?'  # many numbers, or a line of key flags, in one step
_AFTER_COMMA = _GAP + rb"," + _LONG_RUN + rb"(?:" + _VALUE + rb")?"
_WITHOUT_COMMA = _GAP + rb"(?=[-+.0-9])" + _VALUE  # some writers leave it out at the end of a line
_VALUES = rb"(?>(?:" + _VALUE + rb")?)(?>(?:(?>" + _AFTER_COMMA + rb"|" + _WITHOUT_COMMA + rb"))*)"
_NAME = _GAP + rb"(?P<name>" + _TOKEN + rb")" + _GAP + rb":"
_ARRAY_OPENING = _GAP + rb"\*" + _GAP + rb"(?P<count>[0-9]{1,18})" + _GAP + rb"\{"

NAME = re.compile(_NAME)
NODE = re.compile(_NAME + rb"(?:" + _ARRAY_OPENING + rb"|(?P<values>" + _VALUES + rb")(?P<block>" + _GAP + rb"\{)?)")
ARRAY_OPENING = re.compile(_ARRAY_OPENING + rb"(?P<label>" + _GAP + rb"a" + _GAP + rb":)?")
TOKEN = re.compile(_COMMENT + rb"|(" + _TOKEN + rb")")
GAP = re.compile(_GAP)
COMMENT = re.compile(_COMMENT)
LINE_END = re.compile(rb"\r\n?|\n")
PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,254}")

ESCAPES = {'"': "&quot;", "\n": "&lf;", "\r": "&cr;"}
_BLOCK_BYTES = 1 << 20


def unquote(token: bytes) -> str:
    text = to_text(token[1:-1])
    if "&" in text:
        for character, entity in ESCAPES.items():
            text = text.replace(entity, character)
    return text


def quote(text: str, like: bytes = b"") -> bytes:
    """The string token. Line ends stay unescaped if the token it replaces, `like`, had them so."""
    for character, entity in ESCAPES.items():
        if character in text and character.encode() not in like[1:-1]:
            text = text.replace(character, entity)
    return b'"' + to_bytes(text) + b'"'


def value_tokens(data: bytes, start: int, end: int) -> list[tuple[int, int]]:
    return [match.span() for match in TOKEN.finditer(data, start, end) if match[1]]


def matched(pattern: re.Pattern[bytes], data: bytes, position: int) -> re.Match[bytes]:
    """The match of a pattern that is already known to match here."""
    match = pattern.match(data, position)
    assert match is not None
    return match


class Lines:
    """Line and column numbers. Counts are kept by block, so only the first look-up deep in a file is slow."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._ends_before_block = [0]

    def locate(self, offset: int) -> tuple[int, int]:
        """Both counted from 1."""
        data, known, block = self._data, self._ends_before_block, offset // _BLOCK_BYTES
        while len(known) <= block:
            start = (len(known) - 1) * _BLOCK_BYTES
            known.append(known[-1] + self._line_ends(start, start + _BLOCK_BYTES))
            checkpoint(len(known), block + 1)
        after_feed = data.rfind(b"\n", 0, offset) + 1
        line_start = max(after_feed, data.rfind(b"\r", after_feed, offset) + 1)
        return known[block] + self._line_ends(block * _BLOCK_BYTES, offset) + 1, offset - line_start + 1

    def _line_ends(self, start: int, end: int) -> int:
        data = self._data
        has_returns = data.find(b"\r", start, end) >= 0
        lone_returns = data.count(b"\r", start, end) - data.count(b"\r\n", start, end + 1) if has_returns else 0
        return data.count(b"\n", start, end) + lone_returns
