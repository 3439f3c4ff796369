"""The command line: arguments in, text or JSON out."""

from .program import main

__all__ = ["main"]
