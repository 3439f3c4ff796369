"""Whether two files are the same scene to ufbx."""

import numpy as np
from programs import read_with_ufbx


def worlds(paths, folder):
    return read_with_ufbx(paths, folder, script="ufbx_world.py")


def error_between(before, after):
    """The largest difference at any moment: of points as a share of the scene's size, and of unit directions."""
    errors = [0.0]
    for old, new in zip(before, after, strict=True):
        size = np.nanmax(np.abs(np.concatenate([old["vertices"], old["others"], [[1e-30] * 3]])))
        for name, numbers in old.items():
            assert numbers.shape == new[name].shape and (np.isnan(numbers) == np.isnan(new[name])).all()
            errors.append(np.nanmax(np.abs(numbers - new[name]), initial=0) / (1 if name == "directions" else size))
    return max(errors)


def drop_dormant_rotations(scene):
    """This ufbx obeys them even where they are switched off, unlike later ones, the SDK and Blender."""
    for model in scene.models:
        if not model.props["RotationActive"] or model.props.get("RotationSpaceForLimitOnly"):
            for name, nothing in ("RotationOrder", 0), ("PreRotation", (0, 0, 0)), ("PostRotation", (0, 0, 0)):
                if model.props[name] != nothing:
                    model.props[name] = nothing
