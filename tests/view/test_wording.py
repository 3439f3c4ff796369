"""The core's messages in the sidebar."""

import re
from pathlib import Path

import pytest
from programs import CHECKOUT

from fbx_raw import FbxError
from fbx_raw.view.wording import PLACES, briefly, in_sidebar_words
from fbx_raw.view.workspace import PAGES


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (
            "3 nodes match `Arm--x`; give `all` (--all), or --keep-sway: 1 -> 2",
            "3 nodes match “Arm--x”; give All, or Keep Sway: 1 → 2",
        ),
        ("`convert --version 7400` does", "Fix > Tools > Change Encoding or Version (Version 7400) does"),
        ("Cure: `rig --max-weights 4`", "Cure: Animate > Rig > Limit Weights per Vertex (4)"),
        ("use `textures --search DIR`", "use Fix > Textures > Find Missing"),
        ("`fix --up AXIS --unit UNIT` states others", "Fix > Axes states others"),
        ("`repair --salvage -o NEW` writes it", "Fix > Import > Salvage the Rest writes it"),
        ("the empty `rig` above `set piece`", "the empty “rig” above “set piece”"),
    ],
)
def test_messages_lose_the_words_of_the_command_line(message, shown):
    assert in_sidebar_words(message) == shown


def test_every_place_that_is_named_exists():
    source = "".join(path.read_text("utf-8") for path in (CHECKOUT / "panels").glob("*.py"))
    buttons = set(re.findall(r'"([A-Z][^"]*?)(?:\.\.\.)?"', source))
    for place in PLACES.values():
        page, section, *button = place.split(" > ")
        assert section in PAGES[page] and buttons.issuperset(button), place


def test_an_error_starts_with_its_cause_and_not_with_a_folder():
    hero, clip = Path("art/characters/hero.fbx"), Path("art/clips/run.fbx")
    assert briefly(FbxError("it has no takes", file=str(hero)), hero) == "it has no takes"
    assert briefly(FbxError("it has no takes", file=str(clip)), hero) == "run.fbx: it has no takes"
    assert briefly(FileNotFoundError(2, "No such file", str(clip)), None) == "run.fbx: No such file"
    assert briefly(FbxError("no file was given"), hero) == "no file was given"
