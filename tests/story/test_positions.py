"""How early and how late a record can come."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.libraries.tf_data.ops import chain
from pipeline_sim.stage.positions import positions
from pipeline_sim.stage.records import sample_records
from tests.scenarios import scenarios
from tests.story.runs import preset_of
from tests.story.test_libraries import MODERN, staged


@settings(max_examples=150)
@given(scenarios() | scenarios(faults=True) | MODERN, st.integers(1, 10**6))
def test_no_seed_brings_a_record_sooner_or_later_than_is_said_to_be_possible(scenario, seed):
    staged(scenario)
    library, records = LIBRARIES[scenario.library], sample_records(scenario)
    landed = set()
    for other in range(seed, seed + 4):
        batches = list(enumerate(library.batches(scenario, records, other), 1))
        landed |= {record: number for number, batch in reversed(batches) for record in batch}.items()
    for record, number in landed:
        earliest, latest = (bound(scenario, records, record)[0] for bound in (library.earliest, library.latest))
        assert earliest is not None
        assert earliest <= number <= (math.inf if latest is None else latest)


@pytest.mark.parametrize(
    ("scenario", "earliest"),
    [
        (preset_of("tf.data", "hundred"), 10),
        (preset_of("tf.data", "hundred", ops=chain("files().shuffle(50).batch(10)")), 6),
        (preset_of("queues", "cifar", files=(100,), num_epochs=1, capacity=30, batch_size=10), 8),
        (preset_of("torch", "no_workers", files=(100,), batch_size=10), 1),
    ],
)
def test_the_last_of_100_records_comes_as_early_as_is_said_to_be_possible(scenario, earliest):
    found = positions(scenario, sample_records(scenario), [99], steps=1000)
    landed = found["records"][99]
    assert min(landed["counts"]) == landed["earliest"] == earliest
    assert sum(landed["counts"].values()) == found["seeds"] == 200


@pytest.mark.parametrize(
    "scenario",
    [
        preset_of("tf.data", "in_memory"),
        preset_of("tf.data", "cifar", files=(3,) * 4, ops=chain("list_files().interleave(2).batch(2)")),
        preset_of("tf.data", "in_memory", ops=chain("files().shuffle(9).shard(2,1).batch(4,true)")),
        preset_of("tf.data", "in_memory", ops=chain("files().shuffle(5).skip(3).repeat(1).batch(2).prefetch(1)")),
        preset_of("queues", "last_batch", shuffle=True, batch_size=2),
        preset_of("queues", "by_class", files=(3, 3, 3), batch_size=3),
        preset_of("torch", "ranks"),
    ],
)
def test_a_record_comes_as_late_as_is_said_to_be_possible(scenario):
    landed = positions(scenario, sample_records(scenario), [7], steps=2000)["records"][7]
    assert max(landed["counts"]) == landed["latest"]
    assert f"after batch {landed['latest']}." in landed["reasons"][1]
