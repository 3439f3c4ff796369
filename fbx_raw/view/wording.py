"""The core's messages, which are written for the command line, in the sidebar's words."""

import os
import re

from ..errors import FbxError, describe_failure
from ..escapes import printable

# Where a command is, by its first option if that has a button of its own.
PLACES = {
    "bake": "Fix > Axes",
    "check": "Fix > Import",
    "convert": "Fix > Tools > Change Encoding or Version",
    "dissolve": "Animate > Rig > Remove Selected, Keep Children",
    "fix": "Fix > Axes",
    "optimize": "Fix > Size",
    "remove": "Fix > Tools > Remove Nodes",
    "rename": "Fix > Tools > Replace in Names",
    "repair": "Fix > Import > Repair",
    "repair --for": "Fix > Tools > Repair for a Program",
    "repair --salvage": "Fix > Import > Salvage the Rest",
    "retime": "Animate > Takes > Trim or Retime",
    "rig --bind-pose": "Animate > Rig > Rebuild the Bind Pose",
    "rig --drop-leaves": "Animate > Rig > Remove Unused Tip Bones",
    "rig --max-weights": "Animate > Rig > Limit Weights per Vertex",
    "rig --root": "Animate > Rig > Add a Root Bone",
    "set": "Fix > Tools > Set Values",
    "takes --cut": "Animate > Takes > Cut a New Take",
    "takes --drop": "Animate > Takes",
    "takes --split": "Animate > Takes > Split into Files",
    "textures --relative": "Fix > Textures > Make Relative",
    "textures --search": "Fix > Textures > Find Missing",
}
_PLACEHOLDER = re.compile(r"-[\w-]+ (?:AXIS|DIR|NEW|UNIT)\b")


def in_sidebar_words(text: str) -> str:
    """A command becomes its place in the sidebar, and an option the name of its field."""
    text = re.sub(r"`\w+` \((--[a-z-]+)\)", r"\1", text).replace(" -> ", " → ")
    text = re.sub("`(?:fbx-raw )?([^`]*)`", lambda match: _place_of(match[1]) or f"“{match[1]}”", text)
    text = re.sub(r" \(--[a-z-]+\)", "", text)
    return re.sub(r"(?<![^\s“(])--([a-z][a-z-]+)", lambda match: match[1].replace("-", " ").title(), text)


def _place_of(command: str) -> str:
    """With the values to enter there. Empty for anything else that is quoted, such as a bone's name."""
    name, _, rest = command.partition(" ")
    option, _, values = rest.partition(" ")
    if place := PLACES.get(f"{name} {option}"):
        rest = "" if _PLACEHOLDER.fullmatch(rest) else values
    elif not (place := PLACES.get(name, "")) or (rest and "--" not in rest and "/" not in rest):
        return ""
    rest = _PLACEHOLDER.sub("", rest).strip()
    return f"{place} ({rest})" if rest else place


def briefly(error: Exception, shown_path: object) -> str:
    """With no folder before its cause, which would fill the message box, and no name if the file is on show."""
    path = error.file if isinstance(error, FbxError) else getattr(error, "filename", None)
    message = describe_failure(error)
    if not isinstance(path, str) or not path:
        return message
    name = "" if path == str(shown_path) else f"{printable(os.path.basename(path) or path)}: "
    return name + message.removeprefix(f"{printable(path)}: ")
