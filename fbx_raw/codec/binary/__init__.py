"""The binary encoding."""
