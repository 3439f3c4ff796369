"""Running work so that Blender stays responsive: what does not end at once goes on between redraws."""

import time
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

import bpy

from ..fbx_raw.errors import describe_failure
from ..fbx_raw.view import lazy
from ..fbx_raw.view.jobs import Job
from .state import redraw, workspace

Result: TypeAlias = set[Literal["RUNNING_MODAL", "CANCELLED", "FINISHED", "PASS_THROUGH", "INTERFACE"]]

_UNNOTICED_SECONDS = 0.1
_SLICE_SECONDS = 0.025
_PROGRESS_SECONDS = 0.25
_WATCH_SECONDS = 1.0
_POPUP_CHARACTERS, _MOST_POPUP_LINES = 100, 10


class Task(NamedTuple):
    """What an operator or a field has to do, as a slow part and a quick one."""

    label: str
    work: Callable[[], Any]  # may be paused and cancelled, and must not touch bpy
    finish: Callable[[Any], str | None] = lambda result: None  # takes its result, and gives what to report


class Outcome(NamedTuple):
    level: Literal["INFO", "ERROR"]
    message: str | None  # as a script gets it
    brief: str = ""  # for the sidebar, if that needs less

    @classmethod
    def of_failure(cls, error: Exception) -> "Outcome":
        shown_path = workspace.active and workspace.active.document.path
        return cls("ERROR", describe_failure(error), lazy.briefly(error, shown_path))

    def report_through(self, operator: bpy.types.Operator) -> Result:
        is_error = self.level == "ERROR"
        if text := self.message:
            workspace.say(self.brief or text, is_error)
            redraw()
            if operator.options.is_invoke:
                text = lazy.in_sidebar_words(self.brief or text)
                text = "\n".join(popup_lines(text)) if is_error else text
            operator.report({self.level}, text)
        return {"CANCELLED"} if is_error else {"FINISHED"}


def popup_lines(text: str) -> list[str]:
    """Blender would draw a pop-up's text as one line, however long."""
    return lazy.wrap(text, lambda line: len(line) <= _POPUP_CHARACTERS, _MOST_POPUP_LINES)


class _Waiting:
    """The state of `fbx_raw.wait`, which advances the jobs between redraws."""

    unfinished: tuple[Job[Any], Task] | None = None
    timers: dict[int, Any] = {}  # by window, since Esc has to be listened for in each


def start(task: Task, may_pause: bool, keep_edits: bool = True) -> Outcome:
    job = Job(task.label, task.work)
    if may_pause and workspace.jobs.may_pause:
        workspace.jobs.start_foreground(job, _UNNOTICED_SECONDS)
    else:
        job.run()
    if job.is_over:
        return _conclude(job, task, keep_edits)
    _Waiting.unfinished = job, task
    keep_going()
    redraw()
    return Outcome("INFO", None)


def keep_going() -> None:
    """See to it that unfinished jobs go on. Safe to call while drawing."""
    has_idle_window = len(_Waiting.timers) < len(bpy.context.window_manager.windows)
    if (
        (workspace.jobs.current or _Waiting.unfinished)
        and has_idle_window
        and not bpy.app.timers.is_registered(_start_waiting)
    ):
        bpy.app.timers.register(_start_waiting, persistent=True)


def _conclude(job: Job[Any], task: Task, keep_edits: bool = True) -> Outcome:
    try:
        if job.error:
            raise job.error
        workspace.follow_edits()
        return Outcome("INFO", f"{task.label}: cancelled" if job.is_cancelled else task.finish(job.result))
    except Exception as error:
        return Outcome.of_failure(error)
    finally:
        if workspace.jobs.may_pause:
            _after_task(keep_edits)


def _after_task(keep_edits: bool) -> None:
    if workspace.active and keep_edits:
        workspace.active.recovery.keep()
    if workspace.files and not bpy.app.timers.is_registered(_watch_files):
        bpy.app.timers.register(_watch_files, first_interval=_WATCH_SECONDS, persistent=True)
    redraw()


def _watch_files() -> float | None:
    """Notice changes on disk, store the edits of a dragged color, and resume jobs after a .blend is loaded."""
    if not workspace.jobs.foreground:
        for file in workspace.files:
            file.recovery.keep()
        if workspace.active and workspace.active.disk.look():
            redraw()
    keep_going()
    return _WATCH_SECONDS if workspace.files else None


def _start_waiting() -> None:
    for window in bpy.context.window_manager.windows:
        if window.as_pointer() not in _Waiting.timers:
            with bpy.context.temp_override(window=window):
                getattr(bpy.ops, "fbx_raw").wait("INVOKE_DEFAULT")  # noqa: B009


def _stop_waiting(window: int) -> None:
    if window in _Waiting.timers:
        bpy.context.window_manager.event_timer_remove(_Waiting.timers.pop(window))


class FBXRAW_OT_wait(bpy.types.Operator):
    """Carry on with long work until it ends or Esc is pressed"""

    bl_idname = "fbx_raw.wait"
    bl_label = "FBX Raw"
    bl_options = {"INTERNAL"}

    _next_redraw = 0.0
    _window = 0

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        self._window = context.window.as_pointer()
        _Waiting.timers[self._window] = context.window_manager.event_timer_add(0.001, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> Result:
        jobs, job = workspace.jobs, workspace.jobs.current
        if event.type == "ESC" and event.value == "PRESS":
            jobs.cancel()
        elif event.type == "TIMER":
            jobs.advance(_SLICE_SECONDS)
        else:
            return {"PASS_THROUGH"}
        if jobs.current is not job or time.monotonic() > self._next_redraw:
            self._next_redraw = time.monotonic() + _PROGRESS_SECONDS
            redraw()
        has_ended = _Waiting.unfinished and _Waiting.unfinished[0].is_over
        if jobs.current and not has_ended:
            return {"PASS_THROUGH"}
        # Blender shows an operator's report only when the operator ends.
        _stop_waiting(self._window)
        if _Waiting.unfinished:
            unfinished, _Waiting.unfinished = _Waiting.unfinished, None
            _conclude(*unfinished).report_through(self)
        keep_going()
        # A dragged field starts preparations with every move, and Esc has to reach it too.
        return {"FINISHED"} if has_ended else {"FINISHED", "PASS_THROUGH"}

    def cancel(self, context: bpy.types.Context | None) -> None:
        _stop_waiting(self._window)
        keep_going()


class FBXRAW_OT_cancel(bpy.types.Operator):
    """Stop this work, and leave everything as it was (Esc)"""

    bl_idname = "fbx_raw.cancel"
    bl_label = "Cancel"
    bl_options = {"INTERNAL"}

    def execute(self, context: bpy.types.Context) -> Result:
        workspace.jobs.cancel()
        redraw()
        return {"FINISHED"}


def unregister() -> None:
    for window in list(_Waiting.timers):
        _stop_waiting(window)
    _Waiting.unfinished = None
    for timer in _watch_files, _start_waiting:
        if bpy.app.timers.is_registered(timer):
            bpy.app.timers.unregister(timer)
