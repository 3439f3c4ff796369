"""Freeing documents. A tree is full of cycles, so only Python's cycle collector frees it."""

import atexit
import gc


def take_over_collector() -> None:
    """For a process of our own. Searching live trees, and freeing the last at exit, would take a third of the time."""
    gc.disable()
    atexit.register(gc.freeze)


def free_previous_document() -> None:
    if not gc.isenabled():
        gc.collect(1)  # all that was made since the last call is still in the two young generations
