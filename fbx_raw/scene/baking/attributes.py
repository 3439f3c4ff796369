"""The lengths and directions in cameras, lights, bones and groups of detail levels."""

from ...progress import tracked
from ..converting.editor import Editor
from ..models import BONE_CLASSES
from ..properties import value_start
from ..space.axis_map import AxisMap
from ..space.units import unit_symbol

# With what importers assume where the file is silent.
_CAMERA_LENGTHS = {"NearPlane": 10.0, "FarPlane": 4000.0, "FocusDistance": 200.0}
_OTHER_CAMERA_LENGTHS = ("BackPlaneDistance", "FrontPlaneDistance", "InteraxialSeparation", "ZeroParallax")
_LIGHT_LENGTHS = (
    "DecayStart",
    "NearAttenuationStart",
    "NearAttenuationEnd",
    "FarAttenuationStart",
    "FarAttenuationEnd",
)


def convert_attributes(
    editor: Editor, world: AxisMap, own: AxisMap, units: tuple[float, float], is_from_blender: bool
) -> None:
    """The editor's objects are among the scene's `attributes`, and of one kind and subclass."""
    kind, subclass = editor.objects[0].kind, editor.objects[0].subclass
    if subclass in ("Camera", "CameraStereo"):
        _convert_cameras(editor, world, is_from_blender)
    elif subclass == "Light":
        for name in _LIGHT_LENGTHS:
            editor.scale(name, world.factor)
    elif subclass in (*BONE_CLASSES, "Null", "Marker"):
        editor.scale("Size", own.factor, 100.0)
        if is_from_blender and kind == "Model":  # from its old ASCII exporter; elsewhere it is a ratio
            editor.scale("LimbLength", own.factor)
    elif subclass == "LodGroup":
        _convert_levels(editor, world.factor, units)


def _convert_cameras(editor: Editor, world: AxisMap, is_from_blender: bool) -> None:
    editor.map("Position", world)
    editor.map("InterestPosition", world)
    editor.map("UpVector", world.turn, (0.0, 1.0, 0.0))
    for name, usual in _CAMERA_LENGTHS.items():
        editor.scale(name, world.factor, usual)
    for name in _OTHER_CAMERA_LENGTHS:
        editor.scale(name, world.factor)
    zoom = 1.0 if is_from_blender else world.factor  # Blender stores it without a unit
    editor.scale("OrthoZoom", zoom, 1.0)
    for node in tracked([node for camera in editor.objects for node in camera.node.children]):
        if node.name in ("Position", "LookAt", "Up") and node.types == "DDD":
            node.set((world.turn if node.name == "Up" else world).of(node.values))
        elif node.name == "CameraOrthoZoom" and node.types == "D":
            node.values[0] *= zoom


def _convert_levels(editor: Editor, factor: float, units: tuple[float, float]) -> None:
    editor.scale("MinDistance", factor)
    editor.scale("MaxDistance", factor)
    distances = editor.where(editor.table.numbers("ThresholdsUsedAsPercentage") == 0)
    if distances is None:
        return
    old_symbol, new_symbol = map(unit_symbol, units)
    for name in sorted(name for name in editor.table.names if name.startswith("Thresholds|")):
        if groups := distances.where(distances.table.states([name])):
            groups.scale(name, factor)
            for node in tracked([node for group in groups.table.rows for node in group.own[name]]):
                if new_symbol and node.values[value_start(node) + 1 :] == [old_symbol]:
                    node.values[-1] = new_symbol
