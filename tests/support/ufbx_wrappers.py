"""Keeps the wrappers of ufbx's bindings alive until the process ends, since releasing one crashes it."""

_alive = []


def kept(wrapper):
    _alive.append(wrapper)
    return wrapper


def each(wrappers):
    return list(map(kept, kept(wrappers)))
