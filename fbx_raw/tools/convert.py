"""Another encoding or version."""

import os
from typing import Annotated

from ..errors import FbxError
from ..options import Choice, Whole
from ..tool import Changes, Document, Tool

_ENCODINGS = {"binary": "Binary", "ascii": "ASCII", "json": "JSON"}
# Export dialogs name a version by the SDK's year.
_VERSIONS_BY_YEAR = {2011: 7100, 2012: 7200, 2013: 7300, 2014: 7400, 2015: 7400}
_VERSIONS_BY_YEAR |= {2016: 7500, 2017: 7500, 2018: 7500, 2019: 7700, 2020: 7700}


def _check(to: str | None, version: int | None) -> None:
    if to is None and version is None:
        raise FbxError("say what to convert to: binary, ascii or json, or a version")
    if version in _VERSIONS_BY_YEAR:
        raise FbxError(f"files of FBX {version} have the version {_VERSIONS_BY_YEAR[version]}, so give that number")


def _check_step(to: str | None) -> None:
    if to == "json":
        raise FbxError("a recipe edits a file in place, so it cannot make JSON of it")


def _encoding_for_output(to: str | None, output: str | None) -> dict[str, str] | None:
    from ..tree.document import is_json_path

    if not (output and is_json_path(output)):
        return None
    if to not in (None, "json"):
        raise FbxError(f"a file of this name would not be taken for {to}", file=output)
    return {"to": "json"}


def _output_name(file: str, to: str | None) -> str:
    from ..tree.document import is_json_path

    if to is None or (to == "json") == is_json_path(file):
        return file
    return os.path.splitext(file)[0] + (".json" if to == "json" else ".fbx")


@Tool(
    example="convert --to binary --version 7400 hero.fbx",
    label="Convert",
    check=_check,
    check_step=_check_step,
    check_batch=_encoding_for_output,
    output_name=_output_name,
)
def convert(
    document: Document,
    *,
    to: Annotated[
        str | None,
        Choice(
            "the new encoding: binary, ascii, or json, which is written to NAME.json",
            "ENCODING",
            _ENCODINGS,
            what="an encoding",
        ),
    ] = None,
    version: Annotated[int | None, Whole("the new version: 7100, 7200 and so on to 7700", lowest=0)] = None,
) -> Changes:
    """Convert between binary, ASCII and JSON, change the version, or upgrade a file of version 6.

    The document is saved that way from now on. Its nodes stay as they are, except in an upgrade from version 6.
    """
    from ..tree.header import adopt_settings

    notes = document.set_format(to, version)
    return Changes(notes=notes if document.encoding == "json" else notes + adopt_settings(document))
