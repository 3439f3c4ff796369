"""Faults in what one importer counts on and the others do without. Each effect was seen by running the importer."""

from .effects import ANY, SDK, Cure, Effect, Rule, drops, loses, refuses, warns

_NAMES = {"blender": "Blender's Python importer", "three.js": "three.js", "godot": "Godot", SDK: "the SDK"}


def stops(*importers: str) -> dict[str, Effect]:
    *others, last = map(_NAMES.__getitem__, importers)
    return dict.fromkeys(importers, refuses(f"{', '.join(others)} and {last} stop." if others else f"{last} stops."))


BLENDER_STOPS, THREE_STOPS, BOTH_STOP = stops("blender"), stops("three.js"), stops("blender", "three.js")
_ALL_STOP = stops("blender", "three.js", "godot")
EXPORT_AGAIN = Cure("export it again from the program that made it")

_TO_BINARY = Cure("Convert to Binary", "convert", {"to": "binary"})
_FOR_BLENDER = Cure("Repair for Blender", "repair", {"for_": "blender"})
_FOR_THREE = Cure("Repair for three.js", "repair", {"for_": "three.js"})
_SET_VALUE = Cure("give it a value with `set`, or take it out with `remove`")
_BLENDER_LOSES = {"blender": loses("Blender's Python importer leaves the mesh out, or stops.")}
_THREE_LOSES = {"three.js": loses("three.js leaves the mesh out, or stops.")}
_IN_BETWEENS = BLENDER_STOPS | dict.fromkeys(
    ["three.js", "godot"], drops("three.js and Godot keep one shape of each slider.")
)
_CONVERTER_CRASHES = dict.fromkeys(
    ["unity", "unreal", "roblox"],
    warns("FBX2glTF, which reads with the same SDK, crashed on such files. The engine itself was not tried."),
)


def _rule(title: str, effects: dict[str, Effect], cure: Cure = EXPORT_AGAIN) -> Rule:
    return Rule("warning", title, effects, cure)


IMPORTER_RULES = {
    # How the nodes are stored
    "odd-storage/byte-order": _rule("Big-endian numbers", BOTH_STOP, _FOR_BLENDER),
    "odd-storage/endless-node": _rule("A node without a length", BOTH_STOP, _FOR_BLENDER),
    "odd-storage/list-end": _rule("Lists of nodes that end oddly", BLENDER_STOPS, _FOR_BLENDER),
    "odd-storage/names": _rule("Names stored as in a text file", BLENDER_STOPS, _FOR_BLENDER),
    "odd-storage/tail": _rule("An odd end of the file", THREE_STOPS, _FOR_THREE),
    "ascii/layout": _rule(
        "An ASCII file",
        {
            "blender": refuses("Blender's Python importer reads only binary files."),
            "three.js": refuses("three.js misreads such text."),
        },
        _TO_BINARY,
    ),
    "odd-storage/first-line": _rule(
        "Text without its usual first line", {SDK: refuses("The SDK does not take it for FBX.")}, _TO_BINARY
    ),
    "odd-storage/mark": _rule("Text with a byte order mark", stops("godot", SDK), _TO_BINARY),
    "odd-storage/pieces": _rule("Embedded files in several pieces", BLENDER_STOPS, _FOR_BLENDER),
    "odd-storage/line": _rule(
        "Text that the SDK misreads", {SDK: refuses("The SDK loads an empty scene, and reports no error.")}, _TO_BINARY
    ),
    "one-byte-value": _rule("Numbers of one byte", THREE_STOPS, _FOR_THREE),
    # Properties and parts
    "value-type/property": _rule("Properties of an unusual type", BLENDER_STOPS, _SET_VALUE),
    "value-type/impossible": _rule("Properties with an impossible value", BLENDER_STOPS, _SET_VALUE),
    "property-without-value": _rule("Properties without a value", BLENDER_STOPS, _SET_VALUE),
    "node-without-value": _rule("Parts without a value", THREE_STOPS),
    "unnamed-class": _rule("Names without their class", BLENDER_STOPS),
    "incomplete-layer": _rule("Incomplete mesh data", stops("blender", "three.js", "godot", SDK)),
    "incomplete-layer/godot": _rule("Incomplete mesh data", stops("godot", SDK)),
    "incomplete-layer/blender": _rule("Incomplete mesh data", BLENDER_STOPS),
    "incomplete-layer/three.js": _rule("Incomplete mesh data", THREE_STOPS),
    "incomplete-material": _rule("Incomplete materials", THREE_STOPS),
    "incomplete-texture": _rule("Incomplete textures", THREE_STOPS),
    "incomplete-texture/blender": _rule("Textures in an unusual form", BLENDER_STOPS),
    "incomplete-skin": _rule("Incomplete skins", THREE_STOPS),
    "incomplete-skin/link": _rule("Incomplete skins", _ALL_STOP),
    "incomplete-skin/matrix": _rule("Incomplete skins", stops("blender", "godot")),
    "incomplete-shape": _rule("Incomplete blend shapes", stops("blender", "three.js", SDK)),
    "incomplete-shape/blender": _rule("Incomplete blend shapes", BLENDER_STOPS),
    "incomplete-pose": _rule("Incomplete bind poses", _ALL_STOP),
    "incomplete-pose/blender": _rule("Incomplete bind poses", BLENDER_STOPS),
    "incomplete-pose/three.js": _rule("Incomplete bind poses", THREE_STOPS),
    "incomplete-take": _rule("Incomplete takes", THREE_STOPS),
    "empty-curve": _rule("Curves without keys", BOTH_STOP),
    "empty-curve/blender": _rule("Curves without keys", BLENDER_STOPS),
    "empty-curve/three.js": _rule("Curves without keys", THREE_STOPS),
    "in-between-shapes": _rule(
        "In-between blend shapes",
        _IN_BETWEENS,
        _FOR_BLENDER,
    ),
    "in-between-shapes/unclear": _rule(
        "In-between blend shapes that cannot be separated",
        _IN_BETWEENS,
        Cure("take out all shapes of the slider but one with `remove`"),
    ),
    "sound-in-take": Rule(
        "note",
        "Sound in a take",
        _CONVERTER_CRASHES,
        Cure("Take the Sound Out", "repair", {"for_": "unity"}),
    ),
    "trimmed-surface": Rule(
        "note",
        "Trimmed NURBS surfaces",
        _CONVERTER_CRASHES,
        Cure("convert it to polygons in the program that made it"),
    ),
    # Connections
    "unconnected-model": _rule(
        "Models that are not in the scene",
        dict.fromkeys(["blender", SDK], loses("Blender's Python importer and the SDK leave them out.")),
        _FOR_BLENDER,
    ),
    "unconnected-model/skinned": _rule(
        "Models that are not in the scene",
        {SDK: loses("The SDK leaves them out.")},
        Cure("Repair for Unity", "repair", {"for_": "unity"}),
    ),
    "unplaced-mesh": _rule("Meshes that no model shows", {ANY: drops("Importers leave them out.")}),
    "unplaced-mesh/all": _rule("Meshes that no model shows", {ANY: loses("Importers show no mesh.")}, _FOR_BLENDER),
    "no-model": _rule("A scene without any model", stops("godot")),
    "no-model/connections": _rule("A scene without any model", stops("three.js", "godot")),
    "unconnected-object": _rule("Leftover objects", THREE_STOPS, _FOR_THREE),
    "unconnected-object/blender": _rule("Leftover objects", BLENDER_STOPS, _FOR_BLENDER),
    "stray-connection": _rule("Meshes connected to something odd", THREE_STOPS, _FOR_THREE),
    "stray-connection/blender": _rule("Meshes connected to something odd", BLENDER_STOPS, _FOR_BLENDER),
    "dangling-connection/three.js": _rule("Skins or blend shapes with a missing part", THREE_STOPS),
    # The hierarchy
    "missing-mesh": _rule("Mesh models without a mesh", THREE_STOPS, _FOR_THREE),
    "misplaced-mesh": _rule("Meshes on models that cannot show them", _BLENDER_LOSES | _THREE_LOSES, _FOR_BLENDER),
    "misplaced-mesh/blender": _rule("Meshes on models that cannot show them", _BLENDER_LOSES, _FOR_BLENDER),
    "misplaced-mesh/three.js": _rule("Meshes on models that cannot show them", _THREE_LOSES, _FOR_THREE),
    "misplaced-mesh/sdk": _rule(
        "Meshes that share their model with something else",
        {SDK: loses("A program that asks the SDK for the model's attribute does not get the mesh.")},
        Cure("Repair for Unity", "repair", {"for_": "unity"}),
    ),
    "bones-below-mesh": _rule(
        "Meshes that are the parent of their own bones",
        {"blender": loses("Blender's Python importer leaves out the mesh and its skeleton, and reports no error.")},
        _FOR_BLENDER,
    ),
    "gap-in-skeleton": _rule("Skeletons with something else between their bones", BLENDER_STOPS, _FOR_BLENDER),
    "deep-hierarchy": _rule(
        "A hierarchy of too many levels",
        stops("blender", "godot"),
        Cure("take levels out with `dissolve`"),
    ),
    "deep-hierarchy/godot": _rule(
        "A hierarchy of too many levels", stops("godot"), Cure("take levels out with `dissolve`")
    ),
}
