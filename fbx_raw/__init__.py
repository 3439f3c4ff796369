"""FBX Raw: open an FBX file as its tree of nodes, change values, and keep every other byte."""

from .errors import FbxError
from .tools.bake import bake
from .tools.check import Finding, check
from .tools.convert import convert
from .tools.diff import Difference, diff
from .tools.dump import dump
from .tools.edit import add, remove, set_value
from .tools.fix import fix
from .tools.info import Info, info
from .tools.measure import Measurement, measure
from .tools.recipes import apply, load_recipe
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
