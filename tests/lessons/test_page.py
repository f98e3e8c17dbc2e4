"""What the server sends for each link."""

from functools import partial

import pytest

from pipeline_sim.feeding import Way
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.lessons.course import FOLDER_VARIABLE
from pipeline_sim.ui.feeding.comparison import STEPS
from tests.lessons.examples import COURSE, EXAMPLE, words
from tests.pages import open_page, views

opened = partial(open_page, "lessons")


def errors(app):
    return " ".join(error.value for error in app.error)


@pytest.mark.parametrize("name", COURSE.lessons)
def test_nothing_is_sent_before_the_guess(name):
    for number, part in enumerate(COURSE.lessons[name].predictions, 1):
        app = opened(lesson=name, part=str(number))
        [card] = views(app)
        assert not card.keys() & {"verdict", "explanation", "watch"}
        if card["still"] is None:  # the lesson asks for no picture
            assert part.still is None
        elif run := card["still"].get("run"):
            assert (len(run["steps"]), run["tokens"], "rounds" in run, "verdict" in run) == (1, [], False, False)
        else:
            assert len(card["still"]["boxes"]) >= 3
        assert len(card["options"]) == len(part.options)
        assert not (app.error or app.number_input or app.get("arrow_vega_lite_chart"))


def test_a_still_picture_does_not_give_a_fault_away():
    still = views(opened(lesson="diagnosis"))[0]["still"]
    assert ([file["count"] for file in still["run"]["files"]], bool(still["caption"])) == ([4, 4, 4], True)


def test_the_answer_waits_while_the_learner_watches():
    card, _, stage = views(opened(lesson="diagnosis", guess="1", watching="true"))
    assert (card["guess"], "verdict" in card, stage["trouble"], stage["verdict"]) == (1, False, None, "")
    card, _, stage, _ = views(opened(lesson="diagnosis", guess="1"))
    assert card["verdict"]["right"] == 3 and stage["trouble"]


@pytest.mark.parametrize("hide", ["all", "batch_size,capacity"])
def test_a_link_cannot_hide_what_a_challenge_needs(hide):
    app = opened(lesson="journey", part="challenge", hide=hide)
    [size] = app.number_input
    assert views(size.set_value(6).run())[0]["moral"]
    stage = views(opened(lesson="op-order", part="challenge", hide="all"))[1]
    assert not stage["chains"].keys() & stage["locked"]


def test_a_link_holds_the_chosen_way():
    app = opened(lesson="feeding", part="2", guess="1", way="feed_dict", moment="first_batch")
    assert (errors(app), views(app)[2]["inLink"]) == ("", STEPS.index((Way.FEED_DICT, Moment.FIRST_BATCH)))


@pytest.mark.parametrize(
    ("query", "following"),
    [
        ({"lesson": "samplers"}, {"lesson": "iterable", "part": "1"}),
        ({"lesson": "views"}, {}),
        ({"lesson": "views", "homework": "views,journey"}, {"lesson": "journey", "part": "1"}),
        ({"lesson": "journey", "homework": "views,journey"}, {}),
    ],
)
def test_the_next_lesson_is_in_the_homework_or_else_the_track(query, following):
    assert views(opened(part="challenge", **query))[0]["next"] == following


def test_each_wrong_guess_gets_its_own_explanation():
    whys = [words(views(opened(lesson="read-ahead", guess=guess))[0]["verdict"]["why"]) for guess in "1234"]
    assert [why[:18] for why in whys] == ["The counter counts", "That is only what ", "Close: you counted", ""]


def test_controls_change_the_stage_and_the_link_but_not_the_answer():
    app = opened(lesson="read-ahead", guess="4")
    [capacity] = app.number_input
    capacity.set_value(5).run()
    card, _, stage, debrief = views(app)
    assert (card["verdict"]["right"], stage["stations"][3]["count"]) == (4, ["examples", 5])
    assert "2 queued" in words(debrief["explanation"])
    assert {name: app.query_params[name] for name in ("guess", "capacity")} in (
        {"guess": "4", "capacity": "5"},
        {"guess": ["4"], "capacity": ["5"]},
    )


def test_a_challenge_shows_each_condition_with_its_value():
    card = views(opened(lesson="shuffle-batch", part="challenge", min_after_dequeue="6"))[0]
    assert [(each["now"], each["wanted"], each["met"]) for each in card["goal"]] == [
        ("7", "at least 6", True),
        ("12", "at most 8", False),
    ]
    assert card["moral"] is None


def test_settings_that_cannot_run_meet_nothing_and_say_why():
    app = opened(lesson="shuffle-batch", part="challenge", min_after_dequeue="8", capacity="8")
    assert [each["met"] for each in views(app)[0]["goal"]] == [False, False]
    assert "TensorFlow refuses this" in errors(app)


def test_a_challenge_takes_only_its_own_controls():
    app = opened(lesson="filename-queue", part="challenge", producer_capacity="5")
    assert views(app)[0]["moral"] is None
    assert "no setting called 'producer_capacity'" in errors(app)


@pytest.mark.parametrize(
    ("query", "message", "shown"),
    [
        ({"lesson": "nope"}, "lesson can't be 'nope'", "contents"),
        ({"homework": "journey,nope"}, "There is no lesson called 'nope'", "contents"),
        ({"lesson": "journey", "part": "9"}, "part can't be '9'", "journey/1/asked"),
        ({"lesson": "journey", "guess": "4"}, "guess can't be '4'", "journey/1/asked"),
        ({"lesson": "bytes", "part": "challenge", "shape": "5,5"}, "too few", "bytes/challenge/challenge"),
    ],
)
def test_a_bad_link_says_what_is_wrong(query, message, shown):
    app = opened(**query)
    assert message in errors(app)
    assert views(app)[0]["id"] == shown


def test_terms_are_defined_where_they_appear():
    [card] = views(opened(lesson="read-ahead"))
    terms = {words([term["name"]]): term["fresh"] for term in card["terms"]}
    assert (terms["thread"], terms["capacity"], "epoch" in terms) == (True, False, False)


def test_lessons_are_numbered_as_they_are_listed(tmp_path, monkeypatch):
    (tmp_path / "leftovers.toml").write_text(EXAMPLE.replace("version = 1", 'version = 1\ntrack = "torch"'))
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    [contents] = views(opened())
    numbers = {lesson["name"]: lesson["number"] for lesson in contents["lessons"]}
    listed = [numbers[name] for track in contents["tracks"] for name in track["names"]]
    assert listed == list(range(1, len(COURSE.lessons) + 2))


def test_a_teachers_folder_is_listed_with_its_faults(tmp_path, monkeypatch):
    (tmp_path / "leftovers.toml").write_text(EXAMPLE)
    (tmp_path / "broken.toml").write_text(EXAMPLE.replace("hint =", "hnt ="))
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    app = opened()
    assert [lesson["name"] for lesson in views(app)[0]["lessons"]] == [*COURSE.lessons, "leftovers"]
    assert errors(app).startswith("broken.toml: challenge.hnt: No such field")
    [error] = opened(lesson="broken", part="2", guess="1", batch_size="3", hide="capacity").error
    assert error.value.startswith("broken.toml: challenge.hnt")
    assert views(opened(lesson="leftovers", part="challenge", batch_size="11"))[0]["moral"]
