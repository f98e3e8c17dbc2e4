"""What the stage owes every library."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import speaking
from pipeline_sim.engine import simulate
from pipeline_sim.formats.opening import open_uploads
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.libraries.tf_data.branching import rebranched
from pipeline_sim.libraries.tf_data.ops import chain
from pipeline_sim.scenario.file import from_json, to_json
from pipeline_sim.stage.records import own_settings
from pipeline_sim.stage.staging import stage
from pipeline_sim.stage.trace_csv import trace_csv
from tests.chains import chains
from tests.setups import setups
from tests.story.runs import after, preset_of, replay

PRESETS = [(library, name) for library in LIBRARIES for name in LIBRARIES[library].settings.presets]
MODERN = chains() | chains(keras=True) | setups()


def staged(scenario):
    try:
        return stage(scenario)
    except InputError:
        assume(False)


def records_in(run, tokens):
    return [run["tokens"][(run["tokens"][token][3] or [token])[0]][1] for token in tokens]


def trays(parts):
    for part in parts:
        if part["type"] == "crew":
            yield from (tray for _, own in part["members"] for tray in trays(own))
        elif part["type"] == "tray":
            yield part


@settings(max_examples=300)
@given(MODERN)
def test_the_stage_delivers_what_the_engine_does_and_has_a_slot_for_everything(scenario):
    run, trace = staged(scenario), simulate(scenario)
    drawn = {tray["place"]: tray for station in run["stations"] for tray in trays(station["parts"])}
    rows = {row["place"] for station in run["stations"] for part in station["parts"] for row in part.get("rows", ())}
    for places in replay(run):
        assert {place for place, held in places.items() if held} <= drawn.keys() | rows
        assert all(len(places[place]) <= tray["size"] for place, tray in drawn.items() if tray["order"] != "fifo")
    shown = [[records_in(run, each["tokens"]) for each in one["deliveries"]] for one in run["rounds"]]
    if scenario.library == "torch" and (stop := scenario.interruption):
        shown, never_stopped = shown[: -scenario.world_size], shown[-scenario.world_size :]
        assert never_stopped == [epochs[stop.epoch] for epochs in simulate(replace(scenario, stop_after=None)).ranks]
    if scenario.library == "tf.data":
        assert shown == [[np.ravel(element).tolist() for element in loop.numbers] for loop in trace.loops]
    elif not trace.stuck:
        loops = [loop for together in zip(*trace.loops, strict=True) for loop in together]
        assert shown == [[[sample.number for sample in task.samples] for task in loop.tasks] for loop in loops]
    assert sorted(record for place in rows for record in records_in(run, places[place])) == sorted(
        record for one in shown for batch in one for record in batch
    )
    assert all(step["say"].endswith(".") for step in run["steps"])
    assert {step["line"] for step in run["steps"]} <= {"", *run["code"]["lines"]}
    assert trace_csv(run).count(b"\r\n") == len(run["steps"]) + 1
    json.dumps(run)


@given(MODERN)
def test_a_fix_that_is_offered_removes_its_finding(scenario):
    for fault in (staged(scenario)["trouble"] or {}).get("faults", ()):
        for fix in (fix for fix in fault["fixes"] if fix["changes"]):
            assert fault not in (staged(after(scenario, fix))["trouble"] or {}).get("faults", ())


@given(MODERN)
def test_a_scenario_survives_its_link_and_its_file(scenario):
    library = LIBRARIES[scenario.library]
    values, problems = library.settings.read(library.settings.write(vars(scenario)))
    assert (library.scenario(values), problems) == (scenario, [])
    saved = to_json(scenario)
    assert to_json(from_json(json.loads(json.dumps(saved)))) == saved


@pytest.mark.parametrize(("library", "name"), PRESETS)
def test_play_reaches_the_first_batch_in_ten_seconds_and_every_sentence_has_its_chinese(library, name):
    with speaking("zh"):
        run = stage(preset_of(library, name))
    assert 0.75 * sum(step["beats"] for step in run["steps"][1 : [*run["stops"], 0][0]]) < 10
    assert not any(step["say"].isascii() for step in run["steps"])


@pytest.mark.parametrize("library", ["tf.data", "torch"])
def test_own_files_travel(library):
    files = open_uploads([("it's.txt", "一\n</script>\nthree\n".encode())]).files
    run = stage(preset_of(library, "cifar", data="own", **own_settings(files, LIBRARIES[library].kind)), files)
    assert [record["text"] for record in run["records"].values()] == ["一", "</script>", "three"]
    compile(run["code"]["download"], "pipeline.py", "exec")


def test_an_endless_chain_is_bounded_and_says_so():
    run = stage(preset_of("tf.data", "endless"))
    assert len(run["stops"]) == 8
    assert "never ends" in run["remarks"][0]


def test_the_pull_goes_back_op_by_op():
    said = [step["say"] for step in stage(preset_of("tf.data", "in_memory"))["steps"][1:4]]
    assert [sentence.split("asks ")[1].split()[0].rstrip(".") for sentence in said] == [
        "batch",
        "shuffle",
        "from_tensor_slices",
    ]


def test_a_slow_worker_holds_the_others_up_without_changing_the_order():
    slow = preset_of("torch", "slow_worker")
    even = replace(slow, slow_worker=None)
    held_up = [any("waits for worker 0" in step["say"] for step in stage(each)["steps"]) for each in (slow, even)]
    assert held_up == [True, False]
    assert simulate(slow).ranks == simulate(even).ranks


def test_a_hang_shows_who_waits_for_whom():
    facts = stage(preset_of("torch", "uneven"))["steps"][-1]["facts"]
    assert [facts[f"state:rank:{rank}"][1] for rank in (0, 1)] == ["waits for rank 1", "waits for rank 0"]


def test_a_few_records_taken_from_millions_make_a_small_payload():
    run = stage(preset_of("tf.data", "cifar", files=(2_000_000,), ops=chain("files().take(5)")))
    assert run["rounds"][0]["lost_count"] == 1_999_995
    assert len(json.dumps(run)) < 150_000


def tf_data(ops, **values):
    chains = {name: chain(values.pop(name)) for name in ("train", "validation") if name in values}
    return preset_of("tf.data", "in_memory", ops=chain(f"from_tensor_slices().{ops}".rstrip(".")), **chains, **values)


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        (tf_data("shuffle(12,1).repeat().batch(5)", steps_per_epoch=2, epochs=3), "No record comes twice"),
        (tf_data("shuffle(12,1).batch(5,true).repeat(2)"), "drop_remainder leaves out"),
        (preset_of("tf.data", "cached", files=(2,)), "that is chance"),
        (preset_of("torch", "ranks", files=(4,)), "that is chance"),
        (preset_of("queues", "cifar"), "4 records left over"),
    ],
)
def test_a_sound_pipeline_is_not_blamed(scenario, words):
    run = stage(scenario)
    assert words in run["verdict"]
    assert run["trouble"] is None or scenario.library == "queues"


@pytest.mark.parametrize(
    ("scenario", "action"),
    [
        (tf_data("", train="skip(4).shuffle(8,1).batch(4)", validation="take(6).batch(3)"), "Take as many"),
        (tf_data("shuffle(12,1).batch(3)", train="skip(1)", validation="take(1)"), "Split one fixed order"),
        (tf_data("shuffle(12,1)", train="cache().batch(3)"), "Shuffle again after cache"),
        (tf_data("shuffle(12,1).batch(4).cache().shuffle(3,1)"), "Cache before shuffle"),
        (tf_data("shuffle(1,1).batch(3)"), "Make the buffer"),
        (preset_of("torch", "ranks", shuffle=False), "Set shuffle=True"),
        (preset_of("torch", "cifar", crop="numpy", num_workers=1), "Draw from torch"),
        (preset_of("torch", "reseeded", persistent_workers=True, epochs=3), "Set the seed once"),
    ],
)
def test_a_mistake_is_mended_in_other_forms_than_its_presets(scenario, action):
    assert stage(scenario)["trouble"]["faults"][0]["fixes"][0]["action"].startswith(action)


@pytest.mark.parametrize("name", ["cifar", "in_memory", "cached", "pairs"])
@pytest.mark.parametrize("kind", ["split", "workers"])
def test_branching_a_sound_chain_keeps_it_sound(name, kind):
    scenario = preset_of("tf.data", name, epochs=1)
    branched = replace(scenario, **rebranched(vars(scenario), kind))
    assert len(branched.branches) == 2
    assert stage(branched)["verdict"].startswith("Every record")
    assert replace(branched, **rebranched(vars(branched), "one")).ops[1:] == scenario.ops[1:]


def test_only_workers_that_read_the_same_record_are_said_to():
    said = [stage(preset_of("torch", name))["steps"][2]["say"] for name in ("unsplit", "iterable")]
    assert ["very same" in sentence for sentence in said] == [True, False]


def test_the_largest_buffer_after_batch_still_gets_its_action():
    scenario = preset_of("tf.data", "batch_first")
    largest = replace(scenario, ops=chain(f"from_tensor_slices().batch(3).shuffle({2**63 - 1},seed=1)"))
    assert [each["mistake"] for each in stage(largest)["trouble"]["faults"]] == ["batch_before_shuffle"]
