"""The page's links."""

from urllib.parse import parse_qsl

import pytest

from pipeline_sim.shuffle import HuggingFace, Queue, TfData, Torch, WebDataset
from pipeline_sim.ui.shuffle.settings import SETTINGS, loader_of, values_of

SHARED = {"batch_size": 128, "epochs": 2}


@pytest.mark.parametrize(
    ("query", "loader"),
    [
        ("preset=cifar", Queue(min_after_dequeue=20_000, capacity=20_384, shuffle_files=True, **SHARED)),
        ("preset=cifar_eval", Queue(shuffle=False, min_after_dequeue=4000, capacity=4384, batch_size=128)),
        (
            "preset=toy&a.trainer=eager",
            Queue(min_after_dequeue=4, capacity=10, trainer="eager", batch_size=8, epochs=2),
        ),
        ("preset=imagenet&batch_size=128", TfData(buffer_size=10_000, cycle_length=16, shuffle_files=True, **SHARED)),
        ("a=torch&a.drop_last=true&seed=9", Torch(drop_last=True, seed=9, **SHARED)),
        ("a=hf&a.buffer_size=50", HuggingFace(buffer_size=50, **SHARED)),
        ("a=webdataset&a.bufsize=7&a.detshuffle=1", WebDataset(bufsize=7, detshuffle=True, **SHARED)),
    ],
)
def test_links_keep_their_meaning(query, loader):
    values, problems = SETTINGS.read(dict(parse_qsl(query)))
    assert not problems
    assert loader_of(values, "a") == loader
    assert loader_of(SETTINGS.read(SETTINGS.write(values | values_of(loader, "b")))[0], "b") == loader
