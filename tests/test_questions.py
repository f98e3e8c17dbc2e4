"""The page of questions, as a view of the catalogue."""

import json
import subprocess
import sys

import pytest

from pipeline_sim.core.mistakes import MISTAKES
from pipeline_sim.web.pages import pipeline
from pipeline_sim.web.pages.questions import payload
from tests.support import ROOT

RUNS = [(name, each.library) for name in MISTAKES for each in MISTAKES[name].examples if each.page == "pipeline"]


def names(entries):
    return [entry["name"] for entry in entries]


def faults(run):
    return [fault["mistake"] for fault in run["trouble"]["faults"]] if run["trouble"] else []


def test_the_list_has_every_mistake_once():
    page = payload({})
    listed = [name for topic in page["topics"] for name in names(topic["entries"])] + names(page["others"])
    assert sorted(listed) == sorted(MISTAKES)


@pytest.mark.parametrize(("name", "library"), RUNS)
def test_the_run_after_the_fix_no_longer_makes_the_mistake(name, library):
    page = payload({"question": name, "library": library, "fixed": "true"})
    assert (page["problems"], page["before"]["library"]) == ([], library)
    assert bool(page["after"]) == page["fixed"] == (name in faults(page["before"]))
    shown = page["after"] or page["before"]
    assert name not in faults(shown)
    assert pipeline.payload(page["onward"]["query"])["run"]["id"] == shown["id"]


def test_an_answer_shows_the_lines_that_the_fix_changes():
    [(mark, code)] = payload({"question": "no_set_epoch"})["changes"]
    assert (mark, code.strip()) == ("+", "sampler.set_epoch(epoch)")


def test_a_wrong_picture_stands_beside_the_right_one():
    page = payload({"question": "not_transposed"})
    assert not set(page["pictures"][0]) & set(page["pictures"][1])
    assert ("+", "image = image.permute(1, 2, 0)") in page["listing"]


def test_an_answer_leads_to_other_causes_of_its_symptom():
    symptom = payload({"question": "no_set_epoch"})["symptom"]
    assert {"reseeded", "cache_after_shuffle"} < set(names(payload({"symptom": symptom})["found"]["entries"]))


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ({"question": "nope"}, "'nope'"),
        ({"search": "x" * 1001}, "1,000"),
        ({"question": "leak", "step": "9999"}, "9999"),
    ],
)
def test_a_bad_link_says_what_is_wrong(query, problem):
    [said] = payload(query)["problems"]
    assert problem in said


def test_every_answer_and_the_front_door_need_only_numpy():
    program = """
import json, sys
sys.modules.update(dict.fromkeys(["PIL", "pandas", "streamlit", "google"]))
from pipeline_sim.web.pages import door, questions
pages = [door.payload({}), *(questions.payload({"question": name}) for name in questions.MISTAKES)]
print(len([json.dumps(page) for page in pages]))
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.stderr, json.loads(done.stdout)) == ("", len(MISTAKES) + 1)
