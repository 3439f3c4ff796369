"""The commands that only read: info, tree, get and find."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from ..codec.records import Value
from ..escapes import printable, unescape
from ..scene.properties import element_count, value_start
from ..tools.info import info
from ..tools.sizes import Share, Sizes, sizes
from ..tree import display
from ..tree.document import Document
from ..tree.lookup.paths import parse_path
from ..tree.node import Node
from ..view.size_rows import size_tables
from .arguments import whole_number
from .command import DONE, NEGATIVE, Command, Report
from .json_values import json_summary, json_values


def _info_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--sizes", action="store_true", help="also show the largest sections, classes and objects")


def _info(document: Document, options: Namespace) -> Report:
    found = info(document)
    lines, fields = [f"{label + ':':<12}{text}" for label, text in found.rows()], found._asdict()
    if options.sizes:
        measured = sizes(document)
        lines.append(f"{'Size:':<12}{display.byte_size(measured.total)}")
        for heading, rows in size_tables(measured):
            lines += [f"{heading}:", *(f"{row.size:>12}{row.share:>5.0%}  {row.title}" for row in rows)]
        fields["sizes"] = _size_fields(measured)
    return Report(lines, fields)


def _size_fields(measured: Sizes) -> dict[str, Any]:
    def totals(shares: list[Share]) -> list[dict[str, Any]]:
        return [{"name": share.name, "count": len(share.nodes), "bytes": share.bytes} for share in shares]

    return {
        "total": measured.total,
        "sections": totals(measured.sections),
        "classes": totals(measured.classes),
        "objects": [{"path": share.nodes[0].path, "bytes": share.bytes} for share in measured.objects],
    }


def _tree_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--path", help="show only the nodes that this path matches")
    parser.add_argument("--depth", type=whole_number(1), metavar="N", help="show N levels")


def _tree(document: Document, options: Namespace) -> Report:
    roots = document.children if options.path is None else document.find_all(options.path)
    status = DONE if roots else NEGATIVE
    levels = options.depth or -1
    if options.json:
        return Report([], {"nodes": [{"path": node.path} | _tree_fields(node, levels) for node in roots]}, status)
    return Report([line for node in roots for line in _tree_lines(node, levels, "")], {}, status)


def _tree_lines(node: Node, levels: int, indent: str) -> Iterator[str]:
    children = node.children
    hidden = f"  ({display.counted(len(children), 'node')} below)" if children and levels == 1 else ""
    yield f"{indent}{printable(node.name)}: {display.summary(node, separator=', ')}".rstrip() + hidden
    for child in children if levels != 1 else ():
        yield from _tree_lines(child, levels - 1, indent + "  ")


def _tree_fields(node: Node, levels: int) -> dict[str, Any]:
    fields = {"name": node.name} | json_summary(node)
    if levels == 1:
        return fields | {"child_count": len(node.children)}
    return fields | {"children": [_tree_fields(child, levels - 1) for child in node.children]}


def _get_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH")
    parser.add_argument("--at", type=whole_number(0), metavar="N", help="only the value or array element N, from 0")


def _get(document: Document, options: Namespace) -> Report:
    nodes = document.find_all(options.path)
    status = DONE if nodes else NEGATIVE
    if options.at is not None and nodes:
        first = nodes[0]
        nodes = [node for node in nodes if options.at < element_count(node) - value_start(node)]
        if not nodes:
            raise first.error(display.no_position(options.at, element_count(first) - value_start(first)))
    matches = [(node, *_chosen_values(node, options.at)) for node in nodes]
    if options.json:
        fields = [{"path": node.path, "values": json_values(values), "types": types} for node, values, types in matches]
        return Report([], {"matches": fields}, status)
    lines = [
        (f"{node.path}: " if len(nodes) > 1 else "") + display.in_full(values, types) for node, values, types in matches
    ]
    return Report(lines, {}, status)


def _chosen_values(node: Node, at: int | None) -> tuple[list[Value], str]:
    start = value_start(node)
    values, types = node.values[start:], node.types[start:]
    if at is None:
        return values, types
    if node.array_shape:
        return [values[0][at].item()], "I" if types in "bc" else types.upper()
    return [values[at]], types[at]


def _find_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument("--match-case", action="store_true", help="tell capitals from small letters")


def _find(document: Document, options: Namespace) -> Report:
    nodes = list(document.search(unescape(options.text), match_case=options.match_case))
    status = DONE if nodes else NEGATIVE
    if options.json:
        return Report([], {"matches": [{"path": node.path} | json_summary(node) for node in nodes]}, status)
    return Report([node.path for node in nodes], {}, status)


COMMANDS = [
    Command(
        "info",
        "show version, encoding, exporter, axes, unit, frame rate, object counts and takes",
        "info hero.fbx",
        _info,
        _info_arguments,
        prints_blocks=True,
    ),
    Command(
        "tree",
        "show the nodes, with long arrays summarized",
        "tree --path GlobalSettings --depth 3 hero.fbx",
        _tree,
        _tree_arguments,
        check=lambda options: options.path is None or parse_path(options.path),
        prints_blocks=True,
    ),
    Command(
        "get",
        "print the values at a path",
        'get "GlobalSettings/Properties70/P[UnitScaleFactor]" hero.fbx',
        _get,
        _get_arguments,
        check=lambda options: parse_path(options.path),
    ),
    Command(
        "find",
        "print the paths of nodes whose name or strings hold a text",
        "find .png hero.fbx",
        _find,
        _find_arguments,
    ),
]
COMMANDS = [command._replace(reads_little=True, shows_survivors=True) for command in COMMANDS]
