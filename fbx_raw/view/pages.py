"""What the tabs say: their tooltips and their counts."""

from __future__ import annotations

from . import lazy

_LARGEST_CHECKED_UNASKED = 20 * 10**6  # bytes; checking a larger file after every edit would be felt
ABOUT = {
    "Inspect": "Find an object or a node, and edit it",
    "Scene": "Models by parent, each with its mesh, materials and textures",
    "Raw Tree": "Every node, as it stands in the file",
    "Summary": "What the file holds, and what made it",
    "Fix": "Make the file import as it should. The number counts what is wrong with it",
    "Import": "What a program will do with this file, and the cures",
    "Axes": "For a model that is on its side or has the wrong size, or an engine that wants other axes",
    "Textures": "Find, relink, embed or extract the images",
    "Size": "See why the file is so large, and make it smaller",
    "Tools": "Names, materials, private data and all other tools",
    "Animate": "Play, merge, cut and retime takes. The number counts them",
    "Takes": "Play, merge, cut and retime takes",
    "Rig": "Tidy the skeleton and its skin weights",
    "Changes": "What has been edited. The number counts the undo steps",
    "Edits": "What has been done since the file was opened",
    "Compare": "How this file differs from another",
    "Recipe": "Repeat edits on this file, or on a whole folder",
}


def counts_of(file: lazy.OpenFile) -> dict[str, int]:
    """By page. While one is being worked out anew, it stays as it was."""
    file.counts["Changes"] = len(file.document.steps)
    if file.scene.peek():
        if (takes := file.take_count.get()) is not None:
            file.counts["Animate"] = takes
        is_small = sum(node.stored_size for node in file.document.children) <= _LARGEST_CHECKED_UNASKED
        if (findings := file.findings.get() if is_small else file.findings.peek()) is not None:
            file.counts["Fix"] = len(findings)
    return file.counts
