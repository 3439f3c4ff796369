"""Finding a node in the sidebar."""
