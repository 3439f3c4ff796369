"""Give types to values that came without: those in ASCII text, and those a caller passes."""

from collections.abc import Sequence
from contextlib import suppress

from ..errors import FbxError
from . import schema
from .records import Content, Value, content_from
from .types import fit, fit_all, guess_code, is_number, is_rounded_integer, is_same_kind, is_sequence, misfit

_WIDER_CODES = {"I": "ILD", "L": "LD", "D": "DL", "i": "ild", "l": "ld"}
_MOST_VALUES_BY_SHAPE = 16
_MOST_SHAPES = 10_000

# A file has many nodes but few shapes of them: names, and the Python types of the values.
_signatures_by_shape: dict[tuple[object, ...], str] = {}


def known_types(parent_name: str, name: str, values: Sequence[Value]) -> str | None:
    """The known signature that has room for these values, whether or not they are in range."""
    if len(values) > _MOST_VALUES_BY_SHAPE or name == "Key":
        return _find_signature(parent_name, name, values)
    property_type = values[1] if len(values) > 1 and name in schema.PROPERTY_HEADS else None
    shape = (parent_name, name, property_type if isinstance(property_type, str) else None, *map(type, values))
    found = _signatures_by_shape.get(shape)
    if found is None:
        if len(_signatures_by_shape) > _MOST_SHAPES:
            _signatures_by_shape.clear()
        found = _signatures_by_shape[shape] = _find_signature(parent_name, name, values) or ""
    return found or None


def _find_signature(parent_name: str, name: str, values: Sequence[Value]) -> str | None:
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
        try:
            if not types.strip("SD"):  # as most nodes are, and these need no check
                return Content(
                    tuple([value if code == "S" else float(value) for value, code in zip(values, types, strict=True)]),
                    types,
                )
            return Content(fit_all(values, types), types)
        except FbxError:
            pass
    types = _guess_types(name, values)
    return Content(fit_all(values, types), types, guessed=True)


def new_content(parent_name: str, name: str, values: Sequence[Value], version: int) -> Content:
    """Type the values of a new node. One that does not fit its known type is an error."""
    array_code = schema.array_code(name, version)
    if array_code and values and all(map(is_number, values)):
        values = [values]
    elif _is_one_array(values) and not array_code and known_types(parent_name, name, values[0]):
        values = list(values[0])
    types = array_code if _is_one_array(values) else known_types(parent_name, name, values)
    if types:
        return Content(fit_all(values, types), types)
    return _widened_content(values, _guess_types(name, values))


def edited_content(parent_name: str, name: str, old: Content, values: Sequence[Value], version: int) -> Content:
    """Type a node's replacement values: each keeps the type of the value of its kind that it replaces."""
    if old.is_array and values and all(map(is_number, values)):
        values = [values]
    elif _is_one_array(values) and old.values and not old.is_array:
        values = list(values[0])
    head = schema.property_head(name, values)
    is_another_property_type = head and schema.property_head(name, old.values) and values[1] != old.values[1]
    if is_another_property_type or not old.values:
        return new_content(parent_name, name, values, version)
    is_known = known_types(parent_name, name, values)
    if len(values) == len(old.values):
        leaves_the_known = known_types(parent_name, name, old.values) and not is_known
        keeps_types = leaves_the_known or all(map(is_same_kind, values, old.types))
        if keeps_types and (content := replaced_content(old, slice(None), values)):
            return content
    if is_known and not head:
        return new_content(parent_name, name, values, version)
    codes = [code if is_same_kind(value, code) else None for value, code in zip(values, old.types, strict=False)]
    return _completed(parent_name, name, values, codes + [None] * (len(values) - len(codes)), old.guessed, version)


def replaced_content(old: Content, where: slice, new: Sequence[Value]) -> Content | None:
    """`old` with values replaced one for one, which keep their types. None if there are more or fewer."""
    values, types, guessed = old
    codes, replaced = types[where], list(values)
    if len(codes) != len(new):
        return None
    if guessed:
        replaced[where] = new
        return _widened_content(replaced, types)
    replaced[where] = fit_all(new, codes, values)
    return content_from((tuple(replaced), types, False))


def spliced_content(
    parent_name: str, name: str, old: Content, where: slice, new: Sequence[Value], version: int
) -> Content:
    """`old` with a slice replaced by more or fewer values. The others keep their types."""
    values = list(old.values)
    if where.step not in (None, 1):
        raise FbxError("a slice with a step cannot change how many values there are")
    codes: list[str | None] = list(old.types)
    values[where], codes[where] = new, [None] * len(new)
    return _completed(parent_name, name, values, codes, old.guessed, version)


def _completed(
    parent_name: str, name: str, values: Sequence[Value], codes: Sequence[str | None], guessed: bool, version: int
) -> Content:
    """Content in which the values that have no code yet get that of a new node."""
    if not any(codes):
        return new_content(parent_name, name, values, version)
    inferred = known_types(parent_name, name, values) or _guess_types(name, values)
    types = "".join(code or other for code, other in zip(codes, inferred, strict=True))
    return _widened_content(values, types) if guessed else Content(fit_all(values, types), types)


def _is_one_array(values: Sequence[Value]) -> bool:
    return len(values) == 1 and is_sequence(values[0])


def _widened_content(values: Sequence[Value], guessed_types: str) -> Content:
    types = "".join(map(_widened, values, guessed_types))
    return Content(fit_all(values, types), types, guessed=True)


def _widened(value: Value, code: str) -> str:
    """The first code from a guessed one on that loses nothing."""
    for wider in _WIDER_CODES.get(code, ""):
        with suppress(FbxError):
            fit(value, wider)
            if not (wider == "D" and is_rounded_integer(value)):
                return wider
    if code in "ILD" and is_rounded_integer(value):
        raise misfit(value, "L", "is too large for")
    return code


def _guess_types(name: str, values: Sequence[Value]) -> str:
    codes = [guess_code(value) for value in values]
    if "D" not in codes and not schema.property_head(name, values):
        return "".join(codes)
    # Text drops the point from a whole real, so integers beside a real, or in a property, are reals too.
    return "".join(
        "D" if code in "IL" and not is_rounded_integer(value) else code
        for value, code in zip(values, codes, strict=True)
    )
