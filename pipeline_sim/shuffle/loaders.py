"""Data loaders, each giving its real library's order without depending on it."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.fields import Choice
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.hugging_face import HuggingFace
from pipeline_sim.libraries.queues.loader import Queue
from pipeline_sim.libraries.tf_data.chain_loader import TfChain
from pipeline_sim.libraries.tf_data.loader import TfData
from pipeline_sim.libraries.tf_data.ops import Calls
from pipeline_sim.libraries.torch.loader import Torch
from pipeline_sim.libraries.webdataset import WebDataset

LOADERS: dict[str, type[Loader]] = {
    kind.name: kind for kind in (Queue, TfData, TfChain, Torch, HuggingFace, WebDataset)
}
LOADER = Choice("loader", Queue.name, {name: kind.title for name, kind in LOADERS.items()}, label=Text("Loader"))


def make_loader(name: str, params: Mapping[str, Any]) -> Loader:
    """Return the loader that JSON describes. Settings that are left out keep their defaults."""
    kind = LOADERS[LOADER.check(name)]
    if not isinstance(params, Mapping):
        raise InputError(t("params must be an object, not {value}.", value=quoted(params)))
    for key in params:
        if key not in kind.fields():
            words = {"name": quoted(key), "loader": name, "known": ", ".join(kind.fields())}
            raise InputError(t("params has {name}, which {loader} doesn't take. It takes {known}.", **words))
    fields = kind.fields()
    spelled = {key for key, value in params.items() if isinstance(fields[key], Calls) and isinstance(value, str)}
    return kind(**{key: fields[key].parse(value) if key in spelled else value for key, value in params.items()})
