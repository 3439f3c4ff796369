"""The Blender add-on. Its imports wait until it is enabled, so that the core can be reached without `bpy`."""


def register() -> None:
    from . import operators, panels

    operators.register()
    panels.register()


def unregister() -> None:
    from . import operators, panels

    panels.unregister()
    operators.unregister()
