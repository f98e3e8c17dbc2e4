"""No small link asks for large work, and `run` holds no more than it prints."""

import json
import tracemalloc
from urllib.parse import parse_qsl

import pytest
from hypothesis import given

from pipeline_sim.core.errors import InputError
from pipeline_sim.libraries.queues.causes import console
from pipeline_sim.libraries.queues.engine.simulation import simulate_queues
from pipeline_sim.libraries.registry import library_in
from pipeline_sim.stage.records import sample_records
from pipeline_sim.stage.staging import stage
from tests.scenarios import scenarios

CACHED = "library=tf.data&files=900&ops=from_tensor_slices().batch(900).cache().repeat(30)"


def staged(link):
    query = dict(parse_qsl(link))
    values, problems = library_in(query).settings.read(query)
    assert not problems
    return stage(library_in(query).scenario(values))


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("files=2000000&producer=slice_input_producer&max_batches=5", "lists all 2,000,000 rows"),
        ("files=100000,100001&producer=range_input_producer&max_batches=1", "lists all 200,001 rows"),
        (CACHED, "replays more than the limit of 12,000"),
        (f"{CACHED}.batch(30).cache().repeat(30).batch(30).cache().repeat(30)", "replays more"),
        ("library=torch&files=2000000&sampler=subset&indices=1,2", "The limit is 3,000"),
    ],
)
def test_work_that_a_run_does_unseen_counts_too(link, message):
    with pytest.raises(InputError, match=message):
        staged(link)


def test_lost_records_are_counted_and_not_listed():
    tracemalloc.start()
    run = staged("library=tf.data&files=2000000&epochs=20&ops=from_tensor_slices().skip(2).take(3)")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (run["rounds"][19]["lost"], run["rounds"][19]["lost_count"]) == ([0, 1, *range(5, 33)], 1_999_997)
    assert peak < 20e6


@given(scenarios())
def test_a_run_without_events_ends_and_delivers_the_same(scenario):
    whole, lean = simulate_queues(scenario), simulate_queues(scenario, events=False)
    assert vars(whole) | {"events": [], "failure": None} == vars(lean) | {"events": [], "failure": None}
    assert console(whole, sample_records(scenario)) == console(lean, sample_records(scenario))
    assert type(whole.failure) is type(lean.failure)
    assert len(lean.events) <= 3 * scenario.threads + 12


@pytest.mark.parametrize("library", [{}, {"library": "torch", "world_size": 2, "epochs": 2}])
def test_json_in_pieces_is_spelled_as_json_in_one(cli, tmp_path, library):
    (tmp_path / "a.json").write_text(json.dumps({"version": 1, "files": [3, 2], **library}))
    printed = cli("run", tmp_path / "a.json", "--json").out
    assert printed == json.dumps(json.loads(printed)) + "\n"
