"""The keys of version 6 as columns, which have to be what reading them one by one gives."""

import builder
import pytest
from builder import N, block, leaf

from fbx_raw import loads

TAILS = [["L"], ["C"], ["C", "n"], ["U", "a", "n"], ["U", "s", 3.5, -2e-7, "n"], ["U", "b", 1.0, 0.0, "a", 0.25, 0.5]]


def key_node(write, tails, first=-(2**60) - 1):
    values = [value for at, tail in enumerate(tails) for value in (first + at, at * 1.5e20, *tail)]
    types = "".join({str: "C", int: "L", float: "D"}[type(value)] for value in values)
    channel = N("Channel", "S", ("X",), [leaf("Key", types, *values)])
    node = loads(write([*builder.header(6100), block("Takes", channel)], 6100)).find("**/Key")
    assert (node.values, node.types) == (values, types)
    return node


@pytest.mark.parametrize("count", [1, 2, 7])
@pytest.mark.parametrize("tail", TAILS)
def test_alike_keys_are_columns(write, tail, count):
    node = key_node(write, [tail] * count)
    assert node.key_columns().content() == node.content()
    node.values[1] = 5.0
    assert node.key_columns() is None


@pytest.mark.parametrize(
    "tails",
    [
        [["C", "n"], ["C", "s"]],
        [["L"], ["C"], ["L"]],
        [["L"], ["L"], ["U", "s", 1.0, 2.0, "r", 0.5], ["C", "n"]],
        [["U", "a", "n"], ["U", "p", "n"]],
        [["U", "p", 1.0, 2.0, "n", "n"]] * 2,
    ],
)
def test_other_keys_are_read_one_by_one(write, tails):
    assert key_node(write, tails).key_columns() is None


def test_big_endian_keys():
    assert key_node(lambda nodes, version: builder.to_binary(nodes, version, ">"), [TAILS[-1]] * 3).key_columns()


def test_text_may_break_its_line_anywhere():
    text = b"; FBX 6.1.0 project file\r\nChannel: {\r\nKey: \r\n\t1,2.5\r\n\t,L,\r\n\t3,-1E-3,L\r\n}"
    assert loads(text).find("**/Key").key_columns().content().values == (1, 2.5, "L", 3, -0.001, "L")
