"""One file or folder for each command, named as the command. Every interface calls these functions."""

from importlib import import_module

from .. import MODULE_OF
from ..tool import DECLARED, Tool

_MODULES = dict.fromkeys(module.split(".")[2] for module in MODULE_OF.values() if module.startswith(".tools."))
NAMES = [module.replace("_", "-") for module in _MODULES]


def tool_named(name: str) -> Tool:
    """Imports that tool alone."""
    import_module("." + name.replace("-", "_"), __name__)
    return DECLARED[name]
