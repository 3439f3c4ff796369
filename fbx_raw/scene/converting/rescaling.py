"""Moving a scale from a bone into the lengths of the bones below it, so that none of them has to carry it."""

from collections import defaultdict

from ...progress import tracked
from ..arrays import children_by_name
from ..models import Model
from ..objects import SceneObject
from ..space.axis_map import IDENTITY, AxisMap
from ..space.transforms import NO_PARENT_SCALE, PIVOTS
from .editor import Editor
from .models import convert_matrix, convert_models, refuse_models
from .tracks import TrackChanges, has_shared_tracks

_SCALE_BOUND_CONSTRAINTS = ("Parent-Child", "Position From Positions", "Scale From Scales", "Single Chain IK")


class Rescaling:
    """Lengths in the spaces of `bones` grow by a factor. Whatever else hangs on them takes the factor as its scale."""

    def __init__(self, top: Model, factor: float) -> None:
        self.top, self.factor, self._tracks = top, factor, TrackChanges()
        self._models = [top]
        for model in self._models:
            self._models += model.children
        # An empty between two bones is a bone to importers.
        in_skeleton = set(top.scene.top_down([model for model in self._models if model.acts_as_bone]))
        self.bones: dict[Model, AxisMap] = {}
        for model in self._models:
            if model in in_skeleton and not model.geometries and (model is top or model.parent in self.bones):
                self.bones[model] = IDENTITY.times(factor)

    @property
    def is_possible(self) -> bool:
        """Not where a constraint has lengths in these spaces, or a curve may serve something else as well."""
        users = (user for model in self._models for user in model.users("Constraint"))
        is_constrained = any(user.subclass in _SCALE_BOUND_CONSTRAINTS for user in users)
        return self.top in self.bones and not is_constrained and not has_shared_tracks(self.top.scene)

    def convert_pivots(self) -> None:
        """Of the top bone, whose channels are the caller's to set."""
        editor = Editor([self.top], self._tracks)
        for name in PIVOTS:
            editor.map(name, self.bones[self.top])

    def convert_below(self) -> None:
        """The models below the top bone, and the sizes and stored matrices of all bones."""
        ratios: dict[Model | None, float] = {self.top: 1.0}
        alike = defaultdict(list)
        for model in tracked(self._models[1:]):
            parent, own = self._change_of(model.parent), self._change_of(model)
            ignored = ratios[model.parent] if model.props.number("InheritType") == NO_PARENT_SCALE else 1
            ratios[model] = parent.factor / own.factor * ignored
            alike[parent, own, ratios[model]].append(model)
        for (parent, own, ratio), models in alike.items():
            editor = Editor(models, self._tracks)
            refuse_models(editor, parent, own, ratio)
            convert_models(editor, parent, own, ratio, False)
        for attribute in {one: None for bone in self.bones if bone.is_bone for one in bone.inputs("NodeAttribute")}:
            Editor([attribute], self._tracks).scale("Size", self.factor, 100.0)
        for bone in tracked(list(self.bones)):
            for nodes in (children_by_name(one.node) for one in bone.clusters if one.bone is bone):
                convert_matrix(nodes.get("Transform"), self.bones[bone], IDENTITY)
                convert_matrix(nodes.get("TransformLink"), IDENTITY, self.bones[bone])
        for pose in tracked(self.top.scene.poses):
            for entry, posed in pose.entries.items():
                above = posed.parent if isinstance(posed, Model) and pose.is_local(entry) else None
                convert_matrix(entry.find("Matrix"), self._change_of(above), self._change_of(posed))

    def _change_of(self, one: SceneObject | None) -> AxisMap:
        return self.bones.get(one, IDENTITY) if isinstance(one, Model) else IDENTITY
