"""The catalogue: its examples show what it says, its fixes work and own up to their costs, and it can be searched."""

import random
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import pytest

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.mistakes import MISTAKES, SYMPTOMS, TOPICS, search, with_symptom
from pipeline_sim.core.words import LANGUAGES, speaking
from pipeline_sim.formats import samples
from pipeline_sim.layout.cifar_records import CifarRecords
from pipeline_sim.layout.mistakes import mistakes
from pipeline_sim.libraries.registry import LIBRARIES, library_in
from pipeline_sim.libraries.tf_data.ops import chain
from pipeline_sim.stage.staging import stage
from tests.chains import draw_chain
from tests.setups import draw_setup
from tests.story.runs import after, fixed, preset_of, replay

SLOW = ("filling_buffer", "partial_cache", "with_replacement")  # their runs do what they are set to
EXAMPLES = [
    (name, example)
    for name, mistake in MISTAKES.items()
    for example in mistake.examples
    if example.page == "pipeline" and name not in SLOW
]


def scenario_in(example):
    library = library_in(example.query)
    values, problems = library.settings.read(example.query)
    assert not problems
    return library.scenario(values)


def faults(run):
    return {fault["mistake"]: fault for fault in run["trouble"]["faults"]} if run["trouble"] else {}


def marks(run):
    return {mark for loop in run["rounds"] for batch in loop["deliveries"] for mark in batch["marks"]} - {""}


def delivered(run):
    return sum(len(batch["tokens"]) for loop in run["rounds"] for batch in loop["deliveries"] if not batch["unused"])


def most_lost(run):
    return max((loop["lost_count"] for loop in run["rounds"]), default=0)


def test_names_are_unique_and_every_symptom_has_its_mistakes():
    assert sum(map(len, TOPICS.values())) == len(MISTAKES)
    assert {name for mistake in MISTAKES.values() for name in mistake.symptoms} == set(SYMPTOMS)
    assert with_symptom("picture") == [MISTAKES["not_transposed"]]


@pytest.mark.parametrize(("name", "example"), EXAMPLES, ids=[f"{name}-{each.library}" for name, each in EXAMPLES])
def test_an_example_shows_its_mistake_and_each_fix_removes_it(name, example):
    run = stage(scenario := scenario_in(example))
    assert not marks(run) or marks(run) & set(MISTAKES[name].findings)
    for fix in faults(run)[name]["fixes"]:
        if fix["changes"]:
            assert name not in faults(stage(after(scenario, fix)))


@pytest.mark.parametrize("example", MISTAKES["filling_buffer"].examples, ids=lambda example: example.library)
def test_the_large_buffer_fills_before_the_first_batch(example):
    run = stage(scenario_in(example))
    waiting = islice(replay(run), run["rounds"][0]["deliveries"][0]["step"])
    assert max(len(held) for places in waiting for held in places.values()) >= 60
    assert not faults(run)


def test_the_partly_read_cache_is_never_replayed():
    scenario = scenario_in(*MISTAKES["partial_cache"].examples)
    mended = replace(scenario, ops=chain("files().take(6).cache().batch(3)"))
    assert [any("from memory" in step["say"] for step in stage(each)["steps"]) for each in (scenario, mended)] == [
        False,
        True,
    ]


def test_the_pictures_examples_open_on_their_own_mistakes():
    made = mistakes(CifarRecords(samples.cifar10(), 0))
    grey, shifted = (
        made[int(MISTAKES[name].examples[0].query.get("step", 0))] for name in ("not_transposed", "wrong_record_bytes")
    )
    assert (grey.recipe.shape, grey.recipe.perm, grey.drifts, shifted.drifts) == ((32, 32, 3), (), False, True)


def runs_with_faults():
    presets = [preset_of(name, preset) for name, library in LIBRARIES.items() for preset in library.mistakes]
    for scenario in [*presets, *map(draw_setup, range(120)), *map(draw_chain, range(120))]:
        with suppress(InputError):
            if faults(run := stage(scenario)):
                yield scenario, run


def test_a_fix_loses_no_records_or_says_how_many():
    losing = 0
    for scenario, run in runs_with_faults():
        for fix in (fix for fault in faults(run).values() for fix in fault["fixes"] if fix["changes"]):
            mended = stage(after(scenario, fix))
            if scenario.library == "queues":  # a run that hangs counts nothing as lost, so count what came
                assert delivered(mended) >= delivered(run)
            elif (lost := most_lost(mended)) > most_lost(run):
                assert f" {lost} of the {scenario.total} " in fix["cost"], (scenario, fix)
                losing += 1
    assert losing > 5


@pytest.mark.parametrize(("preset", "lost"), [("uneven", 4), ("short_batches", 6), ("batch_of_one", 1)])
def test_the_fix_that_keeps_the_data_comes_first(preset, lost):
    scenario = preset_of("torch", preset)
    [fault] = faults(stage(scenario)).values()
    first, *_, last = fault["fixes"]
    assert [most_lost(stage(after(scenario, fix))) for fix in (first, last)] == [0, lost]
    assert not faults(stage(fixed(scenario)))


def test_ranks_that_no_split_makes_equal_are_told_to_join_before_they_are_cut():
    fixes = faults(stage(preset_of("torch", "uneven", files=(5, 4), num_workers=0, batch_size=1)))["uneven_ranks"]
    assert [bool(fix["changes"]) for fix in fixes["fixes"]] == [False, True]


def test_any_leaking_split_gets_a_fix_that_ends_the_leak():
    rng, leaks = random.Random(0), 0
    trunks = ["files()", "files().shuffle(12,1)", "list_files(seed=1).interleave(2)", "files().shuffle(4,1).batch(2)"]
    parts = ["", "take(4)", "skip(4)", "take(8)", "shuffle(12,2).take(4)", "shuffle(12,3).skip(4)", "shard(2,1)"]
    for _ in range(60):
        chains = {"ops": rng.choice(trunks), "train": rng.choice(parts), "validation": rng.choice(parts)}
        scenario = preset_of("tf.data", "split", **{name: chain(text) for name, text in chains.items()})
        if "leak" in marks(run := stage(scenario)):
            leaks += 1
            assert next(iter(faults(run))) in ("leak", "overlapping_split"), chains
            assert "leak" not in marks(stage(fixed(scenario))), chains
    assert leaks > 30


@pytest.mark.parametrize(
    ("ops", "epochs", "blamed"),
    [
        ("list_files(seed=1).interleave(2).batch(3).shuffle(4,seed=1).prefetch(1)", 2, True),
        ("files().batch(3).shuffle(4,seed=1)", 1, True),
        ("files().shuffle(12,seed=1).batch(3).shuffle(4,seed=1)", 2, False),
        ("files().batch(3).shuffle(4,seed=1).unbatch().shuffle(12,seed=1).batch(3)", 2, False),
        ("list_files(seed=1).shuffle(3,seed=1).interleave(2).batch(3)", 1, False),
    ],
)
def test_batch_before_shuffle_is_explained_even_where_the_run_shows_no_harm(ops, epochs, blamed):
    scenario = preset_of("tf.data", "cifar", ops=chain(ops), epochs=epochs)
    assert list(faults(stage(scenario))) == ["batch_before_shuffle"] * blamed
    assert not blamed or not faults(stage(fixed(scenario)))


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_question_finds_its_own_entry_first(code):
    with speaking(code):
        assert [name for name, each in MISTAKES.items() if search(str(each.question))[:1] != [each]] == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("coord.join never returns", "join_hangs"),
        ("training hangs across GPUs", "uneven_ranks"),
        ("I get duplicates", "workers_duplicate"),
        ("both GPUs get identical batches", "ranks_duplicate"),
        ("on two GPUs I get the same batches every epoch", "no_set_epoch"),
        ("val accuracy is 99% but test accuracy is 70%", "leak"),
        ("training images show up in my validation set", "overlapping_split"),
        ("the last batch is missing", "last_batch"),
        ("each batch only contains one class", "not_shuffled"),
        ("My picture is a gray grid", "not_transposed"),
        ("the first batch takes minutes with a large shuffle buffer", "filling_buffer"),
        ("验证集准确率高得离谱", "leak"),
        ("多卡训练卡住了", "uneven_ranks"),
        ("图片变成九宫格", "not_transposed"),
    ],
)
def test_a_search_in_other_words(text, name):
    assert MISTAKES[name] in search(text)[:3]


@pytest.mark.parametrize("text", ["", "hello", "why", "how do I sort a dict in javascript", "今天天气怎么样"])
def test_a_search_for_something_else_finds_nothing(text):
    assert search(text) == []
