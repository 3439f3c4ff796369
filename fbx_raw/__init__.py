"""FBX Raw: open an FBX file as its tree of nodes, change values, and keep every other byte."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import FbxError

if TYPE_CHECKING:
    from .tools.apply import apply, load_recipe
    from .tools.bake import bake
    from .tools.check import Finding, check
    from .tools.convert import convert
    from .tools.diff import Difference, diff
    from .tools.dump import dump
    from .tools.edit import add, remove, set_value
    from .tools.fix import fix
    from .tools.info import Info, info
    from .tools.measure import Measurement, measure
    from .tools.renaming import rename
    from .tools.repair import repair
    from .tools.scrub import scrub
    from .tools.sizes import Sizes, sizes
    from .tools.takes import takes
    from .tools.textures import textures
    from .tree.document import Document, dumps, load, loads
    from .tree.journal import Change
    from .tree.node import Node

__version__ = "0.1.0"

__all__ = [
    "Change",
    "Difference",
    "Document",
    "FbxError",
    "Finding",
    "Info",
    "Measurement",
    "Node",
    "Sizes",
    "add",
    "apply",
    "bake",
    "check",
    "convert",
    "diff",
    "dump",
    "dumps",
    "fix",
    "info",
    "load",
    "load_recipe",
    "loads",
    "measure",
    "remove",
    "rename",
    "repair",
    "scrub",
    "set_value",
    "sizes",
    "takes",
    "textures",
]

# Each module is imported when one of its names is first used, since that takes longer than most edits.
_MODULES = {
    "tools.bake": "bake",
    "tools.check": "Finding check",
    "tools.convert": "convert",
    "tools.diff": "Difference diff",
    "tools.dump": "dump",
    "tools.edit": "add remove set_value",
    "tools.fix": "fix",
    "tools.info": "Info info",
    "tools.measure": "Measurement measure",
    "tools.apply": "apply load_recipe",
    "tools.renaming": "rename",
    "tools.repair": "repair",
    "tools.scrub": "scrub",
    "tools.sizes": "Sizes sizes",
    "tools.takes": "takes",
    "tools.textures": "textures",
    "tree.document": "Document dumps load loads",
    "tree.journal": "Change",
    "tree.node": "Node",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names.split():
                value = globals()[name] = getattr(import_module(f".{module}", __name__), name)
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
