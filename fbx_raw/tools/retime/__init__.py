"""Trimming takes, moving them, changing their speed and resampling them."""

from collections.abc import Sequence
from typing import Annotated

from ...errors import FbxError
from ...options import FrameRate, Group, Name, Real
from ...tool import Changes, Document, Tool

_TRIM = Group(
    "keep only these frames",
    {
        "trim": Real("the first frame to keep", "FIRST", label="Trim From"),
        "trim_last": Real("the last frame to keep", "LAST", label="To"),
    },
    what="a first frame and a last one",
)


def _check(trim: Sequence[float] | None, start: float | None, speed: float | None, resample: object) -> None:
    if (trim, start, speed, resample) == (None,) * 4:
        raise FbxError("say what to do: trim, start, speed or resample")
    if speed is not None and not 1e-6 <= speed <= 1e6:
        raise FbxError("`speed` takes a number above 0 and up to a million, such as 0.5 for half the speed")


@Tool(example="retime --trim 10 40 --start 0 hero.fbx", label="Retime", check=_check, pauses_collector=True)
def retime(
    document: Document,
    *,
    take: Annotated[str | None, Name("change only this take; * is a wildcard", "NAME", what="a take's name")] = None,
    trim: Annotated[Sequence[float] | None, _TRIM] = None,
    start: Annotated[float | None, Real("move the take so that it starts at this frame", "FRAME")] = None,
    speed: Annotated[float | None, Real("play this many times as fast, from the same start")] = None,
    resample: Annotated[
        str | float | None, FrameRate("replace the keys by a linear one on each frame of this rate")
    ] = None,
    optional: bool = False,
) -> Changes:
    """Trim takes, move their start, change their speed, or resample them.

    The steps happen in that order, and frames are counted at the rate that the file has beforehand.
    """
    from .steps import retime_takes

    scene = document.scene
    if not (names := scene.takes.matching("*" if take is None else take, optional)):
        return Changes()
    scene.require_ids("retiming")
    return Changes(notes=retime_takes(scene, set(names), trim, start, speed or 1, resample))
