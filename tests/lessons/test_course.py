"""The built-in lessons: true to the engine, solvable, and complete in both languages."""

import re
import tomllib

import pytest

from pipeline_sim.core.errors import ImpossibleSettings
from pipeline_sim.core.words import speaking
from pipeline_sim.lessons.goals import standings
from pipeline_sim.lessons.prose import PLACEHOLDER
from pipeline_sim.libraries.tf_data.ops import chain
from tests.lessons.examples import COURSE, FILES, right_answer, words

each_lesson = pytest.mark.parametrize("lesson", COURSE.lessons.values(), ids=COURSE.lessons)
each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
PROSE = {"title", "summary", "means", "question", "watch", "explanation", "why", "text", "task", "hint", "moral"}
LEAK_SOLVED = COURSE.lessons["leak"].challenge.solution

# Links carry these names and the options' numbers, so they must not drift.
ANSWERS = {
    "journey": [(2, "The second")],
    "filename-queue": [(4, "32"), (2, "a b a b")],
    "read-ahead": [(4, "4")],
    "shuffle-batch": [(3, "8"), (1, "It delivers batches of 6")],
    "class-per-file": [(2, "Two or three")],
    "threads": [(3, "Only B"), (3, "Usually a little, but it can be more than 3 places")],
    "epochs": [(2, "2"), (1, "Yes, but it evens out by the end")],
    "pairs": [(3, "Every row once, in a shuffled order"), (3, "3 4 5")],
    "bytes": [(1, "[0, 1, 2]"), (2, "[1, 32, 32, 3]")],
    "feeding": [(3, "A little more"), (2, "A queue, filled by 4 threads")],
    "diagnosis": [(3, "The second file is missing"), (2, "local_variables_initializer was never run")],
    "today": [(3, "Poorly mixed"), (3, "Good mixing, with hardly any memory")],
    "samplers": [(2, "0 1"), (1, "The very same order")],
    "iterable": [(3, "18"), (2, "2")],
    "ranks": [(3, "4 7 2 1 again"), (3, "9")],
    "views": [(3, "[32, 1, 1024]"), (3, "A RuntimeError")],
    "op-order": [(2, "Only the order of the batches"), (1, "4 5 1 2 3 0 again")],
    "leak": [(3, "Yes, already in the first epoch"), (1, "1")],
    "imbalance": [(2, "About half"), (1, "2")],
    "resuming": [(3, "18"), (2, "No: some come twice, and some never")],
    "colours": [(2, "The cat, with red and blue swapped"), (2, "[1, 3, 32, 32]")],
}


def texts(node, key=""):
    """Yield every text in a lesson's TOML that is prose, or that has a translation."""
    if key in PROSE or (isinstance(node, dict) and "en" in node):
        yield node
    elif isinstance(node, dict):
        for name, value in node.items():
            yield from texts(value, name)
    elif isinstance(node, list):
        for value in node:
            yield from texts(value)


def test_every_lesson_loads():
    assert COURSE.problems == []
    assert COURSE.lessons.keys() == ANSWERS.keys()


@each_lesson
def test_the_engine_finds_the_expected_answers(lesson):
    found = []
    for part in lesson.predictions:
        right = right_answer(part)
        found.append((right, words([part.options[right - 1].text.line(part.experiment)])))
        whys = [str(option.why) for option in part.options if not part.is_right(option)]
        assert len(set(whys) - {"None"}) == len(part.options) - 1
    assert found == ANSWERS[lesson.name]


@each_lesson
def test_claims_hold(lesson):
    claims = [(part.experiment, claim) for part in lesson.parts.values() for claim in part.claims]
    assert claims
    assert [claim for experiment, claim in claims if not experiment.holds(claim)] == []


@each_lesson
def test_the_challenge_fails_as_it_starts_and_can_be_solved(lesson):
    assert not lesson.challenge.is_met({})
    assert lesson.challenge.is_met(lesson.challenge.solution)


@pytest.mark.parametrize(
    ("name", "changes", "passes"),
    [
        ("journey", {"batch_size": 7}, True),
        ("journey", {"batch_size": 11}, False),
        ("filename-queue", {"files": (6,), "num_epochs": 6}, True),
        ("filename-queue", {"files": (6,), "num_epochs": 5}, False),
        ("read-ahead", {"capacity": 3, "num_threads": 4}, True),
        ("shuffle-batch", {"capacity": 7, "min_after_dequeue": 6}, True),
        ("shuffle-batch", {"capacity": 100}, False),
        ("class-per-file", {"readers": 10, "capacity": 600}, True),
        ("class-per-file", {"capacity": 5000}, False),
        ("threads", {"num_threads": 16}, False),
        ("epochs", {"num_epochs": 1, "batch_size": 2}, True),
        ("epochs", {"num_epochs": 2}, False),
        ("pairs", {"fetch": "together", "batch_size": 12}, True),
        ("pairs", {"fetch": "extra", "batch_size": 3}, False),
        ("pairs", {"batch_size": 100}, False),
        ("bytes", {"shape": "[-1, 32, 32]", "perm": "1 -1 0"}, True),
        ("bytes", {"shape": "3,32,32", "perm": "2,1,0"}, False),
        ("feeding", {"num_threads": 8, "margin": 0}, True),
        ("feeding", {"num_threads": 16}, False),
        ("diagnosis", {"local_variables_initializer": True, "files": (4, 4, 4)}, False),
        ("today", {"cycle_length": 10, "buffer_size": 600}, False),
        ("diagnosis", {"local_variables_initializer": True, "coordinator": True, "join": True, "files": (12,)}, False),
        ("diagnosis", COURSE.lessons["diagnosis"].challenge.solution | {"files": (12, 0, 0)}, False),
        ("diagnosis", COURSE.lessons["diagnosis"].challenge.solution | {"files": (6, 3, 3)}, True),
        ("samplers", {"sampler": "subset", "reseed": False}, True),
        ("samplers", {"sampler": "random", "seed": None}, False),
        ("samplers", {"sampler": "sequential", "reseed": False}, False),
        ("iterable", {"split": "records_by_rank_and_worker", "num_workers": 6}, True),
        ("iterable", {"split": "files_by_worker", "num_workers": 8}, False),
        ("iterable", {"num_workers": 0}, False),
        ("ranks", {"set_epoch": True}, False),
        ("views", {"perm": "1,2,0", "then": "reshape(-1)"}, True),
        ("views", {"perm": "2,1,0", "then": "reshape(-1)"}, False),
        ("views", {"perm": "1,2,0", "then": "view(-1)"}, False),
        ("op-order", {"ops": chain("files().cache().shuffle(5,seed=2).batch(4).prefetch(1)")}, True),
        ("op-order", {"ops": chain("files().shuffle(12,seed=1).batch(4)")}, False),
        ("op-order", {"ops": chain("files().cache().shuffle(12,seed=1).take(4).batch(4)")}, False),
        ("op-order", {"ops": chain("files().cache().shuffle(12,seed=1).batch(4).take(0)")}, False),
        ("leak", {"ops": chain("from_tensor_slices()"), "train": chain("skip(3).shuffle(6,seed=1)")}, False),
        ("leak", {"validation": None, "train": ()}, False),
        ("leak", LEAK_SOLVED | {"train": chain("skip(3).shuffle(6,seed=1).repeat().batch(3)")}, False),
        ("leak", LEAK_SOLVED | {"validation": chain("take(3).batch(3).repeat()")}, False),
        ("leak", LEAK_SOLVED | {"train": chain("skip(3).shuffle(6,seed=1).repeat().batch(3).take(2)")}, True),
        ("op-order", {"ops": chain("files().cache().shuffle(12,seed=1).repeat().batch(4)")}, False),
    ],
)
def test_goals_judge_the_result_and_not_the_settings(name, changes, passes):
    challenge = COURSE.lessons[name].challenge
    assert challenge.is_met(changes) is all(each.met for each in standings(challenge, changes)) is passes


@each_file
def test_all_prose_is_in_both_languages_with_the_same_figures(path):
    for text in texts(tomllib.loads(path.read_text("utf-8"))):
        assert set(text) == {"en", "zh"}, text
        assert not text["zh"].isascii(), text
        english, chinese = ({found[0] for found in PLACEHOLDER.finditer(text[code])} for code in ("en", "zh"))
        assert english == chinese, text


@each_file
def test_no_figure_is_typed_into_the_prose(path):
    for text in texts(tomllib.loads(path.read_text("utf-8"))):
        for version in text.values():
            assert not re.search(r"\d", re.sub(r"`[^`]*`|CIFAR-10", "", PLACEHOLDER.sub("", version))), version


@each_lesson
def test_every_term_is_used_by_its_lesson(lesson):
    [path] = [path for path in FILES if path.stem.endswith(lesson.name)]
    document = tomllib.loads(path.read_text("utf-8"))
    parts = [*document["predict"], document["challenge"]]
    english = " ".join([*(text["en"] for text in texts(parts)), *(part.get("code", "") for part in parts)])
    assert [str(term.name) for term in lesson.terms if not term.appears_in(english)] == []


def test_figures_reach_the_prose_in_both_languages():
    [part] = COURSE.lessons["read-ahead"].predictions
    assert words(part.explanation.paragraphs(part.experiment)).startswith("1 delivered + 2 queued + 1 in the thread's")
    with speaking("zh"):
        assert "算进去了。再取一个批次后，计数是 5。" in words(part.explanation.paragraphs(part.experiment))


def test_the_refusal_that_a_lesson_invites_is_tensorflows():
    experiment = COURSE.lessons["shuffle-batch"].predictions[1].experiment
    with pytest.raises(ImpossibleSettings, match="must be bigger than min_after_dequeue"):
        experiment.changed({"min_after_dequeue": experiment.settings["capacity"]}).result()


@pytest.mark.parametrize(
    ("name", "changes", "reason"),
    [
        ("journey", {"batch_size": 8}, "c:0 never arrives. The data ends with 7 left over, too few for a batch of 8"),
        ("journey", {"batch_size": 2}, "Too high."),
        ("shuffle-batch", {}, "Too low."),
        ("shuffle-batch", {"min_after_dequeue": 12}, "TensorFlow refuses this"),
        ("read-ahead", {"files": (1,)}, "The run never gets this far. The data ends with 1 left over"),
        ("read-ahead", {"start_queue_runners": False}, "It hangs. Batches delivered: 0."),
        ("views", {"perm": "1,2,0", "then": "view(-1)"}, "The view fails"),
        ("op-order", {"ops": chain("files().take(0)")}, "Training gets 0 batches"),
        ("leak", LEAK_SOLVED | {"validation": chain("take(3).repeat()")}, "never ends"),
    ],
)
def test_an_unmet_goal_says_why(name, changes, reason):
    first = standings(COURSE.lessons[name].challenge, changes)[0]
    assert not first.met
    assert reason in first.why


@pytest.mark.parametrize("track", ["torch", "tf.data"])
def test_todays_tracks_never_speak_of_queues(track):
    paths = [path for path in FILES if path.stem.partition("-")[2] in COURSE.track(track)]
    assert len(paths) >= 2
    assert [path.name for path in paths if "queue" in path.read_text("utf-8").lower()] == []
