"""Giving a whole scene other axes, another unit or clean roots, with no change to its look."""
