"""Fitting arrays to a type code. Apart from `types`, so that numpy loads only once an array is touched."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import FbxError
from .records import Value
from .types import ARRAY_DTYPES, fit, is_sequence

Array: TypeAlias = NDArray[Any]


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def fit_array(value: Value, code: str) -> Array:
    """A flat, read-only copy with the code's element type."""
    given = _as_numbers(value)
    dtype = np.dtype(ARRAY_DTYPES[code])
    if given.dtype == dtype:
        return read_only(given.copy())
    if dtype.kind != "f" and given.dtype.kind == "f" and not hasattr(value, "dtype"):
        # A list that mixes integers and reals became reals, which cannot hold every 64-bit integer.
        given = np.array([fit(number, "L") for number in np.array(value, dtype=object).ravel()], np.int64)
    with np.errstate(all="ignore"):
        fitted = given.astype(dtype)
        if dtype.kind == "f":
            wrong = np.isinf(fitted)
            if not np.count_nonzero(wrong):  # as nearly always
                return read_only(fitted)
            wrong &= np.isfinite(given)
        else:
            # A cast that saturates at 2**63 compares equal to it as a real.
            wrong = (fitted != given) | (given >= float(2**63) if given.dtype.kind == "f" else False)
    if wrong.any():
        index = int(wrong.argmax())
        raise FbxError(f"element {index}, {given[index].item()}, does not fit an array of {dtype.name}")
    return read_only(fitted)


def changed_elements(before: Array, after: Array) -> Array:
    """Where two arrays of one length differ. Those of one type are compared bit for bit."""
    if before.dtype == after.dtype:
        before, after = before.view(f"u{before.itemsize}"), after.view(f"u{after.itemsize}")
    return np.flatnonzero(before != after)


def guess_array_code(value: Value) -> str:
    given = _as_numbers(value)
    if hasattr(value, "dtype"):
        exact = {"b1": "b", "u1": "c", "i4": "i", "i8": "l", "f4": "f"}.get(given.dtype.str[1:])
        if exact:
            return exact
    if given.dtype.kind == "f":
        return "d"
    return "i" if np.array_equal(given.astype(np.int32), given) else "l"


def _as_numbers(value: Value) -> Array:
    try:
        given = np.asarray(value) if is_sequence(value) else None
    except ValueError:
        given = None
    if given is None or given.dtype.kind not in "biuf":
        raise FbxError("the value is an array, so it takes a sequence of numbers of at most 64 bits")
    return given.ravel()
