"""Tagging objects for an engine's import script."""

from typing import Annotated

from ..errors import NoMatchError
from ..options import Choice, Name, Text
from ..tool import Changes, Document, Tool

_KINDS = {"Model": "Models", "Material": "Materials"}


@Tool(example="tag Surface wood --kind material hero.fbx", label="Tag")
def tag(
    document: Document,
    name: Annotated[str, Name("the property's name")],
    text: Annotated[str, Text("its value")],
    *,
    kind: Annotated[str, Choice("model or material", "KIND", _KINDS)] = "Model",
) -> Changes:
    """Give every model or material a custom property."""
    objects = document.scene.objects(kind)
    if not objects:
        raise document.error(f"it has no {kind}", NoMatchError)
    for one in objects:
        one.props[name] = text
    return Changes()
