"""From a document and its edits to bytes, and safely onto the disk."""
