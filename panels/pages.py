"""The sidebar as a whole: the header, the tabs of the pages and their sections, and the section on show."""

from collections.abc import Iterable

from ..fbx_raw.view.pages import counts_of
from ..fbx_raw.view.workspace import PAGES
from ..operators.state import workspace
from .base import Layout, draw_safely, text_pixels
from .header import draw_header, draw_welcome

_SECTIONS = {
    "Scene": "tree.tree",
    "Raw Tree": "tree.tree",
    "Summary": "overview.summary",
    "Import": "check.check",
    "Axes": "space.space",
    "Textures": "contents.textures",
    "Size": "overview.sizes",
    "Tools": "tools.tools",
    "Takes": "contents.takes",
    "Rig": "tools.rig",
    "Edits": "changes.changes",
    "Compare": "compare.compare",
    "Recipe": "recipes.recipe",
}
_TAB_MARGIN_PIXELS = 8


def draw_sidebar(layout: Layout) -> None:
    file = workspace.active
    if file is None:
        draw_welcome(layout)
        return
    file.follow_edits()
    draw_header(layout, file)
    page = layout.column()
    page.enabled = workspace.jobs.foreground is None
    file.scene.get()
    # Not in an aligned column, where Blender joins edges that are near each other and can leave a tab no width.
    _tabs(page, PAGES, workspace.page, counts_of(file), height=1.3)
    _tabs(page, PAGES[workspace.page], workspace.section, {})
    page.separator(factor=0.5)
    draw_safely(page, _SECTIONS[workspace.section], file)


def _tabs(layout: Layout, names: Iterable[str], chosen: str, counts: dict[str, int], height: float = 1) -> None:
    """Each is as wide as its name needs. A page's has room for a count, so that none moves when that changes."""
    widths = {name: text_pixels(f"{name} 00" if counts and name != "Inspect" else name) for name in names}
    rest = layout.row(align=True)
    rest.scale_y, left = height, sum(widths.values()) + _TAB_MARGIN_PIXELS * len(widths)
    for index, (name, width) in enumerate(widths.items(), 1):
        if index < len(widths):
            rest = rest.split(factor=(width + _TAB_MARGIN_PIXELS) / left, align=True)
        left -= width + _TAB_MARGIN_PIXELS
        text = f"{name} {counts[name]}" if counts.get(name) else name
        rest.operator("fbx_raw.turn_to", text=text, depress=name == chosen).page = name
