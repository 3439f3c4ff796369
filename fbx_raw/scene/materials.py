"""Materials, read and written so that importers agree, though each goes by other properties."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from ..codec.types import is_number
from .objects import SceneObject
from .standard_properties import NUMBER

if TYPE_CHECKING:
    from .models import Model

_GRAY, _BLACK, _WHITE = (0.8, 0.8, 0.8), (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
# The SDK also writes each of these, as its color times its factor. three.js reads them in place of the color.
COLOR_PRODUCTS = ("Diffuse", "Emissive", "Specular", "Ambient")
_SHININESS = ("Shininess", "ShininessExponent")  # Blender and three.js read the first, and the SDK the second
# Physically based materials keep their values under names of their own.
_BASE_COLORS = (
    *("Maya|baseColor", "Maya|base_color"),
    *("3dsMax|Parameters|base_color", "3dsMax|main|baseColor", "3dsMax|main|basecolor"),
)
# The properties through which a texture gives a material its color.
COLOR_SLOTS = (
    *("DiffuseColor", "Diffuse", *_BASE_COLORS, "Maya|TEX_color_map"),
    *("3dsMax|Parameters|base_color_map", "3dsMax|main|base_color_map"),
)
_MAYA_OPACITY = "Maya|opacity"


class Material(SceneObject):
    """A material. Its `color`, `opacity` and `set` write every property that importers read for that look."""

    __slots__ = ()

    @property
    def models(self) -> list[Model]:
        """Its users, each once."""
        return cast("list[Model]", list(dict.fromkeys(self.users("Model"))))

    @property
    def textures(self) -> dict[str, SceneObject]:
        """By the property that each feeds, such as `DiffuseColor`."""
        found = {
            connection.parent_property: connection.child
            for connection in reversed(self.incoming)
            if connection.child and connection.child.kind in ("Texture", "LayeredTexture")
        }
        if not self.scene.has_ids:
            from .media.old_layers import textures_of_slot

            # Of several materials that share a name, the models have only the first.
            for model in (model for model in self.models if self in model.materials):
                found = textures_of_slot(model, model.materials.index(self)) | found
        return found

    @property
    def color(self) -> tuple[float, ...]:
        """The diffuse red, green and blue, from 0 to 1."""
        own = self.props.own
        stated = (name for name in ("DiffuseColor", *_BASE_COLORS, "Diffuse") if name in own)
        return self._color(next(stated, "DiffuseColor"), _GRAY)

    @color.setter
    def color(self, color: tuple[float, ...]) -> None:
        with self.scene.document.edit("Set Color"):
            if self.props.number("DiffuseFactor", 1) != 1:  # the SDK and three.js multiply by it, and Blender does not
                self.props["DiffuseFactor"] = 1
            self.set("DiffuseColor", color)

    @property
    def opacity(self) -> float:
        """From 0, which is invisible, to 1. Where importers differ, it is what most of them show."""
        props = self.props
        factor = props.number("TransparencyFactor")
        if 0 < factor < 1:
            return 1 - factor
        if _MAYA_OPACITY in props.own and "Opacity" not in props.own:
            return sum(self._color(_MAYA_OPACITY, _WHITE)) / 3
        # Maya leaves the factor at 1 and varies the color, and 3ds Max does the opposite.
        from_color = 1 - factor * sum(self._color("TransparentColor", _BLACK)) / 3
        return min(max(props.number("Opacity") if "Opacity" in props.own else from_color, 0.0), 1.0)

    @opacity.setter
    def opacity(self, opacity: float) -> None:
        if not (is_number(opacity) and 0 <= opacity <= 1):
            raise self.node.error("its opacity is a number from 0 to 1")
        with self.scene.document.edit("Set Opacity"):
            self.props["TransparentColor"] = _WHITE  # the SDK multiplies the factor by it
            self.props["TransparencyFactor"] = round(1.0 - opacity, 15)
            self.props.set("Opacity", [float(opacity)], NUMBER)
            self._set_if_stated(_MAYA_OPACITY, (opacity,) * 3)

    @property
    def has_opacity_in_native_importer(self) -> bool:
        """That of Blender reads the opacity of a plain material only in the files of its own exporter."""
        is_recent = self.scene.settings.is_from_blender and " - 2.7" not in (self.scene.settings.exporter or "")
        return is_recent or _MAYA_OPACITY in self.props.own

    def set(self, name: str, value: Any) -> None:
        """As `props[name] = value`, but the properties that other importers read in its place follow."""
        props = self.props
        with self.scene.document.edit("Set Property"):
            if name == "Opacity":
                self.opacity = value
            elif name in _SHININESS:
                props["ShininessExponent"] = value
                props.set("Shininess", [props.number("ShininessExponent")], NUMBER)
            else:
                props[f"{name}Color" if name in COLOR_PRODUCTS else name] = value
            if name == "TransparencyFactor":
                self.opacity = 1 - props.number(name)
            for base_color in _BASE_COLORS if name in ("Diffuse", "DiffuseColor") else ():
                self._set_if_stated(base_color, self.color)
            product = name.removesuffix("Color").removesuffix("Factor")
            if product in COLOR_PRODUCTS and product in props.own:
                factor = props.number(f"{product}Factor", 1)
                color = self._color(f"{product}Color", self._color(product, _BLACK))
                props.set(product, [factor * part for part in color])

    def _set_if_stated(self, name: str, numbers: tuple[float, ...]) -> None:
        """As many of the numbers as it has room for. An alpha after them stays."""
        if name in self.props.own:
            old = self.props[name]
            self.props.set(name, numbers[: len(old) if isinstance(old, tuple) else 1])

    def _color(self, name: str, usual: tuple[float, ...]) -> tuple[float, ...]:
        """Some exporters add an alpha, or write one number for a gray."""
        value = self.props[name] if self.props.node(name) else usual
        parts = value[:3] if isinstance(value, tuple) else (value,) * 3
        return tuple(map(float, parts)) if len(parts) == 3 and all(map(is_number, parts)) else usual
