"""Giving many materials a value that a person has typed."""

from typing import Any

from ...codec.numbers import parse_number
from ...errors import NoMatchError
from ...progress import tracked
from ...scene.materials import COLOR_SLOTS, Material
from ...tree.display import some_names

_SPELLINGS = {"color": "DiffuseColor", "colour": "DiffuseColor", "opacity": "Opacity", "shininess": "Shininess"}
_SWITCHES = {"false": 0, "true": 1}
_OPACITY = ("Opacity", "TransparencyFactor", "TransparentColor")


def set_on_all(materials: list[Material], spelling: str, text: str) -> list[str]:
    """Returns the notes. A property that no material has is taken for a slip, and is not added."""
    known = dict.fromkeys(name for material in materials for name in material.props)
    spellings = {name.lower(): name for name in known} | _SPELLINGS
    if not (name := spelling if spelling in known else spellings.get(spelling.lower())):
        raise materials[0].scene.document.error(
            f"no material has a property `{spelling}`; use color, opacity or a name such as SpecularFactor",
            NoMatchError,
        )
    having = {one: None for one in materials if name in _SPELLINGS.values() or name in one.props}
    for material in tracked(list(having)):
        value: Any = text if isinstance(material.props.get(name), str) else _numbers(material, name, text)
        if spelling.lower() in ("color", "colour"):
            if not (isinstance(value, tuple) and len(value) == 3 and all(0 <= part <= 1 for part in value)):
                raise material.node.error(f"a color is three numbers from 0 to 1, such as 1,0.5,0, and not `{text}`")
            material.color = value
        else:
            material.set(name, value)
    slots = _OPACITY if name in _OPACITY else COLOR_SLOTS if name in COLOR_SLOTS else (name,)
    remarks = {
        f"there is no `{name}` on": [one for one in materials if one not in having],
        f"a texture still feeds `{name}` on": [one for one in having if one.textures.keys() & slots],
        f"keys still animate `{name}` on": [one for one in having if one.is_animated(slots)],
    }
    notes = [f"{remark} {some_names([one.name for one in those])}" for remark, those in remarks.items() if those]
    if name in _OPACITY and any(one.opacity < 1 and not one.has_opacity_in_native_importer for one in having):
        notes.append(
            "Blender's native importer shows such materials as opaque unless Blender 2.80 or later wrote the file"
        )
    return notes


def _numbers(material: Material, name: str, text: str) -> Any:
    numbers = [_SWITCHES.get(part.lower(), parse_number(part)) for part in map(str.strip, text.split(","))]
    if None in numbers:
        raise material.node.error(f"its `{name}` takes numbers, with commas between several, and not `{text}`")
    return numbers[0] if len(numbers) == 1 else tuple(numbers)
