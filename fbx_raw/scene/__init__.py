"""What nodes mean: the one object model, for reading and for writing. `Scene` is its front door."""
