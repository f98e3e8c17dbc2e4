import doctest
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline_sim import shuffle
from pipeline_sim.core.errors import InputError
from pipeline_sim.libraries.hugging_face import HuggingFace
from pipeline_sim.libraries.queues.loader import Queue
from pipeline_sim.libraries.registry import LOADERS
from pipeline_sim.libraries.tf_data.ops import chain
from pipeline_sim.libraries.torch.loader import Torch
from pipeline_sim.libraries.webdataset import WebDataset
from pipeline_sim.shuffle import Dataset, TfData, advise
from pipeline_sim.shuffle.advisor import ROUND_SIZES
from pipeline_sim.shuffle.measures import measure
from pipeline_sim.shuffle.settings import SETTINGS, loader_of
from pipeline_sim.shuffle.sweeps import sweep, with_seeds
from pipeline_sim.ui.shuffle import sources
from pipeline_sim.ui.shuffle.advising import offers
from pipeline_sim.ui.shuffle.verdicts import verdict
from pipeline_sim.web.shuffle.lab import Entry, summarise

BY_FILE = Dataset.described(5000, 10, 10, "per_file", record_bytes=1000)
ONE_FILE = Dataset.described(5000, 1, 10, "sorted", record_bytes=1000)
MB = 10**6


@pytest.mark.parametrize("kind", [Queue, TfData, HuggingFace, WebDataset])
def test_enough_is_the_smallest_round_buffer_that_mixes_well(kind):
    plan = advise(ONE_FILE, kind(batch_size=50), 100 * MB).enough
    size = getattr(plan.loader, kind.buffer_setting)
    assert measure(ONE_FILE, plan.loader).grade == "well"
    smaller = plan.loader.with_buffer(max(round_size for round_size in ROUND_SIZES if round_size < size))
    assert min(measure(ONE_FILE, loader).mixing for loader in with_seeds(smaller, 20)) < 0.93


@pytest.mark.parametrize("kind", [Queue, TfData])
def test_a_small_budget_gets_ways_out_that_work_within_it(kind):
    advice = advise(BY_FILE, kind(batch_size=50), MB)
    assert advice.enough is None
    assert not advice.largest.mixes_well
    assert advice.unlimited.measures.memory > MB
    for data, plan in (BY_FILE, advice.more_readers), (BY_FILE.shuffled_once(), advice.shuffled_once):
        measures = measure(data, plan.loader)
        assert measures.grade == "well"
        assert measures.memory <= MB


def test_more_readers_are_not_offered_for_one_file():
    advice = advise(ONE_FILE, TfData(batch_size=50), MB)
    assert advice.more_readers is None
    assert advice.shuffled_once.mixes_well


def test_a_budget_below_one_record_gets_no_false_hope():
    advice = advise(BY_FILE, TfData(batch_size=50), 999)
    assert (advice.enough, advice.largest, advice.more_readers, advice.shuffled_once) == (None,) * 4


def test_pytorch_needs_no_buffer():
    assert advise(ONE_FILE, Torch(), MB).enough.loader == Torch()


def test_a_larger_buffer_mixes_better_and_costs_more():
    told = []
    points = sweep(BY_FILE, TfData(batch_size=50), "buffer", seeds=3, progress=told.append)
    assert points[0].by_seed[0].mixing < 0.2 < 0.9 < points[-1].by_seed[0].mixing
    for name in "class_variety", "memory":
        figures = [getattr(point.by_seed[0], name) for point in points]
        assert figures == sorted(set(figures))
    assert len({measures.class_variety for measures in points[3].by_seed}) == 3
    assert told == sorted(told)
    assert told[-1] == 1


def test_capacity_mixes_only_for_a_slow_trainer():
    queue = Queue(min_after_dequeue=100, capacity=200, batch_size=50)
    slow, eager = (sweep(BY_FILE, queue.changed(trainer=pace), "capacity", seeds=1) for pace in ("settled", "eager"))
    assert (slow[0].by_seed[0].grade, slow[-1].by_seed[0].grade) == ("poorly", "well")
    assert len({point.by_seed[0].mixing for point in eager}) == 1


def test_readers_are_swept_up_to_the_number_of_files():
    points = sweep(BY_FILE, Queue(batch_size=50), "readers", seeds=1)
    assert (points[0].value, points[-1].value, points[-1].by_seed[0].grade) == (1, 10, "well")


def test_a_setting_that_the_loader_lacks_is_refused():
    with pytest.raises(InputError, match="no such setting"):
        sweep(BY_FILE, Torch(), "buffer")


def test_the_packages_example():
    assert doctest.testmod(shuffle) == (0, 3)


def test_a_buffer_between_two_round_sizes_is_found():
    data = Dataset.described(10_000, 1, 10)
    plan = advise(data, TfData(batch_size=128), 9500 * data.record_bytes).enough
    assert plan.loader.buffer_size == 9500


def applied(values):
    """Yield each offer, and the card that its button leads to."""
    data, loader = sources.dataset(values), loader_of(values, "a").mended()
    for plan, _, changes in offers(advise(data, loader, round(values["budget_mb"] * MB)), "a"):
        after = SETTINGS.read(SETTINGS.write(values | changes))[0]
        loader = loader_of(after, "a")
        yield plan, Entry("a", loader, summarise(sources.dataset(after), loader, lambda done: None))


@settings(max_examples=6)
@given(st.integers(0, 2**32))
def test_advice_is_true_when_applied(seed):
    chance = random.Random(seed)
    values = SETTINGS.defaults() | {
        "records": chance.randint(2600, 4000),
        "files": chance.choice([5, 7, 12]),
        "classes": chance.choice([1, 2, 5]),
        "rare_percent": chance.choice([0, 0, 3]),
        "arrangement": chance.choice(["mixed", "sorted", "per_file"]),
        "batch_size": chance.choice([1, 16, 100]),
        "seed": seed,
        "budget_mb": chance.choice([0.01, 1, 5, 50]),
        "a": chance.choice(list(LOADERS)),
        "a.reshuffle_each_iteration": False,
        "a.dataset": "iterable",
        "a.world_size": chance.randint(1, 3),
    }
    offered = list(applied(values))
    assert offered
    for plan, entry in offered:
        assert verdict(entry) == "well"
        assert entry.summary.measures.memory == plan.measures.memory
    assert all(plan.measures.memory <= values["budget_mb"] * MB for plan, _ in offered[:-1])


def test_an_offer_holds_on_fresh_seeds():
    data = Dataset.described(50_000, 100, 10)
    advice = advise(data, Queue(batch_size=128, epochs=2).mended(), 100 * MB)
    for on, plan in (data, advice.more_readers), (data.shuffled_once(), advice.shuffled_once):
        fresh = with_seeds(plan.loader.changed(seed=10**6), 20)
        assert sum(measure(on, loader).grade == "well" for loader in fresh) >= 19


def test_no_offer_relies_on_readers_that_race():
    advice = advise(BY_FILE, Queue(batch_size=50, readers=10, shuffle_files=True), MB)
    assert advice.enough is None
    assert advice.more_readers.loader.why_inexact is None
    assert measure(BY_FILE, advice.unlimited.loader.changed(readers=1)).grade == "well"


def test_advice_for_a_chain_keeps_its_batch_size():
    values = SETTINGS.defaults() | {
        "records": 3000,
        "a": "chain",
        "a.ops": chain("files().shuffle(9,seed=1).batch(24)"),
    }
    assert {entry.loader.batch_size for _, entry in applied(values)} == {24}


def test_the_toy_has_a_way_out_within_its_budget():
    plan, entry = next(applied(SETTINGS.defaults("toy")))
    assert (verdict(entry), plan.measures.memory <= 0.1 * MB) == ("well", True)
