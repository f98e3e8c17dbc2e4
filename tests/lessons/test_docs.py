"""The class plan's links, the exercises' answers, and the reference for authors."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from pipeline_sim.layout import settings as layout
from pipeline_sim.lessons.benches import BENCHES
from pipeline_sim.lessons.experiment import Experiment, Reference
from pipeline_sim.libraries.registry import library_in
from pipeline_sim.web.feeding import settings as feeding
from pipeline_sim.web.lessons.place import locate
from tests.lessons.examples import COURSE, GUIDE
from tests.support import ROOT

TEACHING = (ROOT / "docs/teaching.md").read_text("utf-8")
PAGES = {"layout": layout.SETTINGS, "feeding": feeding.SETTINGS}
ANSWERS = re.findall(r"^\| (\d+) \| (\w+) \| .* \| `(.+)` \| \[Open\]\((.+)\) \|$", TEACHING, re.MULTILINE)


def read(link):
    address = urlsplit(link)
    page, query = address.path.strip("/") or "pipeline", dict(parse_qsl(address.query))
    pages = PAGES | {"lessons": locate(COURSE, query).settings, "pipeline": library_in(query).settings}
    values, problems = pages[page].read(query)
    assert problems == []
    return page, values


def test_the_plan_links_to_every_lesson_by_its_number_and_title():
    links = re.findall(r"\[([^\]]+)\]\((http://localhost[^)]+)\)", TEACHING)
    named = {
        (text, values["lesson"]) for text, link in links if (values := read(link)[1]).get("lesson", "all") != "all"
    }
    lessons = enumerate(COURSE.lessons.values(), 1)
    assert named == {(f"{number}. {lesson.title}", lesson.name) for number, lesson in lessons}


@pytest.mark.parametrize("plan", ["PyTorch and tf.data", "the queues"])
def test_each_plan_fills_fifty_minutes(plan):
    table = TEACHING.split(f"## A 50-minute class on {plan}\n")[1].split("\n## ")[0]
    starts, ends = zip(*re.findall(r"^\| (\d+)–(\d+) \|", table, re.MULTILINE), strict=True)
    assert (*starts, "50") == ("0", *ends)


def test_every_exercise_has_an_answer():
    exercises = TEACHING.split("## Exercises")[1].split("## Answers")[0]
    assert re.findall(r"^(\d+)\. ", exercises, re.MULTILINE) == [number for number, *_ in ANSWERS] != []


@pytest.mark.parametrize(("number", "answer", "measure", "link"), ANSWERS, ids=[row[0] for row in ANSWERS])
def test_the_engine_gives_each_answer(number, answer, measure, link):
    page, values = read(link)
    value = Experiment(BENCHES[page], values, {}).value(Reference.parse(measure))
    assert value == (int(answer) if answer.isdigit() else answer)


@pytest.mark.parametrize("bench", BENCHES.values(), ids=BENCHES)
def test_the_guide_lists_every_measure_and_view(bench):
    sections = re.findall(r"^### (.*?)\n(.*?)(?=^#)", GUIDE, re.MULTILINE | re.DOTALL)
    section = "".join(text for heading, text in sections if bench.name in heading.split(" and "))
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
    assert set(re.findall(r"`(\w+)", first_cells)) == set(bench.measures)
    assert [view for view in bench.views if f"`{view}`" not in section] == []
    assert not bench.measures.keys() & bench.fields.keys()
