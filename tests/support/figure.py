"""Scenes to look at: a skinned figure that walks a curve beside a crate, and a bumpy scan with no opening."""

import numpy as np
from builder import leaf
from scene_writer import Scene

from benchmarks.characters import BONES
from fbx_raw import dumps, loads

LAST_FRAME = 72  # of the take `Walk`, at 24 a second
_GIRTHS = {"Spine": 15, "Hips": 15, "Head": 10, "Neck": 4.5, "UpLeg": 8, "Leg": 6, "Foot": 5, "Toe": 4, "Hand": 1.4}
_STEPS = {  # from the parent, on the left side
    **dict.fromkeys(["Leg", "Foot"], (0, -44, 0)),
    **dict.fromkeys(["ForeArm", "Hand"], (26, 0, 0)),
    **{"UpLeg": (9, -4, 0), "ToeBase": (0, -5, 11), "Toe_End": (0, 0, 6), "Shoulder": (7, 6, 0), "Arm": (11, 0, 0)},
}


def ball(side):
    """The points and the quads, each closed at its last corner, of a unit sphere."""
    around, down = np.meshgrid(np.arange(side, dtype=np.int64), np.arange(side, dtype=np.int64))
    turn, tilt = around * 2 * np.pi / side, (down + 0.5) * np.pi / side
    points = np.stack([np.sin(tilt) * np.cos(turn), np.cos(tilt), np.sin(tilt) * np.sin(turn)], -1).reshape(-1, 3)
    here, beside = (down * side + around)[:-1], (down * side + (around + 1) % side)[:-1]
    quads = np.stack([here, beside, beside + side, ~(here + side)], -1).ravel()
    top, bottom = np.arange(side, dtype=np.int64)[::-1].copy(), np.arange(side**2 - side, side**2, dtype=np.int64)
    top[-1], bottom[-1] = ~top[-1], ~bottom[-1]
    return points, np.concatenate([quads, top, bottom])


def add_mesh(scene, name, points, corners, *parts, **properties):
    model = scene.add("Model", name, "Mesh", 0, DefaultAttributeIndex=0, **properties)
    arrays = leaf("Vertices", "d", np.ravel(points)), leaf("PolygonVertexIndex", "i", corners)
    return model, scene.add("Geometry", name, "Mesh", model, *arrays, *parts)


def scan(side):
    points, corners = ball(side)
    scene = Scene()
    add_mesh(scene, "Scan", points * (100 + 4 * np.sin(9 * points).prod(1, keepdims=True)), corners)
    return dumps(scene.document())


def _skeleton(tail):
    """By name, the parent and the step from it."""
    bones = {}
    for name, (parent, step) in BONES.items():
        x, y, z = _STEPS.get(name.removeprefix("Left").removeprefix("Right"), (abs(step[0]), *step[1:]))
        bones[name] = parent, (-x if "Right" in name else x, y, z * (2 if "Hand" in name else 1))
    return bones | {f"Tail{at}": (f"Tail{at - 1}" if at else "Hips", (0, -2, -9)) for at in range(tail)}


def _limb(points, head, tail, girth):
    along = tail - head
    side = np.cross(along, (0.3, 0.2, 1))
    axes = np.array([side, along, np.cross(side, along)])
    lengths = np.array([girth, np.linalg.norm(along) / 2 + girth / 2, girth])
    return (head + tail) / 2 + points * lengths @ (axes / np.linalg.norm(axes, axis=1, keepdims=True))


def figure(vertices=6000, tail=0):
    """65 bones and the tail's. Each vertex of `Body` has four weights."""
    scene, bones, ids, places = Scene(), _skeleton(tail), {None: 0}, {None: np.zeros(3)}
    for name, (parent, step) in bones.items():
        ids[name] = scene.add("Model", name, "LimbNode", ids[parent], Lcl_Translation=step, InheritType=1)
        scene.add("NodeAttribute", name, "LimbNode", ids[name], leaf("TypeFlags", "S", "Skeleton"))
        places[name] = places[parent] + step
    names, limbs = list(bones), [(parent, name) for name, (parent, _) in bones.items() if parent]
    sphere, faces = ball(int(np.ceil(np.sqrt(vertices / len(limbs)))))
    points, corners, weights = [], [], np.zeros((len(bones), len(limbs), len(sphere)))
    for at, (bone, end) in enumerate(limbs):
        girth = next((girth for part, girth in _GIRTHS.items() if part in bone), 4.5)
        girth = 6 if end.endswith(("Shoulder", "UpLeg", "Tail0")) else girth
        points.append(_limb(sphere, places[bone], places[end], girth))
        corners.append(faces + np.where(faces < 0, -1, 1) * at * len(sphere))
        others = [name for name in dict.fromkeys([bones[bone][0], *names[:5]]) if name not in (None, bone, end)]
        for name, share in zip([bone, end, *others], [1, (sphere[:, 1] + 1) ** 4 / 40, 0.02, 0.001], strict=False):
            weights[names.index(name), at] = share
    body, mesh = add_mesh(scene, "Body", np.concatenate(points), np.concatenate(corners))
    skin = scene.add("Deformer", "Body", "Skin", mesh)
    for name, shares in zip(bones, (weights / weights.sum(0)).reshape(len(bones), -1), strict=True):
        bind = np.eye(4)
        bind[3, :3] = places[name]
        arrays = leaf("Indexes", "i", np.flatnonzero(shares)), leaf("Weights", "d", shares[shares > 0])
        matrices = leaf("Transform", "d", np.linalg.inv(bind).ravel()), leaf("TransformLink", "d", bind.ravel())
        scene.connect(ids[name], scene.add("Deformer", name, "Cluster", skin, *arrays, *matrices))
    cube = [(x, y, z) for x in (-25, 25) for y in (0, 50) for z in (-25, 25)]
    sides = [0, 1, 3, ~2, 4, 6, 7, ~5, 0, 4, 5, ~1, 2, 3, 7, ~6, 0, 2, 6, ~4, 1, 5, 7, ~3]
    crate, _ = add_mesh(scene, "Crate", cube, sides, Lcl_Translation=(-90, 0, 40))
    scene.add("Material", "Clay", "", body)
    scene.add("Material", "Paint", "", crate)
    document = loads(dumps(scene.document()))
    for material, color in zip(document.scene.materials, [(0.75, 0.62, 0.5), (0.2, 0.45, 0.3)], strict=True):
        material.color = color
    _add_walk(document.scene)
    return dumps(document)


def _add_walk(scene):
    seconds = np.arange(LAST_FRAME + 1, dtype=float) / 24
    take, swing, bend = scene.takes.add("Walk", 0, seconds[-1]), np.sin(seconds * 2 * np.pi), seconds / 2.5
    motions = {("Hips", "Lcl Translation"): (200 * (1 - np.cos(bend)), 99 - 3 * swing**2, 200 * np.sin(bend))}
    turns = dict.fromkeys(scene.models, (swing, 0, 0)) | {scene.find("Hips"): (0, np.degrees(bend), 0)}
    for side, sign in ("Left", 1), ("Right", -1):
        turns[scene.find(f"{side}UpLeg")] = 26 * sign * swing - 8, 0, 0
        turns[scene.find(f"{side}Leg")] = 22 + 20 * sign * np.cos(seconds * 2 * np.pi - 2.4), 0, 0
        turns[scene.find(f"{side}Arm")] = 0, 25 * swing, -70 * sign
        turns[scene.find(f"{side}ForeArm")] = 0, -25 * sign, 0
    motions |= {(model.name, "Lcl Rotation"): angles for model, angles in turns.items() if model.is_bone}
    for (name, moved), channels in motions.items():
        for axis, values in zip("XYZ", channels, strict=True):
            take.set_curve(scene.find(name), moved, axis, seconds, values + 0 * seconds)
