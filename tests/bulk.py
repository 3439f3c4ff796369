"""Small files read the way that large ones are, and the other way round."""

import math
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import fbx_raw


@contextmanager
def _thresholds(smallest_indexed):
    with ExitStack() as stack:
        for name in "codec.source", "tree.preload":
            stack.enter_context(patch(f"fbx_raw.{name}.SMALLEST_INDEXED_BYTES", smallest_indexed))
        for name in "codec.batches", "codec.binary.shapes", "codec.ascii.shapes":
            stack.enter_context(patch(f"fbx_raw.{name}.FEWEST_ALIKE", 2))
        stack.enter_context(patch("fbx_raw.tree.preload._MANY_NODES", 2))
        yield


def bulk_everywhere():
    return _thresholds(1)


def nothing_in_bulk():
    return _thresholds(math.inf)


def reading(document):
    document.preload()
    return [
        (
            node.name,
            node._record,
            node.parent and node.parent._record,
            len(node.children),
            node._content()[1:],
            [
                (value.dtype, value.tobytes(), value.flags.writeable) if hasattr(value, "dtype") else repr(value)
                for value in node.values
            ],
        )
        for node in document.walk()
    ]


def assert_same_either_way(data, converts=True):
    def outcome(job):
        try:
            return job(fbx_raw.loads(data))
        except fbx_raw.FbxError:
            return "refused"

    def converted(**options):
        return lambda document: (
            fbx_raw.dumps(document, **options),
            sorted(note.split(":")[0] for note in document.notes),
        )

    conversions = [converted(encoding=name) for name in ("binary", "ascii", "json")] + [converted(version=7700)]
    for job in [reading, lambda document: list(map(str, fbx_raw.check(document))), *conversions * converts]:
        with bulk_everywhere():
            in_bulk = outcome(job)
        with nothing_in_bulk():
            is_same = in_bulk == outcome(job)
        assert is_same
