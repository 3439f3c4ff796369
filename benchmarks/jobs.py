"""Each command that is timed: its words on the command line, and its function and operator with their options."""

from typing import Any, NamedTuple


class Job(NamedTuple):
    words: list[str]
    tool: str = ""  # the same name in the API and among the operators
    options: dict[str, Any] | None = None

    @property
    def saves(self) -> bool:
        return self.options is not None and self.tool not in ("check", "info")


CREATOR = "FBXHeaderExtension/Creator"
FIRST_MODEL = "Objects/Model[#1]"
JOBS = {
    "`fix`": Job(["fix", "--up", "Z", "--unit", "m"], "fix", {"up": "Z", "unit": "m"}),
    "`set`, of another length": Job(
        ["set", CREATOR, "Longer than it was"], "set_value", {"path": CREATOR, "value": "Longer than it was"}
    ),
    "`info`": Job(["info"], "info"),
    "`info --quick`": Job(["info", "--quick"], "info", {"quick": True}),
    "`find`": Job(["find", "Thing1234"]),
    "`check`": Job(["check"], "check"),
    "`measure`": Job(["measure"], "measure"),
    "`diff`, two files": Job(["diff", "{moved}"]),
    "`rename`": Job(["rename", "Last", "Very last"], "rename", {"old": "Last", "new": "Very last"}),
    "`takes --drop`": Job(["takes", "--drop", "Take0"], "takes", {"drop": "Take0"}),
    "`textures --relative`": Job(["textures", "--relative"], "textures", {"relative": True}),
    "`materials --merge`": Job(["materials", "--merge"], "materials", {"merge": True}),
    "`extract` an object": Job(["extract", "Last", "-o", "{part}"], "extract", {"path": "Last"}),
    "`scrub`": Job(["scrub"], "scrub", {}),
    "`optimize`": Job(["optimize"], "optimize", {}),
    "`remove` an object": Job(["remove", "Objects/Model[Last]"], "remove", {"path": "Objects/Model[Last]"}),
    "`bake`": Job(["bake", "--up", "Z", "--unit", "m"], "bake", {"up": "Z", "unit": "m"}),
    "`convert`": Job(["convert", "--to", "{other}"], "convert", {"to": "{other}"}),
}
FOLDER_JOBS = {
    "`info`": Job(["info"], "info"),
    "`check`": Job(["check"], "check"),
    "`check --for unreal`": Job(["check", "--for", "unreal"], "check", {"for_": "unreal"}),
    "`measure`": Job(["measure"], "measure"),
    "`dump`": Job(["dump"], "dump"),
    "`bake --preset unreal`": Job(["bake", "--preset", "unreal"], "bake", {"preset": "unreal"}),
    "`convert --to ascii`": Job(["convert", "--to", "ascii"], "convert", {"to": "ascii"}),
    "`convert --to binary`": Job(["convert", "--to", "binary"], "convert", {"to": "binary"}),
    "`scrub`": Job(["scrub"], "scrub", {}),
    "`repair --for unreal`": Job(["repair", "--for", "unreal"], "repair", {"for_": "unreal"}),
    "`optimize`": Job(["optimize"], "optimize", {}),
    "`materials --merge`": Job(["materials", "--merge"], "materials", {"merge": True}),
    "`extract --origin base`": Job(
        ["extract", FIRST_MODEL, "--origin", "base"], "extract", {"path": FIRST_MODEL, "origin": "base"}
    ),
    "`retime --speed 2`": Job(["retime", "--speed", "2"], "retime", {"speed": 2}),
    "`root-motion --extract`": Job(["root-motion", "--extract"], "root_motion", {"extract": True}),
    "`rig`, three chores": Job(
        ["rig", "--drop-leaves", "--max-weights", "4", "--bind-pose"],
        "rig",
        {"drop_leaves": True, "max_weights": 4, "bind_pose": True},
    ),
}
RECIPE = """version = 1
step = [{command = "rename", old = "i", new = "y", kind = "Model"}, {command = "fix", unit = "m"},
  {command = "textures", relative = true}, {command = "scrub"}]"""


def filled(text: Any, scene: Any) -> Any:
    """`moved` is a copy in which one model has moved, and with it every record after the header."""
    other = "ascii" if "binary" in scene.stem else "binary"
    names = {"moved": scene.with_suffix(".moved"), "part": scene.with_suffix(".part"), "other": other}
    return text.format(**names) if isinstance(text, str) else text
