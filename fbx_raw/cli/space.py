"""The commands about size and axes: measure and bake."""

from argparse import ArgumentParser, Namespace

from ..scene.space.units import PRESETS, UNITS
from ..tools.bake import bake, read_target
from ..tools.measure import measure
from ..tree.document import Document
from .arguments import chosen
from .command import Command, Report
from .json_values import json_values
from .writing import change_report

_BAKE_OPTIONS = ("up", "front", "unit", "push_down", "preset")
_MOST_PRINTED = 100


def _measure(document: Document, options: Namespace) -> Report:
    found = measure(document)
    roots = [
        {"name": name, "rotation": json_values(rotation), "scale": json_values(scale)}
        for name, rotation, scale in found.roots
    ]
    suggestions = [
        {"text": suggestion.text, "command": suggestion.command, "effect": suggestion.effect}
        for suggestion in found.suggestions
    ]
    fields = found._asdict() | {
        "size": found.size and json_values(found.size),
        "roots": roots,
        "suggestions": suggestions,
    }
    return Report([f"{label + ':':<21}{text}" for label, text in found.rows()], fields)


def _bake_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--preset",
        metavar="PROGRAM",
        help=f"convert and push down for {', '.join(PRESETS)}; godot is for 4.3 and later",
    )
    parser.add_argument("--up", metavar="AXIS", help="the axis that is to point up: X, Y, Z, -X, -Y or -Z")
    parser.add_argument("--front", metavar="AXIS", help="the axis that the model is to face")
    parser.add_argument("--unit", help=f"what 1 is to mean: {', '.join(UNITS)} or a number of centimeters")
    parser.add_argument("--push-down", action="store_true", help="move the roots' turn and scale into the data")


def _bake(document: Document, options: Namespace) -> Report:
    return change_report(bake(document, **chosen(options, _BAKE_OPTIONS)), options, _MOST_PRINTED)


COMMANDS = [
    Command(
        "measure",
        "show the size in meters, which way it stands, the roots' rotation and scale, and what looks wrong",
        "measure hero.fbx",
        _measure,
        prints_blocks=True,
    ),
    Command(
        "bake",
        "convert the data and the header together to other axes or another unit, so the scene looks the same",
        "bake --preset unity hero.fbx",
        _bake,
        _bake_arguments,
        check=lambda options: read_target(**chosen(options, _BAKE_OPTIONS)),
        writes=True,
    ),
]
