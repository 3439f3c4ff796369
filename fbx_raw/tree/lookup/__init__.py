"""Finding nodes by path, key and text."""
