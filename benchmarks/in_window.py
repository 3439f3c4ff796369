"""Times the sidebar in a real window. The arguments are the scenes; the answer goes to `window.json`.

Blender's drawing on a virtual screen is done in software and is not ours, so an action is timed with the Python of
the redraw that follows it. The wall-clock rows include that software drawing.
"""

import gc
import json
import statistics
import time
from collections.abc import Callable, Generator
from pathlib import Path

import bpy
from bl_ext.user_default.fbx_raw.operators.state import sidebar, workspace
from bl_ext.user_default.fbx_raw.panels import FBXRAW_PT_sidebar as Panel
from driver import ARGUMENTS, FOLDER, Sidebar, play, until

RUNS = 3
draw = Panel.draw
drawn = []  # the seconds that each redraw took


def timed_draw(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    start = time.perf_counter()
    draw(panel, context)
    drawn.append(time.perf_counter() - start)


def measured(window: Sidebar, action: Callable[[], object] = lambda: None) -> Generator[None, None, float]:
    """The milliseconds of the action, up to its end, and of one redraw of the sidebar."""
    drawn.clear()
    start = time.perf_counter()
    action()
    while workspace.jobs.foreground:
        workspace.jobs.advance(1)
    seconds = time.perf_counter() - start
    window.region.tag_redraw()
    yield from until(lambda: drawn)
    return (seconds + drawn[0]) * 1000


def one_run(window: Sidebar, scene: Path) -> Generator[None, None, dict[str, float]]:
    ops, view, times = bpy.ops.fbx_raw, sidebar(), {}

    def unfold(item: object) -> Callable[[], object]:
        return lambda: ops.toggle(row=[row.item for row in file.outline.rows].index(item))

    start = time.perf_counter()
    times["First screen"] = yield from measured(window, lambda: ops.open(filepath=str(scene)))
    file = workspace.active
    yield from until(lambda: file.outline)
    times["First screen with the scene's tree, wall clock"] = (time.perf_counter() - start) * 1000
    yield from window.settle()
    model = file.document.scene.models[-1].node
    times["Select the last model"] = yield from measured(window, lambda: file.go_to(model))
    yield from window.turn_to("Raw Tree")
    file.outline.fold_all()
    for name in "Objects", "Connections":
        yield from window.settle()
        times[f"Unfold {name}"] = yield from measured(window, unfold(file.document.find(name)))
    yield from window.settle()
    first = next(row.item for row in file.outline.rows if row.depth)
    times["Unfold the first row in it"] = yield from measured(window, unfold(first))
    yield from window.settle()
    times["Scroll to the last row"] = yield from measured(window, lambda: ops.select(row=len(file.outline.rows) - 1))
    yield from window.settle()
    file.go_to(file.document.find("**/Vertices") or file.document.find("**/P[Lcl Rotation]"))
    window.region.tag_redraw()
    yield from window.settle()
    times["Redraw"] = yield from measured(window)
    times["Turn a page"] = yield from measured(window, lambda: ops.turn_page(pager="values", direction=1))
    ops.close()
    for label, text in (
        ("Search, last object", "Model::Last"),
        ("Search, no match", "absent"),
        ("Search, common", "Lcl"),
    ):
        ops.open(filepath=str(scene))
        workspace.show("Raw Tree")
        times[label] = yield from measured(window, lambda text=text: setattr(view, "search", text))
        ops.close()
    ops.open(filepath=str(scene))
    yield from window.turn_to("Scene")
    times["Search in the scene, last object"] = yield from measured(window, lambda: setattr(view, "search", "Last"))
    ops.close()
    return times


def steps() -> Generator[None, None, None]:
    Panel.draw = timed_draw
    window = Sidebar()
    yield from window.show()
    results = {}
    for scene in ARGUMENTS:
        runs = []
        for _ in range(RUNS):
            gc.collect()
            runs.append((yield from one_run(window, scene)))
        results[scene.stem] = {name: statistics.median(run[name] for run in runs) for name in runs[0]}
    (FOLDER / "window.json").write_text(json.dumps(results))


play(steps())
