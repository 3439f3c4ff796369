"""The Blender add-on. Its imports wait until it is enabled, so that the core can be reached without `bpy`."""


def register() -> None:
    import gc

    # The cycle collector would take a sixth of the time, and the core's `collector_paused` would import the codec.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        from . import operators, panels

        operators.register()
        panels.register()
    finally:
        if was_collecting:
            gc.enable()


def unregister() -> None:
    from . import operators, panels

    panels.unregister()
    operators.unregister()
