"""Bytes to records and back. Only this package knows which encoding a file has."""
