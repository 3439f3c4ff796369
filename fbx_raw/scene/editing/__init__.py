"""Edits that keep objects, connections, poses and `Definitions` in step. `Scene` has a method for each."""
