"""What users stored with a release opens whole. The files in `stored/` are as commit a9c4293 wrote them.

The recipe and the unsaved edits each lead from `hero.fbx` to `edited.fbx`.
"""

import pytest
from programs import CHECKOUT

from fbx_raw import apply, diff, dumps, load
from fbx_raw.tree.saving.unsaved import apply_edits
from fbx_raw.view.recovery import edits_file

STORED = CHECKOUT / "tests" / "stored"


@pytest.fixture
def original():
    return load(STORED / "hero.fbx")


def test_json_1(original):
    assert diff(load(STORED / "hero-1.json"), original, exact=True) == []


def test_recipe_1(original):
    apply(original, STORED / "recipe-1.toml")
    assert diff(original, load(STORED / "edited.fbx"), exact=True) == []


def test_unsaved_edits_1(original):
    stored = edits_file.decode((STORED / "unsaved-1.edits").read_bytes())
    assert stored.digest == original.saved_digest()
    apply_edits(original, stored.edits, "Restore")
    assert dumps(original) == (STORED / "edited.fbx").read_bytes()
