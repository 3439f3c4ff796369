"""Reading bind poses.

A valid pose lists a skin's mesh, its bones and all their ancestors, and for each cluster it gives `mesh_to_bone`.
"""

from typing import TypeAlias

import numpy as np

from ..codec.arrays import Array
from .arrays import stored_matrix
from .meshes import Skin
from .models import Model, Pose
from .scene import Scene

Matrices: TypeAlias = dict[Model, Array]

_ALLOWED = 5e-5  # in any element of a cluster's matrix; Unreal allows twice that


def bind_poses_in(scene: Scene) -> dict[Pose, Matrices]:
    return {pose: _listed(pose) for pose in scene.poses if pose.subclass == "BindPose"}


def gives(bone: Array, mesh: Array, mesh_to_bone: Array, allowed: float = _ALLOWED) -> bool:
    return bool(np.linalg.det(bone) and np.abs(np.linalg.solve(bone, mesh) - mesh_to_bone).max() <= allowed)


def is_valid_pose(skin: Skin, meshes: list[Model], matrices: Matrices, allowed: float = _ALLOWED) -> bool:
    return all(
        bone in matrices and mesh in matrices and gives(matrices[bone], matrices[mesh], cluster.mesh_to_bone, allowed)
        for cluster in skin.clusters
        if (bone := cluster.bone)
        for mesh in meshes
    )


def _listed(pose: Pose) -> Matrices:
    """The entries that state a model's world matrix."""
    return {
        model: matrix
        for entry, model in reversed(pose.entries.items())
        if isinstance(model, Model)
        and (matrix := stored_matrix(entry.find("Matrix"))) is not None
        and np.isfinite(matrix).all()
        and not any(any(local.values) for local in entry.find_all("Local"))
    }
