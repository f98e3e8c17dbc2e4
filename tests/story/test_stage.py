import ast
import csv
import io
import json
from collections import defaultdict
from dataclasses import replace

import pytest
from hypothesis import given

from pipeline_sim.engine import simulate
from pipeline_sim.errors import InputError
from pipeline_sim.formats import samples
from pipeline_sim.formats.opening import open_uploads
from pipeline_sim.scenario.queues import QueueScenario
from pipeline_sim.scenario.queues_file import from_json
from pipeline_sim.story.queues.presets import SETTINGS
from pipeline_sim.story.queues.symptoms import SYMPTOMS, recognise
from pipeline_sim.story.records import own_settings, sample_records
from pipeline_sim.story.stage import scenario_of, stage
from pipeline_sim.story.trace_csv import trace_csv
from pipeline_sim.ui import offline
from pipeline_sim.ui.pipeline.player import VIEW, staged
from tests.scenarios import any_scenario
from tests.support import recorded

MISTAKES = [name for name, title in SETTINGS["preset"].options.items() if str(title).startswith("Mistake")]


def preset(name="cifar", **changes):
    return scenario_of(SETTINGS.defaults(name) | changes)


def final_places(run):
    places, where = defaultdict(list), {}
    for step in run["steps"]:
        for token, place, index in step["moves"]:
            if token in where:
                places[where[token]].remove(token)
            where[token] = place
            places[place].insert(len(places[place]) if index < 0 else index, token)
    return {place: tuple(run["tokens"][token][1] for token in tokens) for place, tokens in places.items()}


@given(any_scenario())
def test_the_moves_add_up_to_the_engines_result(scenario):
    run, trace = stage(scenario), simulate(scenario)
    places = final_places(run)
    for number, batch in enumerate(trace.batches):
        assert places[f"fetch:{number * scenario.fetches + (scenario.fetch == 'extra')}"] == batch.records
    assert places.get("examples", ()) == trace.left_over
    assert all(step["say"].endswith(".") for step in run["steps"])
    assert {number for kind, number, _ in run["tokens"] if kind == "record"} <= run["records"].keys()
    compile(run["program"]["text"], "pipeline.py", "exec")


def test_both_settings_matter_on_the_first_screen():
    run = stage(preset())
    before_first_batch = " ".join(step["say"] for step in run["steps"][: run["deliveries"][0]])
    assert "is full (capacity 8)" in before_first_batch
    assert "below min_after_dequeue (4)" in before_first_batch
    assert (run["remarks"], run["order"]["exact"]) == ([], True)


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


@given(any_scenario())
def test_a_setting_said_to_have_no_effect_has_none(scenario):
    changes = {"min_after_dequeue": 0, "capacity": scenario.capacity + 5, "allow_smaller_final_batch": False}
    for remark in stage(scenario)["remarks"]:
        name = remark.split(" has no effect")[0]
        if name in changes:
            changed = replace(scenario, **{name: changes[name]})
            assert [b.records for b in simulate(changed).batches] == [b.records for b in simulate(scenario).batches]


@pytest.mark.parametrize(
    ("changes", "name"), [({"batch_size": 2}, "min_after_dequeue"), ({"schedule": "eager"}, "capacity")]
)
def test_an_idle_setting_is_pointed_out(changes, name):
    assert [remark.split()[0] for remark in stage(preset(**changes))["remarks"]] == [name]


@pytest.mark.parametrize("name", MISTAKES)
def test_each_mistake_is_found_and_its_fix_works(name):
    findings = stage(preset(name))["trouble"]["findings"]
    mended = preset(name, **findings[0]["fix"])
    assert stage(mended)["trouble"] is None
    assert simulate(mended).batches


@pytest.mark.parametrize("name", [name for name in MISTAKES if name not in ("two_fetches", "extra_fetch", "no_join")])
def test_a_mistakes_own_output_leads_back_to_it(name):
    said = "\n".join(stage(preset(name))["trouble"]["console"]) or "it hangs"
    symptom, named = recognise(said)
    assert {"preset": name} in [cause.query for cause in named or SYMPTOMS[symptom].causes]


@pytest.mark.parametrize(
    ("text", "symptom"),
    [
        ("my labels are wrong", "labels"),
        ("My picture is a grey grid", "picture"),
        ("程序卡住了", "hang"),
        ("Input to reshape is a tensor with 3073 values", "other"),
        ("not supported when eager execution is enabled", "other"),
        ("hello", None),
    ],
)
def test_symptoms_in_plain_words(text, symptom):
    assert recognise(text)[0] == symptom


def test_a_missing_variable_is_not_taken_for_a_missing_file():
    _, named = recognise("NotFoundError:\nContainer localhost does not exist. (input_producer/limit_epochs/epochs)")
    assert [cause.query for cause in named] == [{"preset": "no_initializer"}]


def test_every_cause_links_to_a_run():
    for cause in (cause for symptom in SYMPTOMS.values() for cause in symptom.causes if cause.page == "pipeline"):
        values, problems = SETTINGS.read(cause.query)
        assert not problems
        assert len(stage(scenario_of(values))["steps"]) > 2


def test_a_run_too_long_to_draw_is_refused():
    with pytest.raises(InputError, match="draws at most 6,000"):
        stage(preset(num_epochs=None, max_batches=5000))


def test_the_default_run_exports_under_300_kb():
    assert len(offline.page(VIEW, staged(preset()), "run").encode()) < 300_000


def test_a_users_text_stays_text():
    lines = ["=1+1", "</script><b>", '"""); import os  #\\']
    files = open_uploads([("=a'b\".txt", "\n".join(lines).encode())]).files
    run = staged(QueueScenario(**own_settings(files), data="own", num_epochs=1), files)
    cells = [cell for row in csv.reader(io.StringIO(trace_csv(run).decode("utf-8-sig"))) for cell in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith("=") for cell in cells)
    assert offline.page(VIEW, run, "run").count("</script>") == 1
    listing = run["program"]["text"].split("FILES = ")[1].split("os.chdir")[0]
    assert list(ast.literal_eval(listing).values()) == [[line.encode() for line in lines]]


def test_a_large_upload_sends_only_what_comes_into_view():
    files = open_uploads([("big.bin", bytes(3073) * 10_000)]).files
    run = stage(QueueScenario(**own_settings(files), data="own", batch_size=4), files)
    assert len(json.dumps(run)) < 150_000
    assert "cut short" in run["program"]["text"]
