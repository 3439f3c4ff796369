"""Arrays and raw bytes, to and from files of their own."""

import io
from collections.abc import Iterator
from typing import Any

from ...codec.records import Chunk
from ...codec.schema import holds_raw_data
from ...errors import FbxError
from ...progress import spans
from ...scene.arrays import natural_width
from ...scene.media.formats import with_fitting_ending
from ...scene.media.paths import file_name, safe_name
from ...scene.properties import value_start
from ...tree.journal import Change
from ...tree.node import Node
from ...tree.saving import files

_CSV_ROWS_AT_ONCE = 2048


def export_array(node: Node, path: str) -> None:
    """As `.npy` or `.csv`, by the path's ending, in rows of the array's natural width."""
    import numpy as np

    if not node.array_shape:
        raise node.error("it holds no array")
    width = natural_width(node)
    table = node.values[0].reshape(-1, width)
    if path.lower().endswith(".csv"):
        files.replace(path, _csv_chunks(table), source=node.document.path)
    elif path.lower().endswith(".npy"):
        buffer = io.BytesIO()
        np.save(buffer, table if width > 1 else node.values[0])
        files.replace(path, [buffer.getvalue()], source=node.document.path)
    else:
        raise FbxError("an array is exported as .npy or .csv, so end the name with one of those", file=path)


def holds_bytes(node: Node) -> bool:
    """Whether the node's one value is raw bytes, or it is an empty place for them."""
    return node.types == "R" or (not node.types and holds_raw_data(node.name))


def bytes_of(node: Node) -> bytes:
    if not holds_bytes(node):
        raise node.error("it holds no raw bytes")
    return b"".join(node.values)


def save_bytes(node: Node, path: str) -> None:
    document = node.document
    if document.path and files.identity(path) == files.identity(document.path):
        raise FbxError("this is the FBX file itself; choose another name", file=path)
    files.replace(path, [bytes_of(node)], source=document.path)


def replace_bytes(node: Node, path: str) -> list[Change]:
    bytes_of(node)
    data, parent = files.read(path), node.parent
    with node.document.edit("Replace Bytes") as changes:
        node.set([data], "R")
        # The value of a blob property is the length of its data.
        if parent and (start := value_start(parent)) and parent.values[1] == "Blob" and parent.types[start:] == "I":
            parent.values[start] = len(data)
    return changes


def suggested_name(node: Node) -> str:
    """A plain file name for the node's bytes or array. Folders in a name from the file are dropped."""
    stored = (node.parent.find("RelativeFilename") or node.parent.find("Filename")) if node.parent else None
    if stored and stored.types == "S" and stored.values[0] and not node.array_shape:
        name = with_fitting_ending(safe_name(file_name(stored.values[0])), node.values[0] if node.types == "R" else b"")
    else:
        owner = node.document.scene.object_of(node)
        name = f"{owner.name if owner else ''} {node.name}.{'npy' if node.array_shape else 'bin'}"
    return safe_name(name) or "data.bin"


def _csv_chunks(table: Any) -> Iterator[Chunk]:
    for span in spans(len(table), _CSV_ROWS_AT_ONCE):
        rows = table[span]
        # Python would print a 32-bit real with the digits of a 64-bit one.
        cells = rows.astype(str).tolist() if rows.dtype == "f4" else rows.tolist()
        yield "".join(",".join(map(str, row)) + "\n" for row in cells).encode()
