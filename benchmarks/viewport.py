"""What the viewport does on the CPU: posing a character, picking, and making the picture of a scan.

Run it from the checkout: `python benchmarks/viewport.py`. Times are those of the process, on all its threads.
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

CHECKOUT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(CHECKOUT), str(CHECKOUT / "tests/support")]

from figure import figure, scan  # noqa: E402

import fbx_raw  # noqa: E402
from fbx_raw.view.preview.picture import Picture  # noqa: E402

RUNS = 30
SCAN_SIDE = 1732  # three million vertices
FROM_THE_FRONT = np.diag([0.005, 0.005, -0.001, 1])


def cpu_ms(job: Callable[[int], object], runs: int = RUNS) -> str:
    times = []
    for run in range(runs):
        start = time.process_time()
        job(run)
        times.append(time.process_time() - start)
    return f"{statistics.median(times) * 1000:,.1f}"


def rows(data: bytes) -> Iterator[tuple[str, str]]:
    document, made = fbx_raw.loads(data), list[Picture]()
    scene = document.scene
    take = next(iter(scene.takes), None)
    yield "Make the first picture", cpu_ms(lambda _: made.append(Picture(document, take)), 1)
    picture = made[0]
    yield "Make it again after an edit", cpu_ms(lambda _: Picture(document, take, picture.meshes.cuts), 3)
    if take:
        yield "Pose and skin one frame", cpu_ms(lambda run: picture.go_to(run + 1))
    yield "Pick", cpu_ms(lambda run: picture.model_at(FROM_THE_FRONT, (0.08, 0.3 + run / 200), (0.001, 0.001)))
    yield "Highlight the mesh", cpu_ms(lambda _: picture.selection([scene.meshes[0].node]))
    yield "Vertices", f"{sum(len(mesh.vertices) for mesh in scene.meshes):,}"
    yield "Bones", f"{len(picture.bones.models)}"
    yield "Triangles drawn", f"{len(picture.meshes.triangles):,}"


def main() -> None:
    character, scanned = dict(rows(figure(vertices=50_000, tail=5))), dict(rows(scan(SCAN_SIDE)))
    print("| CPU ms | Character | Scan |\n|---|--:|--:|")
    for name, value in character.items():
        print(f"| {name} | {value} | {scanned.get(name, '')} |")


if __name__ == "__main__":
    main()
