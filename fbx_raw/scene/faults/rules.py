"""Every kind of fault: what an artist calls it, what each program does with it, and what cures it.

Scripts rely on the codes, so those never change. `code/case` is a case of a code that has other effects.
"""

from .effects import ANY, SDK, Ask, Cure, Rule, drops, loses, refuses, shows_wrong, warns
from .fit.rules import FIT
from .importer_rules import BLENDER_STOPS, BOTH_STOP, EXPORT_AGAIN, IMPORTER_RULES, stops

_REFUSED = {ANY: refuses("Importers refuse the file, or lose what stands there.")}
_UPGRADE = Cure("Upgrade to Version 7400", "convert", {"to": "binary", "version": 7400})
_FIX_HEADER = Cure("State Axes and Unit", "fix", {"up": Ask("AXIS"), "unit": Ask("UNIT")})
_MISPLACED = {ANY: shows_wrong("Importers drop or misplace what the index points at.")}
_MISSING = {ANY: drops("Importers leave part of the mesh without this data.")}

RULES = {
    # The container
    "cut-off": Rule("error", "The file ends too early", _REFUSED),
    "damaged": Rule("error", "Damaged data", _REFUSED),
    "offsets": Rule("error", "Wrong lengths in the file", _REFUSED),
    "braces": Rule("error", "A missing or extra brace", _REFUSED),
    "text-transfer": Rule("error", "A binary file was sent as text", {ANY: refuses("No importer can read the file.")}),
    "decimal-commas": Rule(
        "error", "Numbers with decimal commas", {ANY: refuses("Importers refuse the file, or read one number as two.")}
    ),
    "array-count": Rule("error", "Lists of another length than they state", _REFUSED),
    "bad-value": Rule("error", "Unreadable values", _REFUSED),
    "salvaged": Rule("error", "Lost in salvaging", {ANY: loses("Importers read the rest, but this is gone.")}),
    "missing-section": Rule(
        "error", "A missing section", {ANY: refuses("Importers refuse it, or show an empty scene.")}
    ),
    "file-id": Rule("error", "A stale file id", {SDK: refuses("The SDK loads an empty scene, and reports no error.")}),
    "footer": Rule("note", "An odd footer"),
    "ascii": Rule(
        "warning",
        "An ASCII file",
        {"blender": refuses("Blender's Python importer reads only binary files.")},
        Cure("Convert to Binary", "convert", {"to": "binary"}),
    ),
    "old-version": Rule(
        "warning",
        "An old version",
        {
            "blender": refuses("Blender's Python importer reads nothing before version 7100."),
            "three.js": refuses("three.js reads nothing before version 6400."),
        },
        _UPGRADE,
    ),
    "old-version/7000": Rule(
        "warning",
        "An old version",
        {"blender": refuses("Blender's Python importer reads nothing before version 7100.")},
        Cure("import it with the native importer of Blender 5"),
    ),
    "old-version/5": Rule(
        "warning",
        "A very old version",
        dict.fromkeys(["blender", "three.js"], refuses("Blender's Python importer and three.js refuse it.")),
        Cure("Repair for Blender", "repair", {"for_": "blender"}),
    ),
    "old-version/stuck": Rule(
        "warning",
        "A very old version",
        dict.fromkeys(["blender", "three.js"], refuses("Blender's Python importer and three.js refuse it.")),
        Cure("import it with the native importer of Blender 5, and export it from there"),
    ),
    # The header
    "axes": Rule("error", "Impossible axes", {ANY: shows_wrong("Importers fail, or each picks its own way up.")}),
    "unit": Rule(
        "error",
        "An impossible unit",
        {ANY: loses("The scene shrinks to a point, or importers fail.")},
        Cure("State the Unit", "fix", {"unit": Ask("UNIT")}),
    ),
    "no-settings": Rule(
        "warning",
        "No axes or unit",
        {"blender": refuses("Blender's Python importer stops."), ANY: shows_wrong("Other importers assume some.")},
        _FIX_HEADER,
    ),
    "ignored-settings": Rule(
        "warning",
        "Axes and unit that importers ignore",
        {
            "blender": refuses("Blender's Python importer stops."),
            SDK: shows_wrong("The SDK takes centimeters and +Y up instead."),
            "godot": shows_wrong("Godot takes its own instead."),
        },
    ),
    # Objects and connections
    "undefined-kind": Rule(
        "error", "Objects that are not declared", {SDK: loses("The SDK drops them all, and reports no error.")}
    ),
    "undefined-extra": Rule("note", "Extras that are not declared"),
    "definition-count": Rule("note", "Wrong object counts"),
    "duplicate-id": Rule(
        "error",
        "Objects that share an id",
        {ANY: shows_wrong("Importers cannot tell which object a connection means.")},
        EXPORT_AGAIN,
    ),
    "duplicate-id/mesh": Rule(
        "error", "Meshes that share an id", {ANY: loses("Importers keep one of them, or none.")}, EXPORT_AGAIN
    ),
    "repeated-object": Rule("note", "Objects that are stored twice"),
    "dangling-connection": Rule("note", "Connections to nothing"),
    "parent-cycle": Rule(
        "error",
        "Objects that are their own ancestor",
        {ANY: refuses("Importers refuse the file, drop these objects or never finish.")},
        EXPORT_AGAIN,
    ),
    "several-parents": Rule(
        "warning",
        "Models with several parents",
        {ANY: shows_wrong("Importers differ in which parent they take.")},
        EXPORT_AGAIN,
    ),
    "no-default-attribute": Rule(
        "warning",
        "Models that do not name their mesh",
        {SDK: loses("A program that asks the SDK for the model's attribute gets no mesh.")},
    ),
    # Values
    "repeated-property": Rule(
        "warning",
        "Properties that are stated twice",
        {"blender": shows_wrong("Blender's Python importer takes the former, and the others the latter.")},
    ),
    "value-type": Rule(
        "warning",
        "Values of an unusual type",
        {"blender": refuses("Blender's Python importer stops, or shows nothing.")},
        EXPORT_AGAIN,
    ),
    "not-finite": Rule(
        "error",
        "Positions or keys that are not numbers",
        {ANY: shows_wrong("The object, or part of it, vanishes or is put at zero.")},
        EXPORT_AGAIN,
    ),
    "odd-number": Rule("note", "Other values that are not numbers"),
    # Meshes
    "index-range": Rule("error", "Indices that point at nothing", _MISPLACED, EXPORT_AGAIN),
    "index-range/blender": Rule("error", "Indices that point at nothing", BLENDER_STOPS | _MISPLACED, EXPORT_AGAIN),
    "index-range/corners": Rule(
        "error", "Faces with vertices that do not exist", stops("godot", SDK) | _MISPLACED, EXPORT_AGAIN
    ),
    "index-range/marks": Rule("error", "Normals or UVs with negated indices", _MISPLACED),
    "index-range/material": Rule(
        "error",
        "Faces with a material that does not exist",
        {ANY: shows_wrong("The faces get the first material, or a default one.")},
        EXPORT_AGAIN,
    ),
    "layer-size": Rule("error", "Mesh data that does not fit", _MISSING, EXPORT_AGAIN),
    "layer-size/blender": Rule("error", "Mesh data that does not fit", BLENDER_STOPS | _MISSING, EXPORT_AGAIN),
    "layer-size/rows": Rule("error", "Mesh data that does not fit", stops("godot") | _MISSING, EXPORT_AGAIN),
    "layer-size/pairs": Rule(
        "error", "Skins or shapes whose numbers do not pair off", stops("blender", "godot") | _MISSING, EXPORT_AGAIN
    ),
    "layer-size/weights": Rule("error", "Skins or shapes that lack their numbers", BOTH_STOP | _MISSING, EXPORT_AGAIN),
    "layer-size/matrix": Rule(
        "error",
        "Matrices of the wrong size",
        stops("blender", "godot") | {ANY: shows_wrong("The others misplace the skin.")},
        EXPORT_AGAIN,
    ),
    "layer-size/nurbs": Rule(
        "error",
        "NURBS whose numbers do not fit",
        stops("three.js", SDK),
        EXPORT_AGAIN,
    ),
    "material-mapping": Rule("note", "A short list of face materials"),
    "unused-layer": Rule("note", "Mesh data that is empty or spare"),
    # Skins
    "loose-cluster": Rule(
        "warning",
        "Weights without a bone",
        {
            SDK: warns("The vertices lose these weights, and FBX2glTF, which reads with the SDK, crashes."),
            ANY: drops("The vertices lose these weights."),
        },
        EXPORT_AGAIN,
    ),
    # Materials
    "missing-texture": Rule(
        "warning",
        "Missing textures",
        {ANY: drops("The material shows no image.")},
        Cure("Find Missing Textures", "textures", {"search": Ask("DIR")}),
    ),
    # Animation
    "key-order": Rule("error", "Keys out of order", {ANY: shows_wrong("Importers differ in how they play the curve.")}),
    "key-count": Rule(
        "error",
        "Curves with missing parts",
        stops("blender", "godot") | {ANY: drops("The others lose keys.")},
        EXPORT_AGAIN,
    ),
    "key-count/tangents": Rule(
        "error",
        "Curves with missing tangents",
        stops("godot") | {SDK: shows_wrong("The SDK makes up tangents, or stops.")},
        EXPORT_AGAIN,
    ),
    **IMPORTER_RULES,
    **FIT,
}


def code_of(key: str) -> str:
    return key.partition("/")[0]
