import math
import re

import builder
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from trees import plain_tree

from fbx_raw import FbxError, dumps, loads
from fbx_raw.codec.ascii import array_edits, braces, number_runs
from fbx_raw.codec.bulk.plain_numbers import parse_plain

HEAD = "; FBX 7.4.0 project file\n"


def opened(text, head=HEAD):
    return loads((head + text).encode("utf-8", "surrogateescape"))


def text_of(document):
    return dumps(document).decode("utf-8", "surrogateescape").split("\n", 1)[1]


@pytest.mark.parametrize("version", [6100, 7400, 7700])
def test_both_encodings_give_the_same_tree(version):
    nodes = builder.scene(version)
    text, binary = loads(builder.to_ascii(nodes, version)), loads(builder.to_binary(nodes, version))
    assert (text.version, text.encoding, binary.version, binary.encoding) == (version, "ascii", version, "binary")
    assert plain_tree(text) == plain_tree(binary)
    assert text.find("**/Vertices").types == "d"


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.replace(b"\t", b"  "),
        lambda data: data.split(b"\n", 1)[1].strip(),
        lambda data: data.split(b"\n", 1)[1].replace(b"\n", b" "),
        lambda data: re.sub(rb"(?m)^(\s*\w+):", rb"\1 :", data),
        lambda data: data.replace(b"\n", b' ; a "comment {\n'),
        lambda data: data + b"\x1a",
    ],
)
def test_a_file_reads_and_edits_the_same_however_it_was_saved(resave):
    clean = builder.to_ascii(builder.scene())
    results = []
    for data in clean, resave(clean):
        document = loads(data)
        assert dumps(document) == data
        document.find("Objects/Model/Shading").remove()
        document.find("Objects/Model/Version").add("Child", [1])
        document.find("Objects").add("Geometry", [5, "Geometry::", "Mesh"]).add("Vertices", [1.5, 2, 3])
        document.add("First", ["x"], index=0)
        document.add("Last", ["x"])
        results.append(plain_tree(loads(dumps(document))))
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("text", "values", "types"),
    [
        ("X: 1e-007,+5,-0,.5", [1e-7, 5.0, -0.0, 0.5], "DDDD"),
        ("X: 1,3000000000", [1, 3000000000], "IL"),
        ("X: 1.#INF,-1.#INF00,Infinity,-inf", [math.inf, -math.inf, math.inf, -math.inf], "DDDD"),
        ("X: -1.#IND,1.#QNAN,-nan(ind),NaN", [math.nan] * 4, "DDDD"),
        ('X: "a&quot;b&lf;&cr;;{:\\", "caf\udce9"', ['a"b\n\r;{:\\', "caf\udce9"], "SS"),
        ("Key: 0,1,U,s,0,0,n", [0, 1.0, "U", "s", 0.0, 0.0, "n"], "LDCCDDC"),
        ('Content: ,\n "YQ==",\n "YmM="', [b"abc"], "R"),
        ('Content: "YW", "Jj"', [b"abc"], "R"),
        ('Content: , "not base64!"', ["not base64!"], "S"),
        ("Content: \nNext: 1", [], ""),
        ('"A name": word', ["word"], "S"),
        ('P: "a", "float", "", "",0.1', ["a", "float", "", "", float(np.float32(0.1))], "SSSSF"),
        ('P: "a", "int", "", "",0.5', ["a", "int", "", "", 0.5], "SSSSD"),
        ("X: 1,2\n3,4,", [1, 2, 3, 4], "IIII"),
    ],
)
def test_spellings(text, values, types):
    node = opened(text).children[0]
    assert (repr(list(node.values)), node.types) == (repr(values), types)


def test_arrays_with_comments_and_odd_commas(monkeypatch):
    monkeypatch.setattr(number_runs, "CHUNK_BYTES", 3)
    document = opened("Vertices: *5 { ; 9,9\n a: 1,20, ; 8 8 8 }\n 300\n-1.#INF,5,\n}\nEdges: *0 {\n a: \n}\nUV: *0 {}")
    assert [node.values[0].tolist() for node in document.children] == [[1, 20, 300, -math.inf, 5], [], []]
    assert [node.children for node in document.children] == [[], [], []]


@given(
    st.lists(st.integers(-(2**63), 2**63 - 1) | st.integers(-9, 9)) | st.lists(st.floats()),
    st.sampled_from([",", " ,\r\n", "\n"]),
)
def test_number_runs_read_exactly(numbers, separator):
    text = separator.join(map(repr, numbers)).encode()
    assert repr(number_runs.parse_run(text, 0, len(text), reals=False).tolist()) == repr(numbers)


def test_key_attributes_are_bits_from_7200_on():
    document = opened("KeyAttrDataFloat: *2 { a: 1065353216,0 }")
    assert document.children[0].values[0].tolist() == [1, 0]
    document.children[0].values[0] = [1, -2]
    assert text_of(document) == "KeyAttrDataFloat: *2 { a: 1065353216,-1073741824 }"
    assert opened("KeyAttrDataFloat: *1 { a: 2 }", "; FBX 7.1.0\n").children[0].values[0].tolist() == [2]


def test_an_edit_changes_only_its_own_tokens():
    document = opened('X :  1e-007 ,2.50, ; note\r\n "a" {\n}\nVertices: *3 {\n a: 1.0, 2.0, ; hi\n3.0\n} \n')
    node, vertices = document.children
    node.values[1] = 3
    node.name = "Pre-Two"
    vertices.values[0] = [1, 0.1, 3, 4]
    assert (
        text_of(document)
        == 'Pre-Two :  1e-007 ,3.0, ; note\r\n "a" {\n}\nVertices: *4 {\n a: 1.0, 0.1, ; hi\n3.0,4\n} \n'
    )


def test_new_nodes_are_laid_out_like_their_neighbours():
    document = opened("A:  {\r\n  B: 1 ; note\r\n  C: {\r\n  }\r\n  D: 2\r\n  E: 3\r\n}\r\n")
    document.find("A").add("Vertices", [1.0, 2.5], index=1)
    document.find("A/C").add("P", ["Size", "double", "Number", "", 1])
    document.find("A/D").add("Shading", ["\1"])
    document.find("A/E").remove()
    assert text_of(document).split("\r\n") == [
        "A:  {",
        "  B: 1 ; note",
        "  Vertices: *2 {",
        "    a: 1,2.5",
        "  }",
        "  C: {",
        '    P: "Size", "double", "Number", "",1',
        "  }",
        "  D: 2 {",
        "    Shading: T",
        "  }",
        "}",
        "",
    ]


def test_a_guessed_type_widens_and_a_known_one_does_not():
    document = opened("Custom: 1\nList: *2 { a: 1,2 }\nVersion: 1\nEdges: *1 { a: 1 }")
    custom, unknown, version, edges = document.children
    custom.values[0] = 2**40
    assert custom.types == "L"
    custom.values[0] = 0.5
    custom.values[0] = 2**53 + 1
    assert (custom.values, custom.types) == ([2**53 + 1], "L")
    custom.values[0] = 0.5
    unknown.values[0] = [1, 2.5]
    assert (custom.types, unknown.types) == ("D", "d")
    for node, value in (version, 0.5), (version, 2**40), (edges, [0.5]):
        with pytest.raises(FbxError):
            node.values[0] = value
    assert text_of(document) == "Custom: 0.5\nList: *2 { a: 1,2.5 }\nVersion: 1\nEdges: *1 { a: 1 }"


@pytest.mark.parametrize("name", ["Two words", "é", "Max|Cull", "1st"])
def test_a_name_that_would_need_quotes_is_refused(name):
    with pytest.raises(FbxError, match="name in an ASCII file"):
        opened("X: 1").add(name)


def test_text_that_would_read_back_differently_is_refused():
    with pytest.raises(FbxError, match="cannot hold the text &quot;"):
        opened('X: "a"').children[0].values[0] = "&quot;"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A: {\n}\n}", "line 4, column 1: this closing brace"),
        ('A: {\n B: "x\n}', "string that opens at line 3, column 5"),
        ("A: {\r B: 1\r Oops 2\r}", "line 4, column 2: expected a node's name and a colon, but found `Oops`"),
        ("Vertices: *2 { a: 0,5,1,5 }", "line 2, column 1: Vertices declares 2 numbers but has 4"),
        ("Vertices: *2 { a: 1,1_0 }", "line 2, column 21: Vertices has `1_0` among"),
        ("A: {" * 200 + "}" * 200, "128 levels"),
    ],
)
def test_errors_name_line_and_column(text, message):
    with pytest.raises(FbxError, match=re.escape(message)):
        opened(text).preload()


@given(st.text('{}";\n\ra', max_size=60), st.integers(1, 9))
def test_the_brace_scan_agrees_with_the_obvious_way(text, chunk_bytes):
    marks = list(re.finditer(r'"[^"]*"|;[^\r\n]*|([{}"])', text))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(braces, "_CHUNK_BYTES", chunk_bytes)
        if any(mark[1] == '"' for mark in marks):
            with pytest.raises(braces.UnbalancedError):
                braces._scan(text.encode())
        else:
            assert braces._scan(text.encode()).tolist() == [mark.start() for mark in marks if mark[1]]


def test_long_runs_are_read_exactly_as_python_reads_each_number():
    random = np.random.default_rng(3)
    reals = (10 ** random.uniform(-4.5, 17, 30_000) * random.choice([-1, 1], 30_000)).tolist()
    words = [form % number for number in reals for form in ("%r", "%.15g", "%.3f")]
    halfway = [
        "9007199254740993",
        "4503599627370497.5",
        "0.500000000000000055511151231257827",
        "1.00000000000000011102",
    ]
    words += [*halfway, "-0", "+5", "5.", ".5", "-.5", "1e-007", "0000000000000000000001.5", "9" * 19, "9" * 40]
    expected = np.array(list(map(float, words)))
    for separator in ",", " ,\r\n\t":
        assert parse_plain(separator.join(words).encode(), True).tobytes() == expected.tobytes()
    integers = [*random.integers(-(10**18) + 1, 10**18, 999).tolist(), 0, -7]
    assert parse_plain(",".join(map(str, integers)).encode(), False).tolist() == integers
    for word in "1-2", "--1", "1.2.3", "-", ".", "1_0", "nan", "1.5x", "1:":
        assert parse_plain(",".join([*words[:99], word, "1"]).encode(), True) is None, word


def test_many_replaced_numbers_keep_the_text_between_them():
    words = [f"{number}.50" for number in range(300_000)]
    document = loads(b"; FBX 7.4.0\nVertices: *300000 { a: " + " ,\n".join(words).encode() + b" }\n")
    numbers = document.find("Vertices").values[0].copy()
    numbers[::3] = -1
    document.find("Vertices").values[0] = numbers
    words[::3] = ["-1"] * 100_000
    assert dumps(document) == b"; FBX 7.4.0\nVertices: *300000 { a: " + " ,\n".join(words).encode() + b" }\n"


@pytest.mark.parametrize("chunk_bytes", [5, 1 << 19])
def test_only_the_changed_elements_of_many_arrays_are_spelled_anew(chunk_bytes, monkeypatch):
    for module in number_runs, array_edits:
        monkeypatch.setattr(module, "CHUNK_BYTES", chunk_bytes)
    random, gaps = np.random.default_rng(3), [",", ",", ",", ", ", "\r\n,", ", ; 1,2\n"]
    olds = [random.integers(1, 9, size) for size in (1, 40, 3, 17, 9)]
    news = [
        old + 0.25 * (random.random(old.size) < share) for old, share in zip(olds, (1, 0.7, 1, 0.2, 0), strict=True)
    ]
    layouts = [[*random.choice(gaps, old.size - 1), " "] for old in olds]

    def text(arrays):
        runs = [
            "".join(f"{number:.2f}{gap}" for number, gap in zip(*pair, strict=True))
            for pair in zip(arrays, layouts, strict=True)
        ]
        nodes = [f"UV: *{old.size} {{ a: {run}}}\n" for old, run in zip(olds, runs, strict=True)]
        return "".join(["; FBX 7.4.0 project file\n", *nodes]).encode()

    document = loads(text(olds))
    for node, new in zip(document.children, news, strict=True):
        node.values[0] = new
    assert dumps(document) == text(news)
