"""The libraries on the stage. A new one is a package beside this file, and an entry here."""

from collections.abc import Mapping

from pipeline_sim.core.fields import Choice
from pipeline_sim.core.library import Library
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.words import Text
from pipeline_sim.libraries.hugging_face import HuggingFace
from pipeline_sim.libraries.queues.library import QUEUES
from pipeline_sim.libraries.tf_data.library import TF_DATA
from pipeline_sim.libraries.torch.library import TORCH
from pipeline_sim.libraries.webdataset import WebDataset

_ENTRIES = (QUEUES, TF_DATA, TORCH)

LIBRARY = Choice("library", QUEUES.name, {each.name: each.title for each in _ENTRIES}, label=Text("Library"))
LIBRARIES = {each.name: each.among(LIBRARY) for each in _ENTRIES}

_ONLY_IN_THE_LAB = (HuggingFace, WebDataset)
_LOADERS: tuple[type[Loader], ...] = (
    *(kind for each in _ENTRIES for kind in (*each.recipes, each.loader)),
    *_ONLY_IN_THE_LAB,
)
LOADERS: dict[str, type[Loader]] = {kind.name: kind for kind in _LOADERS}
LOADER = Choice("loader", _LOADERS[0].name, {kind.name: kind.title for kind in _LOADERS}, label=Text("Loader"))


def library_in(query: Mapping[str, str]) -> Library:
    """A name that is no library's falls to the default one, whose settings then report it."""
    return LIBRARIES.get(query.get(LIBRARY.name, ""), LIBRARIES[LIBRARY.default])
