"""Small files read the way that large ones are, and the other way round."""

import math
from collections import Counter
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import fbx_raw
from fbx_raw.codec.ascii.source import AsciiSource
from fbx_raw.codec.binary.source import BinarySource
from fbx_raw.codec.bulk.repeats import first_equals


@contextmanager
def _thresholds(smallest_indexed):
    with ExitStack() as stack:
        for name in "codec.source", "tree.loading.preload":
            stack.enter_context(patch(f"fbx_raw.{name}.SMALLEST_INDEXED_BYTES", smallest_indexed))
        for name in "codec.bulk.batches", "codec.bulk.binary_alike", "codec.bulk.ascii_alike":
            stack.enter_context(patch(f"fbx_raw.{name}.FEWEST_ALIKE", 2))
        for name in (
            "tree.loading.preload._MANY_NODES",
            "tree.loading.preload._MANY_CHILDREN",
            "codec.bulk.repeats._FEWEST_FOR_NUMPY",
        ):
            stack.enter_context(patch(f"fbx_raw.{name}", 2))
        stack.enter_context(patch("fbx_raw.codec.bulk.binary_index._FEWEST_BYTES_FOR_NUMPY", smallest_indexed))
        stack.enter_context(patch("fbx_raw.codec.binary.source._SMALLEST_SIFTED_BYTES", smallest_indexed))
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
            node.content()[1:],
            [
                (value.dtype, value.tobytes(), value.flags.writeable) if hasattr(value, "dtype") else repr(value)
                for value in node.values
            ],
        )
        for node in document.walk()
    ]


@contextmanager
def kernels_counted():
    """How many records each kernel has dealt with."""
    counts = Counter()

    def indexing(original):
        def counted(source, holder):
            index = original(source, holder)
            counts["indexed"] += len(index or ())
            return index

        return counted

    def reading_alike(original):
        def counted(source, index, rows):
            for members, alike in original(source, index, rows):
                is_array = alike.content.is_array
                counts["alike arrays" if is_array else "alike values"] += len(members) * (len(members) > 1)
                yield members, alike

        return counted

    def finding_repeats(*arguments):
        firsts = first_equals(*arguments)
        counts["repeats"] += len(firsts) - len(set(firsts.tolist()))
        return firsts

    with ExitStack() as stack:
        for source in AsciiSource, BinarySource:
            stack.enter_context(patch.object(source, "regular_index", indexing(source.regular_index)))
            stack.enter_context(patch.object(source, "alike_among", reading_alike(source.alike_among)))
        stack.enter_context(patch("fbx_raw.codec.bulk.batches.first_equals", finding_repeats))
        yield counts


def _converted(**options):
    return lambda document: (fbx_raw.dumps(document, **options), sorted(note.split(":")[0] for note in document.notes))


READINGS = {"reading": reading, "check": lambda document: list(map(str, fbx_raw.check(document, notes=True)))}
CONVERSIONS = {name: _converted(encoding=name) for name in ("binary", "ascii", "json")}
CONVERSIONS["version"] = _converted(version=7700)


def assert_same_either_way(data, converts=True, may_refuse=()):
    """Returns the jobs that were refused both ways, which only those named in `may_refuse` may be."""

    def outcome(name, job):
        try:
            return job(fbx_raw.loads(data))
        except fbx_raw.FbxError:
            if name not in may_refuse:
                raise
            return None

    refused = []
    for name, job in (READINGS | CONVERSIONS if converts else READINGS).items():
        with bulk_everywhere():
            in_bulk = outcome(name, job)
        with nothing_in_bulk():
            is_same = in_bulk == outcome(name, job)
        assert is_same, name
        if in_bulk is None:
            refused.append(name)
    return refused
