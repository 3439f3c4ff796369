"""Line and column numbers. Counts are kept by block, so only the first look-up deep in a file is slow."""

from ...progress import checkpoint

_BLOCK_BYTES = 1 << 20


class Lines:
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
