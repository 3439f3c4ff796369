"""Mutates our own fixtures, and runs every tool on what opens. Anything but a result or an `FbxError` is a fault.

python tests/support/fuzzing.py SECONDS SEED FOLDER    (POSIX only; it keeps each input that failed in the folder)
"""

import contextlib
import math
import random
import re
import shlex
import sys
import time
import traceback
from pathlib import Path

import builder
import robot
from puppet import puppet
from studio import studio
from walker import WEIGHTS

import fbx_raw
from fbx_raw import FbxError
from fbx_raw.cli import arguments
from fbx_raw.escapes import is_safe
from fbx_raw.summary import in_one_line
from fbx_raw.tools import NAMES, tool_named
from fbx_raw.tools.apply.recording import record
from fbx_raw.tools.tree.hierarchy import hierarchy_report
from fbx_raw.view.jobs import Jobs
from fbx_raw.view.open_file import OpenFile

SEEDS = [
    write(nodes, version)
    for write in (builder.to_binary, builder.to_ascii)
    for nodes, version in [
        (robot.robot(), 7400),
        (studio(7500), 7500),
        (studio(6100), 6100),
        (builder.scene(6100), 6100),
    ]
]
SEEDS += [builder.to_binary(builder.scene(6100), 6100, second_list=builder.second_list())]
SEEDS += [fbx_raw.dumps(fbx_raw.loads(SEEDS[0]), encoding="json")]
SEEDS += [write(puppet(WEIGHTS)) for write in (builder.to_binary, builder.to_ascii)]
WORDS = [
    b"{",
    b"}",
    b'"',
    b",",
    b":",
    b";",
    b"*",
    b"\n",
    b"\r\n",
    b"\0" * 13,
    b"\xff" * 4,
    b"-1",
    b"nan",
    b"1e999",
    b"9" * 25,
]
ODD_VALUES = [0, -1, 2**31 - 1, 2**62, 0.5, math.nan, math.inf, 1e308, "", "Model::", "a\0\x1b\udcff", b"", b"x"]


def mutated_bytes(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 4])):
        at, length = chance.randrange(len(data) + 1), chance.choice([0, 1, 1, 4, 40])
        source = chance.randrange(len(data) + 1)
        choices = [chance.choice(WORDS), chance.randbytes(length), data[source : source + length], b"", bytes(length)]
        data[at : at + (len(data) if chance.random() < 0.03 else length)] = chance.choice(choices)
    return bytes(data)


def mutated_tree(data, chance):
    """A sound container with nonsense in it, which reaches further into the tools."""
    document = fbx_raw.loads(data)
    nodes = list(document.walk())
    for _ in range(chance.choice([1, 2, 4, 8])):
        node, other = chance.choice(nodes), chance.choice(nodes)
        with contextlib.suppress(FbxError):
            values, types = list(node.values), list(node.types)
            at = chance.randrange(len(values) + 1)
            match chance.randrange(7):
                case 0:
                    node.remove()
                case 1:
                    node.name = other.name
                case 2:
                    node.set(other.values, other.types)
                case 3:
                    node.add(other.name, other.values, other.types)
                case 4:
                    node.set(values[:at], "".join(types[:at]))
                case 5 if node.array_shape:
                    node.set(
                        [[chance.choice(ODD_VALUES[:8]) for _ in range(chance.randrange(17))]], chance.choice("dfil")
                    )
                case _:
                    values[at : at + 1] = [value := chance.choice([*ODD_VALUES, *other.values[:3]])]
                    types[at : at + 1] = {int: "L", float: "D", str: "S", bytes: "R"}.get(type(value), "d")
                    node.set(values, "".join(types))
    with contextlib.suppress(FbxError):
        return fbx_raw.dumps(document)
    return data


def browse(document):
    file = OpenFile(document, Jobs())
    for shows_scene in False, True:
        file.show_scene(shows_scene)
        for node in list(document.walk())[::7]:
            file.go_to(node)
        for index in range(len(file.outline.rows) if file.outline else 0):
            assert all(map(is_safe, file.label(file.outline, index).text))
    assert not re.search("internal error", file.scene_tree.problem + file.scene.problem), file.scene_tree.problem


def in_other_axes(document):
    """A copy that a merge has to convert."""
    fbx_raw.fix(copy := document.copy(), up="X", front="Y", unit="in")
    return copy


READERS = {
    "info": lambda document: fbx_raw.info(document).rows(),
    "measure": lambda document: fbx_raw.measure(document).rows(),
    "sizes": fbx_raw.sizes,
    "list textures": fbx_raw.textures,
    "list materials": fbx_raw.materials,
    "hierarchy": lambda document: hierarchy_report(document.scene, None, None),
    "list takes": fbx_raw.takes,
    "dump": fbx_raw.dump,
    "browse": browse,
}
COMPARERS = {
    "diff": lambda document: list(map(str, fbx_raw.diff(fbx_raw.loads(SEEDS[document.version != 7400]), document))),
    "version": lambda document: fbx_raw.dumps(document, version=7700),
}


def dissolve_a_parent(document):
    parents = [model for model in document.scene.models if model.children and not model.mesh]
    return [change for model in parents[:1] for change in fbx_raw.dissolve(document, model.node.path)]


ENCODINGS = ("json", "binary", "ascii")
EDITS = {
    "merge into": lambda document: fbx_raw.merge(in_other_axes(document), from_=document),
    "fix": lambda document: fbx_raw.fix(document, up="Z", unit="m", fps=30),
    "bake": lambda document: fbx_raw.bake(document, preset="unreal"),
    "dissolve": dissolve_a_parent,
    "rename by map": lambda document: fbx_raw.rename(document, map={"Hat": "Body", "Body": "Hat", "Cube": "Box"}),
    "rename": lambda document: fbx_raw.rename(document, "i", "y"),
    "rig": lambda document: fbx_raw.rig(document, drop_leaves=True, root="top", max_weights=1, bind_pose=True),
    "takes": lambda document: fbx_raw.takes(document, drop="W*", rename=("*", "New")),
    "cut": lambda document: fbx_raw.takes(document, cut=("Part", 2.5, 20)),
    "retime": lambda document: fbx_raw.retime(document, trim=(-3, 20.5), start=1, speed=1.5),
    "resample": lambda document: fbx_raw.retime(document, resample=24),
    "merge": lambda document: fbx_raw.merge(document, from_=in_other_axes(document)),
    "textures": lambda document: fbx_raw.textures(document, replace=("C:", "art")),
    "materials": lambda document: fbx_raw.materials(document, set=("opacity", 0.5), merge=True),
    "extract": lambda document: fbx_raw.extract(document.copy(), "Objects/Model[#1]", origin="base"),
    "remove model": lambda document: fbx_raw.remove(document, "Objects/Model[#1]"),
    "remove material": lambda document: fbx_raw.remove(document, "Objects/Material"),
    "scrub": fbx_raw.scrub,
}
# Any other tool is run as in its example.
EXAMPLES = [
    (tool_named(name), arguments.parse(tool_named(name), shlex.split(tool_named(name).example)[1:])[0])
    for name in NAMES
    if name not in {"check", "repair", "convert", "apply", *READERS, *COMPARERS, *EDITS}
]
ALL_TOOLS = {"check", "repair", "record", "upgrade", *READERS, *COMPARERS, *ENCODINGS, *EDITS}


def exercise(data):
    """Returns the tools that gave a result. An edit counts only if it changed something."""
    done = set()

    @contextlib.contextmanager
    def attempt(name):
        with contextlib.suppress(FbxError):
            yield
            done.add(name)

    with attempt("check"):
        document = fbx_raw.loads(data, damaged=True)
        assert all(all(map(is_safe, str(finding))) for finding in fbx_raw.check(document, notes=True))
    if not done:
        return done
    for tool in READERS.values():
        with contextlib.suppress(FbxError):
            tool(fbx_raw.loads(data, damaged=True))
    with attempt("repair"):
        list(map(str, fbx_raw.repair(document, salvage=True)))
    if "repair" not in done:
        return done
    repaired = fbx_raw.dumps(document)
    document = fbx_raw.loads(repaired)
    document.preload()
    for name, tool in (READERS | COMPARERS).items():
        with attempt(name):
            tool(document)
    for encoding in ENCODINGS:
        with attempt(encoding):
            converted = fbx_raw.dumps(document, encoding=encoding)
        if encoding in done:
            fbx_raw.loads(converted).preload()
    with attempt("upgrade"):
        converted = fbx_raw.dumps(document, encoding="binary", version=7500)
    if "upgrade" in done:
        fbx_raw.loads(converted).preload()
    for name, edit in EDITS.items():
        with contextlib.suppress(FbxError):
            if list(map(str, edit(document))):
                done.add(name)
    for tool, options in EXAMPLES:
        with contextlib.suppress(FbxError):
            found = tool.run(document, options | {"dry_run": True})
            if tool.only_reads(options):
                tool.report_on(found, document, options)
    assert all(map(is_safe, in_one_line(document.changes)))
    fbx_raw.loads(fbx_raw.dumps(document)).preload()
    with attempt("record"):
        record(document)
    while document.undo():
        pass
    assert fbx_raw.dumps(document) == repaired
    return done


def case(seed):
    chance = random.Random(seed)
    return chance.choice([mutated_bytes, mutated_tree])(chance.choice(SEEDS), chance)


def main(seconds, first_seed, folder):
    import resource
    import signal

    def too_slow(*_):
        raise TimeoutError

    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    signal.signal(signal.SIGALRM, too_slow)
    seed, known = first_seed, set()
    while time.process_time() < seconds:
        seed, data = seed + 1, case(seed + 1)
        signal.alarm(5)
        try:
            exercise(data)
        except Exception as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "numpy" not in frame.filename]
            where = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames[:-4:-1])
            if where not in known:
                known.add(where)
                Path(folder, f"{seed}.fbx").write_bytes(data)
                print(seed, where, repr(error)[:200], flush=True)
    print(f"{seed - first_seed:,} inputs, {len(known)} faults")
    return bool(known)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]), int(sys.argv[2]), sys.argv[3]))
