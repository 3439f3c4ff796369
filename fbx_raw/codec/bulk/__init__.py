"""Kernels that work on many records or numbers at once, with numpy.

The kernels know only what is usual, and leave all else to the plain readers, which alone word the errors.
"""
