"""The names of `lazy_imports`, imported when one is first used, since that takes longer than enabling the add-on.

So none may be used while a module loads or a class is registered, not even in an annotation that is evaluated then.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .lazy_imports import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        from . import lazy_imports

        value = globals()[name] = getattr(lazy_imports, name)
        return value
