"""What the page gets for each link."""

import pytest

from pipeline_sim.feeding import Way
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.lessons.course import FOLDER_VARIABLE
from pipeline_sim.web.feeding.comparison import STEPS
from pipeline_sim.web.pages.lessons import payload
from tests.lessons.examples import COURSE, EXAMPLE, words


def opened(**query):
    return payload(query)


def edited(page, **changes):
    return payload(page["link"] | {f"set.{name}": text for name, text in changes.items()})


def errors(page):
    return " ".join(problem["text"] for problem in page["problems"]) + (page.get("bench") or {}).get("failure", "")


def stage_of(page):
    return page["bench"]["view"]["data"]


def boxes(page):
    return [box["name"] for box in page["bench"]["controls"]["boxes"]]


@pytest.mark.parametrize("name", COURSE.lessons)
def test_nothing_is_sent_before_the_guess(name):
    for number, part in enumerate(COURSE.lessons[name].predictions, 1):
        page = opened(lesson=name, part=str(number))
        card = page["card"]
        assert not card.keys() & {"verdict", "explanation", "watch"}
        if card["still"] is None:  # the lesson asks for no picture
            assert part.still is None
        elif run := card["still"].get("run"):
            assert (len(run["steps"]), run["tokens"], "rounds" in run, "verdict" in run) == (1, [], False, False)
        else:
            assert len(card["still"]["boxes"]) >= 3
        assert len(card["options"]) == len(part.options)
        assert not (page["problems"] or page["bench"] or page["debrief"])


def test_a_still_picture_does_not_give_a_fault_away():
    still = opened(lesson="diagnosis")["card"]["still"]
    assert ([file["count"] for file in still["run"]["files"]], bool(still["caption"])) == ([4, 4, 4], True)


def test_the_answer_waits_while_the_learner_watches():
    page = opened(lesson="diagnosis", guess="1", watching="true")
    card, stage = page["card"], stage_of(page)
    assert not page["debrief"]
    assert (card["guess"], "verdict" in card, stage["trouble"], stage["verdict"]) == (1, False, None, "")
    page = opened(lesson="diagnosis", guess="1")
    assert page["card"]["verdict"]["right"] == 3 and stage_of(page)["trouble"]


@pytest.mark.parametrize("hide", ["all", "batch_size,capacity"])
def test_a_link_cannot_hide_what_a_challenge_needs(hide):
    page = opened(lesson="journey", part="challenge", hide=hide)
    assert boxes(page) == ["batch_size"]
    assert edited(page, batch_size="6")["card"]["moral"]
    stage = stage_of(opened(lesson="op-order", part="challenge", hide="all"))
    assert not stage["chains"].keys() & stage["locked"]


def test_a_link_holds_the_chosen_way():
    page = opened(lesson="feeding", part="2", guess="1", way="feed_dict", moment="first_batch")
    assert (errors(page), stage_of(page)["inLink"]) == ("", STEPS.index((Way.FEED_DICT, Moment.FIRST_BATCH)))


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
    assert opened(part="challenge", **query)["card"]["next"] == following


def test_each_wrong_guess_gets_its_own_explanation():
    whys = [words(opened(lesson="read-ahead", guess=guess)["card"]["verdict"]["why"]) for guess in "1234"]
    assert [why[:18] for why in whys] == ["The counter counts", "That is only what ", "Close: you counted", ""]


def test_controls_change_the_stage_and_the_link_but_not_the_answer():
    page = edited(opened(lesson="read-ahead", guess="4"), capacity="5")
    assert boxes(page) == ["capacity"]
    assert (page["card"]["verdict"]["right"], stage_of(page)["stations"][3]["count"]) == (4, ["examples", 5])
    assert "2 queued" in words(page["debrief"]["explanation"])
    assert page["link"] == page["bench"]["controls"]["undo"] | {"capacity": "5"}
    assert page["bench"]["controls"]["undo"] == {"lesson": "read-ahead", "guess": "4"}


@pytest.mark.parametrize(
    ("name", "changes"), [("journey", {"batch_size": "0"}), ("op-order", {"ops": "files().batch(2).nope()"})]
)
def test_an_edit_that_is_refused_changes_nothing(name, changes):
    before = opened(lesson=name, part="challenge")
    after = edited(before, **changes)
    assert (after["link"], after["bench"], len(after["problems"])) == (before["link"], before["bench"], 1)


def test_a_challenge_shows_each_condition_with_its_value():
    card = opened(lesson="shuffle-batch", part="challenge", min_after_dequeue="6")["card"]
    assert [(each["now"], each["wanted"], each["met"]) for each in card["goal"]] == [
        ("7", "at least 6", True),
        ("12", "at most 8", False),
    ]
    assert card["moral"] is None


def test_settings_that_cannot_run_meet_nothing_and_say_why():
    page = edited(opened(lesson="shuffle-batch", part="challenge"), min_after_dequeue="8", capacity="8")
    assert [each["met"] for each in page["card"]["goal"]] == [False, False]
    assert "TensorFlow refuses this" in errors(page)


def test_a_challenge_takes_only_its_own_controls():
    page = opened(lesson="filename-queue", part="challenge", producer_capacity="5")
    assert page["card"]["moral"] is None
    assert "no setting called 'producer_capacity'" in errors(page)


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
    page = opened(**query)
    assert message in errors(page)
    assert page["id"] == shown


def test_terms_are_defined_where_they_appear():
    card = opened(lesson="read-ahead")["card"]
    terms = {words([term["name"]]): term["fresh"] for term in card["terms"]}
    assert (terms["thread"], terms["capacity"], "epoch" in terms) == (True, False, False)


def test_lessons_are_numbered_as_they_are_listed(tmp_path, monkeypatch):
    (tmp_path / "leftovers.toml").write_text(EXAMPLE.replace("version = 1", 'version = 1\ntrack = "torch"'))
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    contents = opened()["contents"]
    numbers = {lesson["name"]: lesson["number"] for lesson in contents["lessons"]}
    listed = [numbers[name] for track in contents["tracks"] for name in track["names"]]
    assert listed == list(range(1, len(COURSE.lessons) + 2))


def test_a_teachers_folder_is_listed_with_its_faults(tmp_path, monkeypatch):
    (tmp_path / "leftovers.toml").write_text(EXAMPLE)
    (tmp_path / "broken.toml").write_text(EXAMPLE.replace("hint =", "hnt ="))
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    page = opened()
    assert [lesson["name"] for lesson in page["contents"]["lessons"]] == [*COURSE.lessons, "leftovers"]
    assert errors(page).startswith("broken.toml: challenge.hnt: No such field")
    [error] = opened(lesson="broken", part="2", guess="1", batch_size="3", hide="capacity")["problems"]
    assert error["text"].startswith("broken.toml: challenge.hnt")
    assert opened(lesson="leftovers", part="challenge", batch_size="11")["card"]["moral"]
