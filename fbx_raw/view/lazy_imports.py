"""What the add-on needs only once there is a file to work on. Reach it through `lazy`."""

# ruff: noqa: F401
# mypy: implicit-reexport

import json

from ..codec.numbers import format_real, shortest_single
from ..codec.schema import UPGRADED_VERSION
from ..scene.editing.copying import duplicate_node, paste
from ..scene.editing.renaming import rename_node, shown_name
from ..scene.editing.typed_values import CUSTOM_KINDS, add_custom_property
from ..scene.faults.findings import Finding
from ..scene.media import lost_texture_notes
from ..scene.media.formats import is_image
from ..scene.properties import property_owner
from ..scene.space.boxes import size_in_metres, size_text
from ..scene.space.units import PRESETS
from ..summary import summarized
from ..tools.measure import Measurement
from ..tools.takes import take_facts
from ..tree.display import byte_size, counted, described_array
from ..tree.journal import Change
from ..tree.node import Node
from ..tree.saving import backups, files
from ..tree.saving.conversion import VERSIONS
from .batch_log import BatchLog, Request
from .browsing.outline import Outline
from .change_rows import Action, action_title, in_brief
from .comparison import Comparison
from .labels import Label, capitalized, icon_of, label_of, rounded, title_of, values_text
from .open_file import OpenFile
from .preview import predict_space
from .recipe_steps import RecipeSteps
from .selection import Selection, arrays, connection_row, curves, fields, objects, payloads, textures
from .selection.clipboard import Clipboard
from .selection.property_list import PropertyRow
from .wording import briefly, in_sidebar_words
from .wrapping import cut, wrap
