"""Real files copied into a small one, whose templates differ: ufbx finds the same places, points and motion."""

import builder
import numpy as np
import robot
from programs import read_with_ufbx

from fbx_raw import load, loads

FILES = (
    "HeapsIO+heaps/Model.FBX",
    "assimp/animation_with_skeleton.fbx",
    "ufbx/blender_279_sausage_7400_binary.fbx",
    "ufbx/blender_293_barbarian_7400_binary.fbx",
    "ufbx/synthetic_blend_order_7500_ascii.fbx",
    "ufbx/max_transformed_skin_7500_ascii.fbx",
    "ufbx/maya_blend_shape_cube_7700_ascii.fbx",
    "ufbx/maya_kenney_character_7700_binary.fbx",
    "ufbx/maya_mixed_inherit_mode_7700_ascii.fbx",
    "ufbx/maya_shared_textures_7500_binary.fbx",
    "ufbx/maya_anim_layers_7500_binary.fbx",
    "ufbx/synthetic_bind_to_root_7700_ascii.fbx",
)


def small_file(encoding):
    written = builder.to_binary if encoding == "binary" else builder.to_ascii
    document = loads(written(robot.robot()))
    document.scene.delete([*document.scene.objects("AnimationStack"), *document.scene.skins])
    document.find("Definitions/ObjectType[Model]/**/P[Lcl Scaling]").values[4] = 3.0
    return document


def agree(old, new):
    """Keys have 32 bits, but ufbx reads those of an ASCII file with 64."""
    return old.shape == new.shape and np.abs(old - new).max(initial=0) <= 1e-6 * np.abs(old).max(initial=0)


def test_ufbx_finds_copies_where_it_finds_the_originals(corpus, tmp_path):
    paths, cases = [], []
    for path in (row["path"] for row in corpus if row["file"] in FILES):
        source = load(path).scene
        meshes = [model for model in source.models if model.mesh]
        alone = next((model for model in meshes if model.mesh.skins), meshes[0])
        paths.append(path)
        for chosen, encoding in (None, "ascii"), ([alone], "binary"):
            target = small_file(encoding)
            copies = target.scene.copy_from(source, chosen)
            # A model whose parent stays behind moves, but its skin does not.
            models = [
                (at, target.scene.models.index(copies[model]), set(source.top_down([model])) <= set(copies))
                for at, model in enumerate(source.models)
                if model in copies
            ]
            cases.append((path, tmp_path / f"{len(cases)}.fbx", models))
            paths.append(cases[-1][1])
            target.save(paths[-1])
    read = dict(zip(paths, read_with_ufbx(paths, tmp_path, script="ufbx_poses.py"), strict=True))
    moments = 0
    for original, copy, models in cases:
        takes = {take: (seconds, snapshots) for take, seconds, snapshots in read[copy]}
        for take, seconds, snapshots in read[original]:
            assert takes[take][0] == seconds, (original, take)
            for (worlds, points), (new_worlds, new_points) in zip(snapshots, takes[take][1], strict=True):
                moments += 1
                for old, new, has_ancestors in models:
                    assert not has_ancestors or agree(worlds[old], new_worlds[new]), (original, copy)
                    assert agree(points[old][1], new_points[new][1]), (original, copy)
    assert len(cases) == 2 * len(FILES) and moments > 100
