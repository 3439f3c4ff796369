"""Each way of saving a file reads as the clean one does, saves unchanged, and takes edits."""

import re

import builder
import pytest
from studio import studio
from trees import plain_tree

from fbx_raw import check, diff, dumps, fix, loads, remove, rename

TEXT_HABITS = {
    "byte order mark": lambda text: b"\xef\xbb\xbf" + text,
    "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
    "CR": lambda text: text.replace(b"\n", b"\r"),
    "spaces for tabs": lambda text: text.replace(b"\t", b"    "),
    "no header comment": lambda text: text.split(b"\n", 2)[2],
    "no last newline": bytes.rstrip,
    "one line": lambda text: b" ".join(line.strip() for line in text.split(b"\n")[1:]),
    "spaces before colons": lambda text: re.sub(rb"(?m)^(\t*\w+):", rb"\1 :", text),
}
BINARY_HABITS = {
    "no footer": lambda data: data[: data.index(builder.LATER_FOOTER_ID)],
    "bytes after the footer": lambda data: data + b"\n\0junk",
}
CASES = [(builder.to_ascii, habit) for habit in TEXT_HABITS.values()]
CASES += [(builder.to_binary, habit) for habit in BINARY_HABITS.values()]


def errors(document):
    return [finding.code for finding in check(document) if finding.severity == "error"]


@pytest.mark.parametrize("version", [7400, 6100])
@pytest.mark.parametrize(("write", "habit"), CASES, ids=[*TEXT_HABITS, *BINARY_HABITS])
def test_a_habit_changes_nothing(write, habit, version):
    data = write(studio(version), version)
    clean, document = loads(data), loads(habit(data))
    assert plain_tree(document) == plain_tree(clean) and dumps(document) == habit(data)
    # The SDK loads nothing from a file without a footer.
    assert errors(document) == (["file-id"] if habit is BINARY_HABITS["no footer"] else [])
    for one in clean, document:
        fix(one, up="Z", fps=12.5), rename(one, "mixamorig:", ""), remove(one, "Objects/Model[Hat]")
    assert diff(clean, loads(dumps(document)), exact=True) == []


@pytest.mark.parametrize("name", ["Würfel".encode("latin-1"), "ソ表示".encode("shift-jis")])
def test_names_in_other_encodings_survive(write, name):
    text = name.decode(errors="surrogateescape")
    document = loads(write(studio()))
    rename(document, "Hat", text)
    again = loads(dumps(document))
    assert name in dumps(again) and again.find(again.find_all("Objects/Model")[1].path).values[1] == f"Model::{text}"
    assert errors(again) == []
