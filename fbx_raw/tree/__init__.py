"""Documents and their nodes: paths, edits, undo and saving."""
