"""What nodes mean. Nothing here edits a document."""
