"""What the sidebar shows, prepared without Blender."""
