"""Where each model stands, through the whole chain of pivots, rotations and inherited scale."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..codec.arrays import Array
from ..tree.node import Node
from .effective import ONE, ZERO, Effective
from .network import Network
from .objects import subclass_of
from .rotations import ORDERS, rotation_matrix

# `InheritType`
SCALE_BY_AXIS, PLAIN_PRODUCT, NO_PARENT_SCALE = range(3)
PIVOTS = ("RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot")
BONE_CLASSES = ("LimbNode", "Limb", "Root")
_AIMED_CLASSES = ("Camera", "CameraStereo", "Light")


class Model(Effective):
    def __init__(self, node: Node, network: Network) -> None:
        super().__init__(node, network.defaults(node))
        parent = network.parent_model(node)
        self.parent = parent if isinstance(parent, Node) else None
        self.is_in_scene = parent is not None
        self.parts = [
            tie.other for tie in network.children(node) if isinstance(tie.other, Node) and not any(tie.properties)
        ]
        classes = {subclass_of(part) for part in [node, *self.parts] if part is node or part.name == "NodeAttribute"}
        self.is_bone = not classes.isdisjoint(BONE_CLASSES)
        self.is_aimed = not classes.isdisjoint(_AIMED_CLASSES)  # it looks or shines along one of its axes

    @property
    def has_rotation_space(self) -> bool:
        """Without it, the order and the rotations before and after are dormant."""
        return bool(self.number("RotationActive")) and not self.number("RotationSpaceForLimitOnly")

    @property
    def order(self) -> int:
        return int(self.number("RotationOrder")) if self.has_rotation_space else 0

    @property
    def scaling(self) -> tuple[float, ...]:
        return self.vector("Lcl Scaling", ONE)

    def side_rotation(self, name: str) -> tuple[float, ...]:
        """`PreRotation` or `PostRotation`."""
        return self.vector(name) if self.has_rotation_space else ZERO

    @cached_property
    def rotation(self) -> Array:
        """As it was when first asked for."""
        own = rotation_matrix(self.vector("Lcl Rotation"), self.order if 0 <= self.order < len(ORDERS) else 0)
        before, after = self.side_rotation("PreRotation"), self.side_rotation("PostRotation")
        net: Array = own if before == after == ZERO else rotation_matrix(before) @ own @ rotation_matrix(after).T
        return net

    def position(self, rotation: Array) -> Array:
        """Of its origin, in its parent's space."""
        vectors = [self.vector(name) for name in ("Lcl Translation", *PIVOTS)]
        if vectors[1:] == [ZERO] * len(PIVOTS):
            return np.array(vectors[0], float)
        translation, offset, pivot, scaling_offset, scaling_pivot = np.array(vectors)
        inner = scaling_offset + scaling_pivot * (1 - np.array(self.scaling)) - pivot
        position: Array = translation + offset + pivot + rotation @ inner
        return position

    def geometry_matrix(self) -> Array:
        """Its children do not inherit this."""
        rotation = rotation_matrix(self.vector("GeometricRotation"))
        return affine(rotation * self.vector("GeometricScaling", ONE), self.vector("GeometricTranslation"))


class _Placed(NamedTuple):
    world: Array
    unscaled: Array  # without `scale`
    scale: Array  # what a child of `SCALE_BY_AXIS` inherits
    scale_above: Array  # what a child of `NO_PARENT_SCALE` inherits


_UNIT = _Placed(np.eye(4), np.eye(4), np.ones(3), np.ones(3))


class Transforms:
    """Models are read when first asked for."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.nodes = [node for node in network.objects if node.name == "Model"]
        self._models: dict[Node, Model] = {}
        self._placed: dict[Node | None, _Placed] = {None: _UNIT}

    def model(self, node: Node) -> Model:
        if node not in self._models:
            self._models[node] = Model(node, self.network)
        return self._models[node]

    def roots(self) -> list[Model]:
        return [self.model(node) for node in self.nodes if isinstance(self.network.parent_model(node), str)]

    def down_to(self, node: Node, known: Container[Node | None]) -> Iterator[Model]:
        """The models from below the nearest known ancestor down to this one. No recursion, as a chain can be long."""
        chain: dict[Node, Model] = {}
        above: Node | None = node
        while above and above not in known:
            if above in chain:
                raise above.error("it is its own ancestor")
            chain[above] = self.model(above)
            above = chain[above].parent
        return reversed(chain.values())

    def world(self, node: Node) -> Array:
        """4 by 4, at rest."""
        for model in self.down_to(node, self._placed):
            self._placed[model.owner] = _place(model, self._placed[model.parent])
        return self._placed[node].world


def affine(linear: Array, translation: Sequence[float] | Array = ZERO) -> Array:
    matrix = _UNIT.world.copy()
    matrix[:3, :3], matrix[:3, 3] = linear, translation
    return matrix


def stored_matrix(node: Node | None) -> Array | None:
    """A file has its translation at 12, 13 and 14."""
    shape = node and node.array_shape
    return node.values[0].reshape(4, 4).T if node and shape and shape[1] == 16 else None


def _place(model: Model, parent: _Placed) -> _Placed:
    rotation, scale, inherits = model.rotation, np.array(model.scaling), model.number("InheritType")
    position = model.position(rotation)
    if inherits in (SCALE_BY_AXIS, NO_PARENT_SCALE):
        above = parent.scale if inherits == SCALE_BY_AXIS else parent.scale_above
        unscaled = parent.unscaled @ affine(rotation, position * parent.scale)
    else:
        above, unscaled = _UNIT.scale, parent.world @ affine(rotation, position)
    scale, world = scale * above, unscaled.copy()
    world[:, :3] *= scale
    return _Placed(world, unscaled, scale, above)
