"""The lab refuses a long job at once, and any job can be stopped."""

import pytest

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.pausing import on_pause
from pipeline_sim.libraries.registry import LOADERS
from pipeline_sim.shuffle import Queue, TfData, Torch


@pytest.mark.parametrize(
    "loader",
    [
        Torch(dataset="iterable", split="files_by_rank_and_worker", world_size=64, num_workers=64, epochs=100),
        TfData(epochs=100),
        Queue(epochs=100),
        Queue(num_threads=2, epochs=5),
    ],
)
def test_few_records_can_still_be_too_much_work(loader):
    with pytest.raises(InputError, match="limit"):
        loader.deliver([3] * 20_000)


@pytest.mark.parametrize("loader", [*(kind(epochs=10) for kind in LOADERS.values()), Queue(num_threads=2, epochs=10)])
def test_a_run_stops_when_its_viewer_leaves(loader):
    pauses = []

    def leave(heavy):
        pauses.append(heavy)
        if len(pauses) == 5:
            raise KeyboardInterrupt

    token = on_pause.set(leave)
    try:
        with pytest.raises(KeyboardInterrupt):
            loader.deliver([5000] * 2)
    finally:
        on_pause.reset(token)
