"""Axes and units, and where models and their points are."""
