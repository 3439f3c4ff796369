"""An animated property: a graph of one curve, and a page of its keys. And a take."""

from ...fbx_raw.view import lazy
from ...operators.state import sidebar
from .. import pictures, viewport
from ..base import Layout, compact, enabled_if, hint, label, link, paragraph, ready, resize
from .parts import position_row


def draw_curves(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    if not (animation := ready(layout, selection.animation)):
        return
    editors, channel = sidebar().editors, selection.channel
    column = layout.column(align=True)
    row = column.row(align=True)
    if animation.owner:
        link(row, file, "", lazy.icon_of(animation.owner), animation.owner)
        row.prop(editors, "take", text="", icon="ACTION", translate=False)
    if any(one.name for one in animation.channels):
        axes = row.row(align=True)
        axes.ui_units_x = 1.15 * len(animation.channels)
        axes.prop(editors, "channel", expand=True)
    if channel is None or not channel.keys.ticks.size:
        hint(column, "No keys: the take holds one value")
        return

    keys, pager, clock = channel.keys, selection.pagers["keys"], file.clock
    span = pager.fit(keys.ticks.size)
    graph, unit = selection.graph(channel), "Frame" if clock.ticks_per_frame else "Second"
    pictures.draw_graph(column, graph.pixels)
    times = (lazy.curves.key_time(int(keys.ticks[end]), clock) for end in (0, -1))
    values = (lazy.rounded(value + 0.0, 5) for value in (graph.lowest, graph.highest))
    for text in lazy.curves.range_text(unit, *times), lazy.curves.range_text("Value", *values):
        line = column.row()
        line.scale_y = 0.85
        label(line, text)

    column = layout.column(align=True)
    resize(editors.key_rows, span.stop - span.start)
    position_row(
        enabled_if(column, pager.is_needed), "keys", editors, "key", f"{lazy.counted(pager.count, 'key')}, from"
    )
    titles = column.split(factor=0.45, align=True)
    titles.scale_y = 0.85
    hint(titles, unit)
    hint(titles, "Value")
    for slot in editors.key_rows:
        row = column.split(factor=0.45, align=True)
        row.prop(slot, "time", text="")
        row.prop(slot, "value", text="")


def draw_take(layout: Layout, file: lazy.OpenFile, selection: lazy.Selection) -> None:
    name = lazy.shown_name(selection.node)
    for take in [take for take in ready(layout, file.takes) or () if take.name == name][:1]:
        column = layout.column(align=True)
        viewport.draw_play(column, take.name, text="Play")
        viewport.draw_playback(column)
        paragraph(compact(layout), ", ".join(lazy.take_facts(take)))
