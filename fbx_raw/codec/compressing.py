"""Compressing the arrays that a written file has plain."""

from .binary.source import BinarySource
from .detect import is_binary
from .records import Output
from .schema import FIRST_VERSION_WITH_ARRAYS
from .source import Source


def with_compressed_arrays(output: Output, known: Source) -> Output:
    """The same output if that gains nothing, as in text. `known` saves reading it anew, if it is that very file."""
    from .bulk.binary_arrays import with_smallest_arrays

    if not is_binary(bytes(next(iter(output))[:100])):
        return output
    written = b"".join(output)
    source = known if written is known.data and isinstance(known, BinarySource) else BinarySource(written, known.file)
    # The SDK refuses a big-endian file in which they are.
    smaller = (
        source.version >= FIRST_VERSION_WITH_ARRAYS and source.layout.order == "<" and with_smallest_arrays(source)
    )
    # The padding in the footer can take back a few bytes.
    return [smaller] if smaller and len(smaller) < len(written) else output
