"""The request and the answer of a script that `programs.Blender.script` runs."""

import json
import sys
from pathlib import Path

_REQUEST, _ANSWER = map(Path, sys.argv[sys.argv.index("--") + 1 :])
request = json.loads(_REQUEST.read_text())


def answer(result):
    _ANSWER.write_text(json.dumps(result))
