"""Give types to values that came without: those in ASCII text, and those a caller passes."""

from collections.abc import Sequence
from contextlib import suppress

from ..errors import FbxError
from . import schema
from .records import Content, Value
from .types import fit, fit_all, guess_code, is_number, is_same_kind, is_sequence

_LARGEST_EXACT_INTEGER = 2**53


def known_types(parent_name: str, name: str, values: Sequence[Value]) -> str | None:
    """The known signature that has room for these values, whether or not they are in range."""
    found = None
    for signature in schema.signatures(parent_name, name, values):
        has_room = len(signature) == len(values) and all(map(is_same_kind, values, signature))
        # Where integers and reals are both known, the first stands unless the values are spelled as the other.
        if has_room and (found is None or signature == "".join(map(guess_code, values))):
            found = signature
    return found


def read_content(parent_name: str, name: str, values: Sequence[Value]) -> Content:
    """Type what a file holds. A value that does not fit its known type is kept as it is spelled."""
    if types := known_types(parent_name, name, values):
        with suppress(FbxError):
            return Content(fit_all(values, types), types)
    return _guessed(values, _guess_types(name, values))


def new_content(parent_name: str, name: str, values: Sequence[Value], version: int) -> Content:
    """Type the values of a new node. One that does not fit its known type is an error."""
    array_code = schema.array_code(name, version)
    if array_code and values and all(map(is_number, values)):
        values = [values]
    is_array = len(values) == 1 and is_sequence(values[0])
    types = array_code if is_array else known_types(parent_name, name, values)
    return Content(fit_all(values, types), types) if types else _guessed(values, _guess_types(name, values))


def edited_content(parent_name: str, name: str, old: Content, values: Sequence[Value], version: int) -> Content:
    """Type a node's replacement values: each keeps the type of the value of its kind that it replaces."""
    if old.is_array and values and all(map(is_number, values)):
        values = [values]
    head = schema.property_head(name, values)
    if head and schema.property_head(name, old.values) and values[1] != old.values[1]:
        return new_content(parent_name, name, values, version)  # the property has another type now
    if len(values) == len(old.values):
        keeps_kinds = all(map(is_same_kind, values, old.types))
        was_known = known_types(parent_name, name, old.values) and not known_types(parent_name, name, values)
        if keeps_kinds or was_known:
            return with_same_types(old, values)
    if (len(values) == 1 and is_sequence(values[0])) or known_types(parent_name, name, values):
        return new_content(parent_name, name, values, version)
    if not old.values:
        return new_content(parent_name, name, values, version)
    codes = list(_guess_types(name, values))
    for position, (value, code) in enumerate(zip(values, old.types, strict=False)):
        if is_same_kind(value, code):
            codes[position] = _widened(value, code) if old.guessed else code
    types = "".join(codes)
    return Content(fit_all(values, types), types, old.guessed)


def with_same_types(old: Content, values: Sequence[Value]) -> Content:
    """As many values as before, in the types they had; a type that was only guessed widens to fit."""
    types = "".join(map(_widened, values, old.types)) if old.guessed else old.types
    return Content(fit_all(values, types), types, old.guessed)


def _widened(value: Value, code: str) -> str:
    for wider in {"I": "ILD", "L": "LD", "i": "ild", "l": "ld"}.get(code, ""):
        with suppress(FbxError):
            fit(value, wider)
            return wider
    return code


def _guess_types(name: str, values: Sequence[Value]) -> str:
    codes = [guess_code(value) for value in values]
    if "D" not in codes and not schema.property_head(name, values):
        return "".join(codes)
    # Text drops the point from a whole real, so integers beside a real, or in a property, are reals too.
    return "".join(
        "D" if code in "IL" and abs(value) <= _LARGEST_EXACT_INTEGER else code
        for value, code in zip(values, codes, strict=True)
    )


def _guessed(values: Sequence[Value], types: str) -> Content:
    return Content(fit_all(values, types), types, guessed=True)
