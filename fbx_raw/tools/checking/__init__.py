"""What can be wrong with a file, one subject a module."""
