"""Giving models other axes or another scale of their own, with their animation and their stored matrices."""
