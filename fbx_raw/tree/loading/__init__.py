"""How the records of a file become nodes, when they are first asked for."""
