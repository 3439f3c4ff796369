"""Drop-downs whose items come from the core, which is not imported yet when they are registered."""

from collections.abc import Callable
from functools import cache
from typing import Any

Items = list[tuple[str, str, str]]


def on_first_use(list_items: Callable[[], Items]) -> Callable[[Any, Any], Items]:
    kept = cache(list_items)  # Blender needs the strings of an enum's items kept alive
    return lambda _owner, _context: kept()
