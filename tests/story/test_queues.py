import ast
import csv
import io
import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings

from pipeline_sim.core.errors import InputError
from pipeline_sim.engine import simulate
from pipeline_sim.formats import samples
from pipeline_sim.formats.opening import open_uploads
from pipeline_sim.libraries.queues.engine.events import Enqueued, Read
from pipeline_sim.libraries.queues.narration.remarks import idle_settings
from pipeline_sim.libraries.queues.presets import MISTAKES, SETTINGS
from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.scenario.file import from_json
from pipeline_sim.stage.records import own_settings, sample_records
from pipeline_sim.stage.staging import stage
from pipeline_sim.stage.trace_csv import trace_csv
from pipeline_sim.web import offline
from pipeline_sim.web.stage import VIEW, staged
from tests.scenarios import any_scenario
from tests.story.runs import final_places, fixed, preset_of
from tests.support import recorded


def preset(name="cifar", **changes):
    return preset_of("queues", name, **changes)


@given(any_scenario())
def test_the_moves_add_up_to_the_engines_result(scenario):
    run, trace = stage(scenario), simulate(scenario)
    places = {place: tuple(run["tokens"][token][1] for token in tokens) for place, tokens in final_places(run).items()}
    for number, batch in enumerate(trace.batches):
        assert places[f"fetch:{number * scenario.fetches + (scenario.fetch == 'extra')}"] == batch.records
    assert places.get("examples", ()) == trace.left_over
    assert all(step["say"].endswith(".") for step in run["steps"])
    assert {number for kind, number, *_ in run["tokens"] if kind == "record"} <= run["records"].keys()
    compile(run["code"]["download"], "pipeline.py", "exec")


def test_both_settings_matter_on_the_first_screen():
    run = stage(preset())
    before_first_batch = " ".join(step["say"] for step in run["steps"][: run["stops"][0]])
    assert "is full (capacity 8)" in before_first_batch
    assert "below min_after_dequeue (4)" in before_first_batch
    assert (run["remarks"], run["exact"]) == ([], True)


def test_filling_the_filename_queue_is_one_step():
    filling = [step for step in stage(preset("classic_1"))["steps"] if step["say"].startswith("The producer shuffles")]
    assert [len(step["moves"]) for step in filling] == [32]


def test_the_classic_presets_read_the_two_sample_files():
    dataset = sample_records(preset("classic_1"))
    lines = [(f"{file.name}:{line.position}", line.raw) for file in samples.text_files() for line in file.examples]
    assert [(dataset.key(number), dataset.example(number).raw) for number in range(12)] == lines


def test_the_classic_presets_are_the_recorded_cases():
    cases = [case for case in recorded("tf_queues") if case["name"].startswith("classic")]
    names = [name for name in SETTINGS.presets if name.startswith("classic")]
    for name, case in zip(names, cases, strict=True):
        assert simulate(preset(name)).batches == simulate(from_json(case["scenario"])).batches


@settings(max_examples=400)
@given(any_scenario())
def test_every_remark_holds_when_it_is_tried(scenario):
    trace = simulate(scenario)
    remarks = list(idle_settings(trace))
    for changes in (changes for remark in remarks for changes in remark.harmless):
        assert [b.records for b in simulate(replace(scenario, **changes)).batches] == [b.records for b in trace.batches]
    assert all(remark.harmless for remark in remarks)
    if remarks and not scenario.shuffles_records and remarks[0].setting == "capacity" and scenario.fetches == 1:
        offered = [e.items[0].number for e in trace.events if isinstance(e, Enqueued) and e.queue == "examples"]
        read = [event.record.number for event in trace.events if isinstance(event, Read)] or offered
        delivered = [record for batch in trace.batches for record in batch.records]
        assert delivered == read[: len(delivered)]


@pytest.mark.parametrize(
    ("changes", "name"), [({"batch_size": 2}, "min_after_dequeue"), ({"schedule": "eager"}, "capacity")]
)
def test_an_idle_setting_is_pointed_out(changes, name):
    assert list(stage(preset(**changes))["idle"]) == [name]


@pytest.mark.parametrize("changes", [{"num_threads": 2}, {"batching": "batch_join", "num_readers": 2}])
def test_racing_threads_are_not_said_to_keep_the_order(changes):
    assert stage(preset(**{"batching": "batch", "schedule": "random"} | changes))["remarks"] == []


def test_a_capacity_that_is_never_reached_is_only_said_to_be_large_enough():
    assert stage(preset(capacity=200))["idle"]["capacity"].startswith("A larger capacity")


def test_each_step_of_the_scheduler_knows_the_choices_that_lead_to_it():
    choices = "p,1,1,2,2,1,t,p,1,1,1,1,1,1,1,2,2,t,t,t,t"
    run = stage(preset("scheduler", choices=choices))
    for step, count in enumerate(run["choices"]["made_by"]):
        shorter = stage(preset("scheduler", choices=",".join(choices.split(",")[:count])))
        assert len(shorter["steps"]) > step
        assert shorter["choices"]["can_move"][count] == run["choices"]["can_move"][count]
    assert run["choices"]["made_by"][0] == 0


@pytest.mark.parametrize("name", MISTAKES)
def test_each_mistake_is_found_and_its_fix_works(name):
    mended = fixed(preset(name))
    assert stage(mended)["trouble"] is None
    assert simulate(mended).batches


@pytest.mark.parametrize(
    ("changes", "named", "rival"),
    [
        ({"num_epochs": 1, "empty_file_list": True, "shuffle": False}, "matching_filenames", "limit_epochs/epochs"),
        ({"num_epochs": 1, "empty_file_list": True, "shuffle": True}, "limit_epochs/epochs", "matching_filenames"),
        ({"num_epochs": 1}, "limit_epochs/epochs", None),
        ({"num_epochs": None, "empty_file_list": True}, "matching_filenames", None),
    ],
)
def test_where_two_variables_are_uninitialized_the_page_says_that_either_may_be_named(changes, named, rival):
    trouble = stage(QueueScenario(local_variables_initializer=False, **changes))["trouble"]
    seen = trouble["faults"][0]["seen"]
    assert trouble["console"][-1].endswith(named)
    assert seen.endswith(f"{rival}." if rival else "was never run.")


def test_a_run_too_long_to_draw_is_refused():
    with pytest.raises(InputError, match="draws at most 6,000"):
        stage(preset(num_epochs=None, max_batches=5000))


def test_the_default_run_exports_under_300_kb():
    assert len(offline.page(VIEW, staged(preset()), "run").encode()) < 300_000


def test_a_users_text_stays_text():
    lines = ["=1+1", "</script><b>", '"""); import os  #\\']
    files = open_uploads([("=a'b\".txt", "\n".join(lines).encode())]).files
    run = stage(QueueScenario(**own_settings(files, QueueScenario), data="own", num_epochs=1), files)
    cells = [cell for row in csv.reader(io.StringIO(trace_csv(run).decode("utf-8-sig"))) for cell in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith("=") for cell in cells)
    assert offline.page(VIEW, run, "run").count("</script>") == 1
    listing = run["code"]["download"].split("FILES = ")[1].split("paths =")[0]
    assert list(ast.literal_eval(listing).values()) == [[line.encode() for line in lines]]


def test_a_large_upload_sends_only_what_comes_into_view():
    files = open_uploads([("big.bin", bytes(3073) * 10_000)]).files
    run = stage(QueueScenario(**own_settings(files, QueueScenario), data="own", batch_size=4), files)
    assert len(json.dumps(run)) < 150_000
    assert "cut short" in run["code"]["download"]


@pytest.mark.parametrize("changes", [{}, {"num_threads": 3, "files": (1, 2), "capacity": 1}, {"files": (1, None)}])
def test_a_threads_badge_says_that_it_waits_only_while_it_cannot_move(changes):
    chance = random.Random(1)
    for _ in range(8):
        made = []
        while True:
            run = stage(preset("scheduler", choices=",".join(made), **changes))
            facts = {name: value for step in run["steps"] for name, value in step["facts"].items()}
            can_move = run["choices"]["can_move"][len(made)]
            for name, _, actor in run["choices"]["threads"]:
                tone, words = facts.get(f"state:{actor}", ("", ""))
                assert not (tone == "wait" and name in can_move), (made, name, words)
            if not can_move:
                break
            made.append(chance.choice(can_move))
