"""The ASCII encoding."""
