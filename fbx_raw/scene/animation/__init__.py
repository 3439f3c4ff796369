"""Takes, their layers, tracks and curves, and the values that they give at a time."""
