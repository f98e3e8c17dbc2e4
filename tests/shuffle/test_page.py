"""The page's links, and its sharing of work between viewers."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl

import pytest

from pipeline_sim.shuffle import Dataset, HuggingFace, Queue, TfData, Torch, WebDataset
from pipeline_sim.ui.shuffle import work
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


def test_viewers_who_ask_together_share_one_computation():
    calls = []

    def job(data, loader, progress):
        calls.append(data)
        time.sleep(0.05)
        return data.classes

    def view(classes):
        return work.shared(job, Dataset.described(10, 1, classes), TfData(), progress=lambda done: None)

    with ThreadPoolExecutor(8) as viewers:
        assert list(viewers.map(view, [2, 3] * 4)) == [2, 3] * 4
    assert len(calls) == 2


def test_a_small_job_does_not_wait_for_large_ones_and_a_third_large_one_does():
    large, small = Dataset.described(work.LARGE + 1, 1, 1), Dataset.described(10, 1, 1)
    waiting = threading.Event()

    def ask(data):
        return work.shared(
            lambda data, loader, progress: data.records, data, TfData(), progress=lambda _: waiting.set()
        )

    with ThreadPoolExecutor(2) as viewers:
        with work.turn(large, TfData()), work.turn(large, TfData()):
            assert viewers.submit(ask, small).result(timeout=10) == 10
            third = viewers.submit(ask, large)
            assert waiting.wait(timeout=10)
            assert not third.done()
        assert third.result(timeout=10) == large.records
