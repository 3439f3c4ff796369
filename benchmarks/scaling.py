"""How the time grows at ten times the size, in the shapes that tempt an algorithm to be quadratic."""

import gc
import time
from collections.abc import Callable, Iterator

from builder import N, block, header, leaf, prop, settings, to_binary

import fbx_raw

SIZES = 2_000, 20_000
EDITS_PER_OBJECT = 5


def _scene(count: int, name: Callable[[int], str], parent: Callable[[int], int]) -> bytes:
    place = block("Properties70", prop("Lcl Translation", "Lcl Translation", "DDD", 0.0, 1.0, 0.0))
    numbers = range(1, count + 1)
    models = [N("Model", "LOS", (number, f"Model::{name(number)}", "Null"), [place]) for number in numbers]
    links = [leaf("C", "SLL", "OO", number, parent(number)) for number in numbers]
    return to_binary([*header(), settings(), block("Objects", *models), block("Connections", *links)])


def _edit_by_path(document: fbx_raw.Document) -> None:
    for step in range(EDITS_PER_OBJECT * (count := len(document.find_all("Objects/Model")))):
        fbx_raw.set_value(document, f"Objects/Model[{step % count + 1}]/*/P", step + 2, at=0)
    list(map(str, document.changes))
    fbx_raw.dumps(document)
    while document.undo():
        pass


def _add_and_remove(document: fbx_raw.Document) -> None:
    holder = document.find("Connections")
    for step, node in enumerate(holder.children):
        node.remove()
        for index in None, 0:
            holder.add("C", ["OO", step, 0], index=index)
    list(map(str, document.changes))


def _remove_one_by_one(document: fbx_raw.Document) -> None:
    for number in range(len(document.find_all("Objects/Model")), 0, -1):
        fbx_raw.remove(document, f"Objects/Model[{number}]")


def _create(document: fbx_raw.Document) -> None:
    scene = document.scene
    for model in scene.models:
        scene.create("Model", f"Socket {model.id}", parent=model).props["Lcl Translation"] = 1, 2, 3


def _duplicate(document: fbx_raw.Document) -> None:
    for model in document.scene.models:
        document.scene.duplicate(model)


def _diff_with_baked(document: fbx_raw.Document) -> None:
    fbx_raw.bake(other := document.copy(), unit="m")
    fbx_raw.diff(document, other)


SHAPES = {
    "One long list": (str, lambda number: 0),
    "One name": (lambda number: "Twin", lambda number: 0),
    "One chain of one name": (lambda number: "Twin", lambda number: number - 1),
}
JOBS = {
    "Five edits an object, listed and undone": _edit_by_path,
    "Add and remove in one list": _add_and_remove,
    "`find`": lambda document: [node.path for node in document.search("Lcl")],
    "`check`": fbx_raw.check,
    "`measure`": fbx_raw.measure,
    "`dump`": fbx_raw.dump,
    "`bake` and `diff`": _diff_with_baked,
    "`rename`": lambda document: list(map(str, fbx_raw.rename(document, "^", "New", regex=True))),
    "`remove`": lambda document: list(map(str, fbx_raw.remove(document, "Objects/Model", all=True))),
    "`remove`, one at a time": _remove_one_by_one,
    "`scene.create`, connected": _create,
    "`scene.duplicate`": _duplicate,
}


def _seconds(job: Callable[[fbx_raw.Document], object], data: bytes) -> float:
    gc.collect()  # freeing the previous tree is not part of this job
    start = time.process_time()
    job(fbx_raw.loads(data))
    return time.process_time() - start


def rows() -> Iterator[list[str]]:
    yield [f"{SIZES[1]:,} objects: ms, and times as long as {SIZES[0]:,}", *SHAPES]
    files = [[_scene(size, *shape) for size in SIZES] for shape in SHAPES.values()]
    for name, job in JOBS.items():
        pairs = [[_seconds(job, data) for data in sizes] for sizes in files]
        yield [name, *(f"{large * 1000:,.0f} ({large / small:.0f}x)" for small, large in pairs)]
