"""Object names: `Class::Name` is stored as the name, the bytes 00 01, and the class."""

SEPARATOR = "\0\1"


def from_stored(text: str) -> str:
    name, separator, object_class = text.rpartition(SEPARATOR)
    # Some writers keep binary data in strings, where the two bytes mean nothing.
    return f"{object_class}::{name}" if separator and object_class.isprintable() else text


def to_stored(text: str) -> str:
    object_class, separator, name = text.partition("::")
    return name + SEPARATOR + object_class if separator and object_class.isprintable() else text
