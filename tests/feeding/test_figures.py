import re
from dataclasses import replace

import pytest

from pipeline_sim.core.errors import InputError
from pipeline_sim.feeding import Bottleneck, Setup, Way, compare, measure, try_margins
from tests.support import ROOT

UNEVEN = Setup(read_ms=0.5, preprocess_ms=2, stall_percent=0.2, margin=0)


@pytest.mark.parametrize(
    ("setup", "way", "bottleneck", "cure"),
    [
        (Setup(), Way.ONE_READER, Bottleneck.TRAINER, {"train_ms": 25}),
        (Setup(), Way.PRELOADED, Bottleneck.PRELOADING, {"preprocess_ms": 1}),
        (Setup(), Way.FEED_DICT, Bottleneck.TAKING_TURNS, {"preprocess_ms": 1}),
        (Setup(), Way.SMALL_FILES, Bottleneck.OPENING, {"open_ms": 1}),
        (Setup(read_ms=5), Way.ONE_READER, Bottleneck.READER, {"read_ms": 3}),
        (Setup(preprocess_ms=20), Way.ONE_READER, Bottleneck.THREADS, {"num_threads": 8}),
        (Setup(read_ms=20), Way.MANY_READERS, Bottleneck.THREADS, {"num_threads": 8}),
        (Setup(min_after_dequeue=3000), Way.ONE_READER, Bottleneck.FILLING, {"min_after_dequeue": 100}),
        (Setup(capacity=101), Way.ONE_READER, Bottleneck.CAPACITY, {"capacity": None}),
        (UNEVEN, Way.ONE_READER, Bottleneck.CAPACITY, {"margin": 30}),
        (replace(UNEVEN, margin=300, stall_ms=600, seed=5), Way.ONE_READER, Bottleneck.UNEVEN, {"stall_percent": 0}),
        (Setup(min_after_dequeue=4000, read_ms=5), Way.ONE_READER, Bottleneck.READER, {"read_ms": 3}),
        (Setup(min_after_dequeue=2000), Way.SMALL_FILES, Bottleneck.OPENING, {"open_ms": 1}),
        (Setup(min_after_dequeue=2000, preprocess_ms=20), Way.ONE_READER, Bottleneck.THREADS, {"num_threads": 8}),
        (Setup(read_ms=5), Way.TF_DATA, Bottleneck.READER, {"read_ms": 3}),
        (Setup(preprocess_ms=20), Way.TF_DATA, Bottleneck.THREADS, {"num_parallel_calls": 8}),
        (Setup(min_after_dequeue=3000), Way.TF_DATA, Bottleneck.FILLING, {"min_after_dequeue": 100}),
        (UNEVEN, Way.TF_DATA, Bottleneck.CAPACITY, {"prefetch": 30}),
        (Setup(read_ms=20), Way.DATA_LOADER, Bottleneck.THREADS, {"num_workers": 8}),
        (Setup(num_workers=0), Way.DATA_LOADER, Bottleneck.TAKING_TURNS, {"num_workers": 1}),
        (UNEVEN, Way.DATA_LOADER, Bottleneck.CAPACITY, {"prefetch_factor": 10}),
        (Setup(records=80, num_epochs=50), Way.DATA_LOADER, Bottleneck.NEW_EPOCHS, {"records": 4000, "num_epochs": 1}),
    ],
)
def test_easing_the_named_bottleneck_shortens_the_run(setup, way, bottleneck, cure):
    figures = measure(setup, way)
    assert figures.bottleneck is bottleneck
    assert measure(replace(setup, **cure), way).total_ms < 0.95 * figures.total_ms


@pytest.mark.parametrize("way", [Way.ONE_READER, Way.TF_DATA])
def test_a_long_start_does_not_hide_a_slow_reader(way):
    figures = measure(Setup(min_after_dequeue=2000, read_ms=5), way)
    assert figures.bottleneck is Bottleneck.READER
    assert 199 < figures.examples_per_second <= 1000 / 5
    assert round(measure(Setup(min_after_dequeue=2000), way).examples_per_second) == round(1000 * 16 / 30)


def test_more_workers_are_not_advised_when_each_batch_has_its_own():
    few, many = (measure(Setup(records=32, num_epochs=1, read_ms=50, num_workers=n), Way.DATA_LOADER) for n in (2, 8))
    assert few.total_ms == many.total_ms
    assert few.bottleneck is Bottleneck.FILLING


def test_more_threads_do_not_help_a_busy_reader():
    few, many = (measure(Setup(read_ms=5, num_threads=threads), Way.ONE_READER) for threads in (4, 16))
    assert many.total_ms == few.total_ms


def test_a_bigger_queue_trades_memory_for_idle_time():
    trials = try_margins(UNEVEN)
    idle, memory = [trial.idle_share for trial in trials], [trial.memory_bytes for trial in trials]
    assert idle == sorted(idle, reverse=True)
    assert idle[-1] < idle[0] / 5
    assert memory == sorted(set(memory))
    assert all(trial.capacity == 100 + (4 + trial.margin) * 16 for trial in trials[1:])


@pytest.mark.parametrize("changes", [{}, {"margin": 7}, {"capacity": 150}])
def test_the_trials_include_the_queue_as_it_is_set_up(changes):
    setup = replace(UNEVEN, **changes)
    figures = measure(setup, Way.ONE_READER)
    [trial] = [trial for trial in try_margins(setup) if trial.capacity == setup.queue_capacity]
    assert (trial.idle_share, trial.memory_bytes) == (figures.idle_share, figures.memory_bytes)


def test_the_seed_fixes_an_uneven_run_and_leaves_a_steady_one_alone():
    assert compare(UNEVEN) == compare(UNEVEN) != compare(replace(UNEVEN, seed=2))
    assert compare(Setup(seed=1)) == compare(Setup(seed=2))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"train_ms": 0}, "train_ms can't be 0"),
        ({"read_ms": float("nan")}, "read_ms can't be nan"),
        ({"num_threads": 17}, "num_threads can't be 17: it must be a whole number from 1 to 16"),
        ({"batch_size": 2.5}, "batch_size can't be 2.5"),
        ({"records": "many"}, "records can't be 'many'"),
        ({"records": 50_000, "num_epochs": 1000}, "50,000,000, and the limit is 50,000"),
        ({"capacity": 100}, "capacity 100 must be bigger than min_after_dequeue 100"),
    ],
)
def test_a_bad_setup_is_refused_with_its_cause(values, message):
    with pytest.raises(InputError, match=message):
        Setup(**values)


def test_the_example_in_the_manual_holds():
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/feeding.md").read_text("utf-8"), re.DOTALL)
    exec(example, {})  # it carries its own asserts
