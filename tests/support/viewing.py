"""What tests of the sidebar's rows share."""

from fbx_raw import loads
from fbx_raw.view.jobs import Jobs
from fbx_raw.view.open_file import OpenFile


def opened(data):
    return OpenFile(loads(data), Jobs())


def texts(file):
    outline = file.outline
    return ["  " * row.depth + file.label(outline, index).text for index, row in enumerate(outline.rows)]


def search(file, text):
    file.adopt_search(file.start_search(text))
    return file.search


def fields_at(file, path):
    file.follow_edits()
    file.go_to(file.document.find(path))
    assert file.selection.editor.get().kind == "fields"
    file.scene.get()
    return file.selection.prepare_fields(file.clock)
