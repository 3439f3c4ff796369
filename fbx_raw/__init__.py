"""FBX Raw: open an FBX file as its tree of nodes, change values, and keep every other byte."""

# ruff: noqa: F401, I001

import re
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

# The one list of public names and of tools, in the order of the command line's help. A name with `_` is only a command.
if TYPE_CHECKING:
    from .errors import FbxError as FbxError
    from .tree.document import Document as Document, dumps as dumps, load as load, loads as loads
    from .tree.journal import Change as Change
    from .tree.node import Node as Node
    from .scene.scene import Scene as Scene
    from .scene.objects import Connection as Connection, SceneObject as SceneObject
    from .scene.properties import Properties as Properties
    from .scene.models import Model as Model
    from .scene.meshes import Cluster as Cluster, Mesh as Mesh, Skin as Skin
    from .scene.materials import Material as Material
    from .scene.animation.takes import Take as Take
    from .scene.animation.curves import Curve as Curve
    from .scene.media import Texture as Texture
    from .tool import Changes as Changes
    from .tools.info import Info as Info, info as info
    from .tools.info.sizes import Share as Share, Sizes as Sizes, sizes as sizes
    from .tools.tree import tree as _tree
    from .tools.get import get as _get
    from .tools.find import find as _find
    from .tools.set import set_value as set_value
    from .tools.add import add as add
    from .tools.remove import remove as remove
    from .tools.fix import fix as fix
    from .tools.convert import convert as convert
    from .tools.measure import Measurement as Measurement, Root as Root, Suggestion as Suggestion, measure as measure
    from .tools.bake import bake as bake
    from .tools.textures import textures as textures
    from .tools.materials import MaterialInfo as MaterialInfo, materials as materials
    from .tools.extract import extract as extract
    from .tools.rename import rename as rename
    from .tools.takes import TakeInfo as TakeInfo, takes as takes
    from .tools.merge import merge as merge
    from .tools.root_motion import root_motion as root_motion
    from .tools.dissolve import dissolve as dissolve
    from .tools.retime import retime as retime
    from .tools.rig import rig as rig
    from .tools.optimize import optimize as optimize
    from .tools.scrub import scrub as scrub
    from .tools.apply import Recipe as Recipe, apply as apply, load_recipe as load_recipe
    from .tools.diff import Difference as Difference, diff as diff
    from .tools.dump import dump as dump
    from .scene.faults.findings import Finding as Finding, Findings as Findings
    from .tools.check import check as check
    from .tools.repair import repair as repair

# Importing all that would take longer than most edits. So the list is only read, and a module waits for its first use.
_IMPORTS = re.findall(r"\n +from (\.\S+) import (\([^)]*|.*)", globals()["__loader__"].get_data(__file__).decode())
MODULE_OF: dict[str, str] = {name: module for module, names in _IMPORTS for name in re.findall(r" as (\w+)", names)}

if not TYPE_CHECKING:
    __all__ = sorted(name for name in MODULE_OF if not name.startswith("_"))

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(MODULE_OF[name], __name__), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
