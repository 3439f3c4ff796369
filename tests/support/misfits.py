"""Sound files that do not suit some program: a healthy character, and a way to give it each such feature."""

import builder
import numpy as np
from puppet import SETS, puppet

from fbx_raw import check, dumps, loads, repair, rig
from fbx_raw.scene.faults.fit.rules import FIT

HALVES = {"Hips": [1, 1, 0, 0], "Arm": [0, 0, 1, 1]}
FIFTHS = {bone: [0.2] * 4 for bone in ("Hips", "Arm", "Hand", "Thumb", "Tail")}
SMOOTHING = """LayerElementSmoothing: 0 { Name: "" MappingInformationType: "ByPolygon"
    ReferenceInformationType: "Direct" Smoothing: *1 { a: 1 } }"""


def faults_only(document):
    """All findings, but for those on what does not suit a program, of which a small fixture has many."""
    titles = {rule.title for rule in FIT.values()}
    return [finding for finding in check(document, notes=True) if finding.title not in titles]


def character(weights=HALVES, shapes=False):
    """No program has anything against it."""
    document = loads(builder.to_binary(puppet({"Body": weights}, shapes=shapes)))
    scene = document.scene
    for node in scene.find("Rig").node, scene.find("Rig", "NodeAttribute").node:
        node.values[2] = "LimbNode"
    scene.find("Rig", "NodeAttribute").node.find("TypeFlags").values[0] = "Skeleton"
    mesh = scene.meshes[0].node
    for layer in mesh.find_all("LayerElementUV")[1 : len(SETS)] + mesh.find_all("Layer")[1:]:
        layer.remove()
    mesh.add_text(SMOOTHING)
    scene.create("Material", "Skin", parent=scene.find("Body")).color = 0.8, 0.3, 0.1
    scene.settings.set_frame_rate(30)
    animate(scene.takes.add("Walk", 0, 1), "Arm", [0, 1])
    repair(document)
    return loads(dumps(document))


def animate(take, bone, seconds):
    for axis in "XYZ":
        values = np.linspace(0, 10, len(seconds))
        take.set_curve(take.scene.find(bone), "Lcl Translation", axis, seconds, values)


def _set(name, **properties):
    return lambda scene: scene.find(name).props.update({key.replace("_", " "): one for key, one in properties.items()})


def _without(path):
    return lambda scene: [node.remove() for node in scene.document.find_all(path)]


def _weighing(bone, indices, weights):
    return lambda scene: setattr(scene.find(bone).clusters[0], "weights", (indices, weights))


def _naming(old, new):
    return lambda scene: scene.find(old).node.values.__setitem__(1, f"Model::{new}")


def _walking(start, stop, keys=None):
    def plant(scene):
        scene.delete(scene.takes["Walk"])
        animate(scene.takes.add("Walk", start, stop), "Arm", [start, stop] if keys is None else keys)

    return plant


def _two_roots(scene):
    scene.find("Arm").parent = None


def _under_empty(scene):
    scene.find("Rig").parent = scene.create("Model", "Holder")
    rig(scene.document, bind_pose=True)


def _static(scene):
    scene.delete(scene.skins)
    return scene.find("Body")


def _instance_with_offset(scene):
    scene.duplicate(_static(scene)).props["GeometricTranslation"] = 0, 0, 50


def _twin_bones(scene):
    animate(scene.takes["Walk"], "Hand", [0, 1])
    _naming("Hand", "Arm")(scene)


def _moving_namesake(scene):
    scene.create("Model", "Prop")
    animate(scene.takes["Walk"], "Prop", [0, 1])
    _naming("Prop", "Arm")(scene)


def _smiling_namesake(scene):
    scene.delete(scene.takes["Talk"])
    (smile := scene.meshes[0].shape_channels[0]).props["DeformPercent"] = 0.0
    scene.takes["Walk"].set_curve(smile, "DeformPercent", None, [0, 1], [0, 100])
    _naming("Body", "Hand")(scene)


def _collider_by_chance(scene):
    _static(scene).name = "CUSP_01"


def _textured_without_uvs(scene):
    scene.connect(scene.create("Texture", "Noise"), scene.find("Skin"), "DiffuseColor")
    _without("**/LayerElementUV")(scene)


def _nine_uv_sets(scene):
    for number in range(1, 9):
        scene.meshes[0].node.add_text(
            f'LayerElementUV: {number} {{ Name: "extra{number}" MappingInformationType: "ByPolygonVertex" '
            'ReferenceInformationType: "Direct" UV: *8 { a: 0,0,1,0,1,1,0,1.5 } }'
        )


def _pinched(scene):
    scene.meshes[0].vertices = scene.meshes[0].vertices[[0, 1, 1, 3]]


def _large(scene):
    for layer in scene.meshes[0].node.find_all("LayerElement*"):
        layer.find("MappingInformationType").values[0] = "AllSame"
    scene.document.find("**/PolygonVertexIndex").values[0] = [0, 1, -3] * 20_001


def _eased(scene):
    for flags in scene.document.find_all("**/KeyAttrFlags"):
        flags.values[0] = [0x408]  # cubic, with the stated slopes


def _layered(scene):
    track = scene.takes["Walk"].add_layer("Lean").add_track(scene.find("Hips"), "Lcl Translation")
    for axis in "XYZ":
        track.set_curve(axis, [0, 1], [0, 5])


def _at_24_fps(scene):
    scene.settings.set_frame_rate(24)
    _walking(0, 25 / 24)(scene)


def _found_by_name(scene):
    texture = scene.create("Texture", "Wood")
    texture.node.add_text('FileName: "D:/art/wood.png" RelativeFilename: "art/wood.png"')
    scene.connect(texture, scene.find("Skin"), "DiffuseColor")
    scene.document.path.with_name("wood.png").write_bytes(b"an image")


PLANTS = {
    "many-weights": lambda scene: None,  # it is made with `FIFTHS`
    "unweighted-vertices": _weighing("Arm", [2], [1]),
    "weight-sums": _weighing("Arm", [2, 3], [1, 0.5]),
    "empty-skin": _without("Objects/Deformer/Weights"),
    "bind-pose": lambda scene: scene.delete(scene.poses),
    "bind-pose/bones": lambda scene: next(iter(scene.poses[0].entries)).remove(),
    "several-roots": _two_roots,
    "extra-root": _under_empty,
    "turned-roots": lambda scene: [model.props.update({"Lcl Scaling": (100,) * 3}) for model in scene.roots],
    "geometric-offset": lambda scene: _static(scene).props.update(GeometricTranslation=(0, 0, 50)),
    "geometric-offset/instances": _instance_with_offset,
    "bone-name-clash": _twin_bones,
    "name-clash": _naming("Body", "HAND"),
    "name-clash/animated": _moving_namesake,
    "name-clash/shapes": _smiling_namesake,
    "name-encoding": _naming("Tail", "Voil\udce9"),
    "collision-name": _collider_by_chance,
    "no-normals": _without("**/LayerElementNormal"),
    "no-uvs": _without("**/LayerElementUV"),
    "no-uvs/textured": _textured_without_uvs,
    "many-uv-sets": _nine_uv_sets,
    "no-smoothing": _without("**/LayerElementSmoothing"),
    "degenerate-faces": _pinched,
    "large-mesh": _large,
    "several-materials": lambda scene: scene.create("Material", "Cloth", parent=scene.find("Body")),
    "invisible-material": lambda scene: setattr(scene.find("Skin"), "opacity", 0),
    "invisible-material/blender": _set("Skin", TransparentColor=(1, 1, 1)),
    "unclear-opacity": _set("Skin", TransparencyFactor=0.6),
    "metallic-material": _set("Skin", ReflectionFactor=1.0),
    "texture-by-name": _found_by_name,
    "empty-take": lambda scene: scene.takes.add("Nothing", 0, 1),
    "take-without-length": lambda scene: scene.takes["Walk"].set_tick_span(0, 0),
    "late-take": _walking(5, 6),
    "part-frame-take": _walking(0, 1.01),
    "part-frame-take/30": _at_24_fps,
    "fine-keys": _walking(0, 1, np.arange(61) / 60),
    "curved-keys": _eased,
    "layered-take": _layered,
    "several-takes": lambda scene: animate(scene.takes.add("Run", 0, 1), "Arm", [0, 1]),
}


def planted(key, folder):
    """The path of the character with one feature, or for no key with none."""
    document = character(FIFTHS if key == "many-weights" else HALVES, shapes=key == "name-clash/shapes")
    path = folder / f"{key.replace('/', ' ') or 'healthy'}.fbx"
    document.save_as(path)
    if key == "empty-skin":
        _without("Objects/Deformer/Indexes")(document.scene)
    if key:
        PLANTS[key](document.scene)
    document.save(backup=False)
    return path
