"""Object names: `Class::Name` is stored as the name, the bytes 00 01, and the class."""

from collections.abc import Sequence

from ..records import Value
from ..schema import PROPERTY_HEADS, holds_object_name

SEPARATOR = "\0\1"


def from_stored(parent_name: str, node_name: str, values: Sequence[Value]) -> str:
    """The last of a node's values so far, a string with the separator, as it reads in both encodings."""
    text: str = values[-1]
    name = as_read(text)
    # In a user's text, and in the binary data that some writers keep in strings, the two bytes mean nothing.
    looks_like_name = node_name not in PROPERTY_HEADS and name.isprintable()
    return name if looks_like_name or holds_object_name(parent_name, node_name, values, len(values) - 1) else text


def as_read(stored: str) -> str:
    name, separator, object_class = stored.rpartition(SEPARATOR)
    return f"{object_class}::{name}" if separator else stored


def to_stored(text: str) -> str:
    object_class, _, name = text.partition("::")
    return name + SEPARATOR + object_class
