"""Tools that act on the selected models."""

import os
import re

from ..fbx_raw import FbxError
from ..fbx_raw.escapes import printable
from ..fbx_raw.tool import Changes
from ..fbx_raw.tools import tool_named
from ..fbx_raw.view import lazy
from .base import NodeOperator, WritesFile, parameter
from .running import Task
from .state import workspace
from .tools import menu_items, taken_back, tooltip

_DISSOLVE, _EXTRACT = tool_named("dissolve"), tool_named("extract")
_ORIGIN = _EXTRACT.options["origin"]
_KEEP = ("keep", "Keep", "The models stand where they do in this file")


class _ModelsOperator(NodeOperator):
    @classmethod
    def obstacle(cls) -> str:
        return super().obstacle() or ("" if workspace.active.selected_models else "Select a model first")


class FBXRAW_OT_dissolve_selected(_ModelsOperator):
    """Remove the selected models. Their children stay where they are, and move as before"""

    bl_label = "Dissolve"

    def task(self) -> Task:
        document, models = self.file.document, self.file.selected_models

        def dissolve_each() -> "list[lazy.Change]":
            changes = Changes()
            with document.edit(_DISSOLVE.label) as made:
                for node in models:
                    changes.notes += _DISSOLVE.run(document, {"path": node.path}).notes
            changes[:] = made
            return changes

        return self.edit(dissolve_each)


class FBXRAW_OT_extract_selected(WritesFile, _ModelsOperator):
    """Write the selected models, with all that they need, as a new file. The open file does not change"""

    bl_label = "Extract"

    origin: str = parameter(_ORIGIN.label, tooltip(_ORIGIN), items=[_KEEP, *menu_items(_ORIGIN)])
    filter_glob: str = parameter(default="*.fbx", options={"HIDDEN"})

    def suggested_name(self) -> str:
        name = lazy.shown_name(self.file.selected_models[-1])
        return re.sub(r"[^\w-]+", "_", name) + ".fbx"

    def check(self, context: object) -> bool:
        return self.ensure_ending(".fbx", (".json",))

    def task(self) -> Task:
        document, models, path = self.file.document, self.file.selected_models, self.chosen_path()
        options = {"origin": None if self.origin == _KEEP[0] else self.origin, "destination": path}
        if workspace.file_at(path):
            raise FbxError("this file is open; choose another name", file=path)

        def write() -> str:
            with taken_back(document, _EXTRACT.label):
                notes = _EXTRACT.run(document, options | {"path": [node.path for node in models]}).notes
                part = document.copy()
            part.save(path)
            return printable("; ".join([f"Wrote {os.path.basename(path)}", *notes]))

        return Task("Extracting", write, str)
