"""Data loaders, each giving its real library's order without depending on it."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.errors import InputError, quoted
from pipeline_sim.fields import Choice
from pipeline_sim.scenario.ops import Calls
from pipeline_sim.shuffle.loaders.common import Loader, Order
from pipeline_sim.shuffle.loaders.hugging_face import HuggingFace
from pipeline_sim.shuffle.loaders.pytorch import Torch
from pipeline_sim.shuffle.loaders.tf_chain import TfChain
from pipeline_sim.shuffle.loaders.tf_data import TfData
from pipeline_sim.shuffle.loaders.tf_queue import Queue
from pipeline_sim.shuffle.loaders.webdataset import WebDataset
from pipeline_sim.shuffle.loaders.yardsticks import NoShuffle, PerfectShuffle
from pipeline_sim.words import Text, t

Delivery = Order  # its name in the first release

__all__ = [
    "LOADER",
    "LOADERS",
    "Delivery",
    "HuggingFace",
    "Loader",
    "NoShuffle",
    "Order",
    "PerfectShuffle",
    "Queue",
    "TfChain",
    "TfData",
    "Torch",
    "WebDataset",
    "make_loader",
]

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
