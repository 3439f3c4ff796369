"""What tests of the sidebar's rows share."""

from fbx_raw import loads
from fbx_raw.view.jobs import Jobs
from fbx_raw.view.open_file import OpenFile


def opened(data):
    """With the raw tree on show."""
    file = OpenFile(loads(data), Jobs())
    file.show_scene(False)
    return file


def texts(file):
    outline = file.outline
    labels = (file.label(outline, index) for index in range(len(outline.rows)))
    return [
        "  " * row.depth + text + f"  [{note}]" * bool(note)
        for row, (text, _, note) in zip(outline.rows, labels, strict=True)
    ]


def search(file, text):
    file.adopt_search(file.start_search(text))
    return file.search


def fields_at(file, path):
    file.follow_edits()
    file.go_to(file.document.find(path))
    assert file.selection.editor.get().kind == "fields"
    file.scene.get()
    return file.selection.prepare_fields(file.clock)
