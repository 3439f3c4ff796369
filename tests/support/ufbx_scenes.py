"""Pickles what ufbx makes of each file's scene and motion, in a form that is the same for versions 6 and 7."""

import json
import os
import pickle
import sys

import numpy as np
import ufbx
from ufbx_wrappers import each, kept

MOMENTS = (0.137, 0.481, 0.913)  # between keys, where a wrong tangent shows
CURVE_MOMENTS = np.linspace(-0.213, 1.217, 23)
MOST_ROWS = 100
VIEWPORT_CAMERAS = ("Producer ", "Camera Switcher", "Camera_Switcher")


def sampled(items):
    kept(items)
    return np.array([len(items), *np.ravel([items[at] for at in range(0, len(items), len(items) // MOST_ROWS + 1)])])


def numbers(element):
    return {entry.name: np.array(entry.value_vec4)[:3] for entry in each(kept(element.props).props)}


def as_in_the_sdk(element):
    """Its name, without the suffix that made it unique in version 6."""
    return element.name.split("_ncl1_")[0]


def files_of(texture):
    return [one.relative_filename for one in each(texture.file_textures)]


def posed(node):
    found = {"world": np.array(node.geometry_to_world), "visible": node.visible}
    if mesh := kept(node.mesh):
        found["points"] = sampled(kept(mesh.skinned_position).values)
        channels = [channel for deformer in each(mesh.blend_deformers) for channel in each(deformer.channels)]
        found["shapes"] = [(channel.name, np.array(channel.weight)) for channel in channels]
    if light := kept(node.light):
        found["light"] = np.array([light.intensity, *light.color, light.type, light.inner_angle, light.outer_angle])
    if camera := kept(node.camera):
        found["camera"] = np.array([*camera.field_of_view_deg, camera.near_plane, camera.far_plane])
    return found


def described(node):
    found = {"parent": as_in_the_sdk(kept(node.parent)), "attribute": int(node.attrib_type), "materials": []}
    for material in each(node.materials):
        textures = [
            (one.material_prop.removesuffix("Color"), name)
            for one in each(material.textures)
            for name in files_of(kept(one.texture))
        ]
        found["materials"].append((as_in_the_sdk(material), numbers(material), sorted(textures)))
    if mesh := kept(node.mesh):
        lists = mesh.vertex_indices, mesh.face_material, kept(mesh.vertex_normal).values, kept(mesh.vertex_uv).values
        found["mesh"] = [*map(sampled, lists), sampled(mesh.edge_smoothing), sampled(mesh.face_hole)]
        found["sets"] = [one.name for one in each(mesh.uv_sets) + each(mesh.color_sets)]
        found["deformers"] = len(kept(mesh.all_deformers))
    return found


def curve_values(curve):
    keys = kept(curve.keyframes)
    first, last = keys[0].time, keys[len(keys) - 1].time
    return np.array([ufbx.evaluate_curve(curve, first + share * (last - first), 0) for share in CURVE_MOMENTS])


def models(scene):
    nodes = sorted(each(scene.nodes)[1:], key=lambda node: node.element_id)
    return [node for node in nodes if not node.name.startswith(VIEWPORT_CAMERAS)]


def read(path):
    scene = kept(ufbx.load_file(path, evaluate_skinning=True))
    settings, takes = kept(scene.settings), []
    axes = kept(settings.axes)
    for stack in each(scene.anim_stacks):
        times = [stack.time_begin + share * (stack.time_end - stack.time_begin) for share in MOMENTS]
        times = times if len(kept(scene.anim_values)) else []
        moments = [kept(ufbx.evaluate_scene(scene, kept(stack.anim), time, evaluate_skinning=True)) for time in times]
        span = np.array([stack.time_begin, stack.time_end])
        takes.append((stack.name, span, [list(map(posed, models(moment))) for moment in moments]))
    return {
        "settings": [int(axes.up), int(axes.front), np.array([settings.unit_meters, settings.frames_per_second])],
        "models": [(as_in_the_sdk(node), described(node), posed(node)) for node in models(scene)],
        "takes": takes,
        "curves": [curve_values(curve) for curve in each(scene.anim_curves) if len(kept(curve.keyframes))],
        "poses": [len(kept(pose.bone_poses)) for pose in each(scene.poses)],
        "constraints": [
            (one.name, one.node and kept(one.node).name, [kept(target.node).name for target in each(one.targets)])
            for one in each(scene.constraints)
        ],
        "media": [video.content for video in each(scene.videos)],
    }


with open(sys.argv[1], "wb") as answer:
    pickle.dump([read(path) for path in json.load(sys.stdin)], answer)
os._exit(0)
