"""A scene as it leaves an artist's machine, with paths, a rig and two takes, in version 7 or 6."""

import builder
from builder import N, block, leaf
from robot import SECOND, checker_png

USER = "quillfeather"
FOLDER = f"C:\\Users\\{USER}\\game"
TAKES = {"Walk": 1, "mixamo.com": 2}  # in seconds


def studio(version=7400):
    is_old, objects, links, identities = version < 7000, [], [], {None: "Model::Scene" if version < 7000 else 0}

    def prop(name, type_name, types, *values):
        return builder.prop(name, type_name, types, *values, version=version)

    def properties(*entries):
        return block("Properties60" if is_old else "Properties70", *entries)

    def add(kind, name, subclass, *children):
        identities[name] = name if is_old else len(objects) + 1
        head = ("OS", (name, subclass)) if is_old else ("LOS", (identities[name], name, subclass))
        objects.append(N(kind, *head, list(children)))

    def connect(child, parent, *feeds):
        ends = ("OP" if feeds else "OO", identities[child], identities[parent], *feeds)
        links.append(leaf("Connect" if is_old else "C", ("SOO" if is_old else "SLL") + "S" * len(feeds), *ends))

    def add_texture(name, slot, *content):
        full, relative = f"{FOLDER}\\maps\\{name}.png", leaf("RelativeFilename", "S", f"maps\\{name}.png")
        stated = properties(prop("Path", "KString", "S", full))
        add("Video", f"Video::{name}", "Clip", stated, leaf("Filename", "S", full), relative, *content)
        add(
            "Texture",
            f"Texture::{name}",
            "",
            leaf("Media", "O", f"Video::{name}"),
            leaf("FileName", "S", full),
            relative,
        )
        connect(f"Video::{name}", f"Texture::{name}")
        connect(f"Texture::{name}", "Material::Paint", slot)

    mesh = [leaf("Vertices", "d", [0, 0, 0, 1, 0, 0, 0, 2, 3]), leaf("PolygonVertexIndex", "i", [0, 1, -3])]
    add("Material", "Material::Paint", "")
    for name in "Body", "Hat":
        add("Model", f"Model::{name}", "Mesh", *mesh * is_old)
        connect(f"Model::{name}", None)
        connect("Material::Paint", f"Model::{name}")
        if not is_old:
            add("Geometry", f"Geometry::{name}", "Mesh", *mesh)
            connect(f"Geometry::{name}", f"Model::{name}")
    bones = ["Model::mixamorig:Hips", "Model::mixamorig:Spine"]
    for bone, parent in zip(bones, [None, *bones], strict=False):
        add("Model", bone, "LimbNode")
        connect(bone, parent)
    posed = [leaf("Node", "O" if is_old else "L", identities[name]) for name in ("Model::Body", *bones)]
    add("Pose", "Pose::Bind", "BindPose", leaf("NbPoseNodes", "I", 3), *(block("PoseNode", node) for node in posed))
    add_texture("skin", "DiffuseColor", leaf("Content", "R", checker_png()))
    add_texture("bumps", "NormalMap")
    takes = []
    for name, seconds in TAKES.items():
        keyed = [N("Model", "O", (bones[1],), [N("Channel", "S", ("Transform",), [])])] * is_old
        takes.append(N("Take", "S", (name,), [leaf("LocalTime", "LL", 0, seconds * SECOND), *keyed]))
        if not is_old:
            add("AnimationStack", f"AnimStack::{name}", "")
            add("AnimationLayer", f"AnimLayer::{seconds}", "")
            add("AnimationCurveNode", f"AnimCurveNode::{seconds}", "")
            keys = leaf("KeyTime", "l", [0]), leaf("KeyValueFloat", "f", [seconds]), leaf("KeyAttrFlags", "i", [8])
            rest = leaf("KeyAttrDataFloat", "f", [0] * 4), leaf("KeyAttrRefCount", "i", [1])
            add("AnimationCurve", f"AnimCurve::{seconds}", "", *keys, *rest)
            connect(f"AnimLayer::{seconds}", f"AnimStack::{name}")
            connect(f"AnimCurveNode::{seconds}", f"AnimLayer::{seconds}")
            connect(f"AnimCurveNode::{seconds}", bones[1], "Lcl Rotation")
            connect(f"AnimCurve::{seconds}", f"AnimCurveNode::{seconds}", "d|X")
    header, settings = builder.header(version), builder.settings(version)
    definitions = builder.definitions(objects + [settings] * is_old)
    header[1] = leaf("FileId", "R", builder.LATER_FILE_ID)
    header[2] = leaf("CreationTime", "S", "2020-03-31 21:34:23:150")
    about = [
        block("MetaData", leaf("Author", "S", USER)),
        properties(
            prop("DocumentUrl", "KString", "S", f"{FOLDER}\\hero.fbx"),
            prop("Original|DateTime_GMT", "DateTime", "S", "31/03/2020 19:34:23.150"),
        ),
    ]
    (objects if is_old else header[0].children).append(
        N("SceneInfo", "OS", ("SceneInfo::GlobalInfo", "UserData"), about)
    )
    return [
        *header,
        *[settings] * (not is_old),
        definitions,
        block("Objects", *objects, *[settings] * is_old),
        block("Connections", *links),
        block("Takes", leaf("Current", "S", "Walk"), *takes),
    ]
