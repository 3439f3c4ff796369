"""Values for `--json`, in a form that strict parsers accept."""

import binascii
import math
from collections.abc import Sequence
from typing import Any

from ..codec.records import Value
from ..codec.schema import property_head
from .display import MOST_LISTED_VALUES
from .journal import Change
from .node import Node


def json_values(values: Sequence[Value], brief: bool = False) -> list[Any]:
    """With `brief`, raw data and long arrays are only counted."""
    return [_json_value(value, brief) for value in values]


def json_summary(node: Node) -> dict[str, Any]:
    shape = node.array_shape
    if shape and shape[1] > MOST_LISTED_VALUES:
        return {"values": [{"count": shape[1]}], "types": shape[0]}
    return {"values": json_values(node.values, brief=True), "types": node.types}


def json_change(change: Change) -> dict[str, Any]:
    def side(values: Any) -> Any:
        if not isinstance(values, list):
            return values
        return json_values(values[property_head(change.node.name, values) :], brief=True)

    return {"kind": change.kind, "path": change.path, "old": side(change.old), "new": side(change.new)}


def _finite(number: float) -> float | str:
    return number if math.isfinite(number) else str(number)


def _json_value(value: Value, brief: bool) -> Any:
    if isinstance(value, float):
        return _finite(value)
    if isinstance(value, int | str):
        return value
    if isinstance(value, bytes):
        return {"count": len(value)} if brief else {"base64": binascii.b2a_base64(value, newline=False).decode()}
    return {"count": value.size} if brief and value.size > MOST_LISTED_VALUES else list(map(_finite, value.tolist()))
