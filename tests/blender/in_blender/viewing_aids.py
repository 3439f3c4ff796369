"""Finding things in the viewport that shows the file."""

import numpy as np
from bl_ext.user_default.fbx_raw.operators import preview
from bl_ext.user_default.fbx_raw.operators.state import workspace
from bpy_extras.view3d_utils import location_3d_to_region_2d


def is_ready():
    """Whether the file is drawn as it is now, and framed."""
    viewer = preview.current_viewer()
    return bool(viewer and viewer.is_current and not preview._Shown.framing)


def where_is(area, name):
    """The window's x and y of the middle of a mesh, or of the way from a bone to its first child, at rest."""
    model = workspace.active.document.scene.find(name, "Model")
    ends = [one.world_matrix()[:3, 3] for one in (model, *model.children[:1])]
    place = preview._Shown.matrix[:3, :3] @ np.mean(model.world_points() if model.mesh else ends, 0)
    region = next(region for region in area.regions if region.type == "WINDOW")
    x, y = location_3d_to_region_2d(region, area.spaces.active.region_3d, place.tolist())
    return region.x + x, region.y + y
