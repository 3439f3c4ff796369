"""The files that were opened last."""

import json
from contextlib import suppress
from pathlib import Path

from ..errors import FbxError
from . import lazy

_MOST = 10


class RecentFiles:
    """A convenience, so a list that cannot be read or written is no error."""

    def __init__(self, store: Path | None) -> None:
        self._store = store
        self._paths: list[str] | None = None

    @property
    def paths(self) -> list[str]:
        """The newest first."""
        if self._paths is None:
            self._paths = []
            with suppress(FbxError, ValueError, TypeError):
                listed = json.loads(lazy.files.read(self._store)) if self._store else []
                self._paths = [path for path in listed if isinstance(path, str)]
        return self._paths

    def add(self, path: str) -> None:
        if self._store:
            self._paths = None  # another Blender may have added to it
            self._paths = [path, *(other for other in self.paths if other != path)][:_MOST]
            with suppress(FbxError, OSError):
                self._store.parent.mkdir(parents=True, exist_ok=True)
                lazy.files.replace(self._store, [json.dumps(self._paths).encode()])
