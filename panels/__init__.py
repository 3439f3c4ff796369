"""The FBX Raw tab of the 3D Viewport's sidebar. It draws what `fbx_raw.view` has prepared."""

import bpy

from . import check, compare, contents, file, nodes, overview, recipes, relations, space, thumbnail, values

PANELS = (
    file.FBXRAW_PT_file,
    file.FBXRAW_PT_summary,
    check.FBXRAW_PT_check,
    space.FBXRAW_PT_space,
    nodes.FBXRAW_PT_nodes,
    relations.FBXRAW_PT_properties,
    values.FBXRAW_PT_values,
    relations.FBXRAW_PT_connections,
    relations.FBXRAW_PT_location,
    overview.FBXRAW_PT_changes,
    contents.FBXRAW_PT_textures,
    contents.FBXRAW_PT_takes,
    contents.FBXRAW_PT_clean_up,
    overview.FBXRAW_PT_sizes,
    compare.FBXRAW_PT_compare,
    recipes.FBXRAW_PT_recipe,
)
_CLASSES = (
    file.FBXRAW_MT_recent,
    file.FBXRAW_MT_tools,
    nodes.FBXRAW_MT_paste,
    nodes.FBXRAW_UL_nodes,
    relations.FBXRAW_UL_properties,
    thumbnail.FBXRAW_OT_show_image,
    *PANELS,
)


def register() -> None:
    for registered in _CLASSES:
        bpy.utils.register_class(registered)


def unregister() -> None:
    thumbnail.unregister()
    for registered in reversed(_CLASSES):
        bpy.utils.unregister_class(registered)
