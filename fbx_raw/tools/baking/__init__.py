"""The parts of `bake`."""
