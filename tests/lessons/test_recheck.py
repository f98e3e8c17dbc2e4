"""A folder of students' results, as a table."""

import csv
import json
import re

import pytest

from tests.lessons.examples import COURSE, EXAMPLE
from tests.support import ROOT

DOCUMENTED = json.loads(
    re.search(r"```json\n(.*?)```", (ROOT / "docs/formats.md").read_text("utf-8").split("## Results")[1], re.DOTALL)[1]
)


@pytest.fixture
def recheck(cli, tmp_path):
    def run(files, *flags):
        for name, content in files.items():
            (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else json.dumps(DOCUMENTED | content).encode())
        done = cli("recheck", tmp_path / "in", "-o", tmp_path / "in/out.csv", *flags)
        assert (done.status, done.err) == (0, "")
        with (tmp_path / "in/out.csv").open(encoding="utf-8-sig", newline="") as table:
            return {row["file"]: row for row in csv.DictReader(table)}

    return run


def test_the_documented_file(recheck):
    recheck({"a.json": {}, ".DS_Store": b""})
    assert list(recheck({}).values()) == [
        {
            "file": "a.json",
            "student": "s1024",
            "solved": "1",
            "ranks": "1",
            "leak": "0",
            "settings": "ranks: sampler=distributed set_epoch=true",
            "notes": "",
        }
    ]


def test_every_solution_passes_as_a_link_spells_it(recheck):
    challenges = {name: lesson.challenge for name, lesson in COURSE.lessons.items()}
    solved = {
        lesson: {name: part.experiment.bench.fields[name].to_text(value) for name, value in part.solution.items()}
        for lesson, part in challenges.items()
    }
    rows = recheck({"all.json": {"assigned": list(solved), "solved": solved}})
    assert rows["all.json"]["solved"] == str(len(COURSE.lessons))


@pytest.mark.parametrize(
    ("settings", "note"),
    [
        ({}, "ranks: Most times that an epoch trains on one record: 2, but the goal is 1."),
        ({"sampler": "distributed"}, "Two epochs have the same order: yes, but the goal is no."),
        ({"world_size": "1"}, "'world_size' is not one of this challenge's controls."),
        ({"seed": "many"}, "seed can't be 'many'"),
    ],
)
def test_settings_are_run_and_not_believed(recheck, settings, note):
    row = recheck({"a.json": {"solved": {"ranks": settings}}})["a.json"]
    assert (row["solved"], row["ranks"]) == ("0", "0")
    assert note in row["notes"]


def test_a_bad_file_gets_a_row_and_spares_the_others(recheck):
    bad = {
        "empty.json": (b"", "has nothing in it"),
        "essay.docx": (b"PK\x03\x04\xff\xfe", "not valid JSON"),
        "scenario.json": (b'{"version": 1, "files": [6]}', "not a results file"),
        "future.json": ({"version": 2}, "only version 1"),
        "nameless.json": ({"student": None}, "field student"),
        "odd.json": ({"solved": {"ranks": {"seed": 1}}}, "field solved"),
    }
    rows = recheck({name: content for name, (content, _) in bad.items()} | {"one/folder each.txt": {}})
    assert rows.pop("one/folder each.txt")["solved"] == "1"
    assert {name: (row["solved"], bad[name][1] in row["notes"]) for name, row in rows.items()} == dict.fromkeys(
        bad, ("", True)
    )


@pytest.mark.parametrize("edited", [["ranks", "leak", "views", "views"], ["ranks"], []])
def test_one_edited_file_does_not_change_what_the_class_is_marked_on(recheck, edited):
    rows = recheck({"a.json": {"assigned": edited}, "b.json": {"student": "b"}, "c.json": {"student": "c"}})
    assert list(rows["b.json"]) == ["file", "student", "solved", "ranks", "leak", "settings", "notes"]
    assert ("'views' is not among" in rows["a.json"]["notes"]) == ("views" in edited)


def test_the_teacher_says_what_was_assigned_and_names_stay_text(recheck, tmp_path):
    (tmp_path / "leftovers.toml").write_text(EXAMPLE)
    own = {"student": "=1+1 \ud800", "solved": {"leftovers": {"num_epochs": "4"}}}
    rows = recheck({"a.json": own, "b.json": own}, "--homework", "leftovers", "--lessons", tmp_path)
    assert (rows["a.json"]["student"], rows["a.json"]["leftovers"]) == ("'=1+1 \\ud800", "1")
    assert "'ranks' is not among the lessons" in rows["a.json"]["notes"]
    assert "Another file has the same student." in rows["b.json"]["notes"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "is not a folder"),
        (["empty"], "has nothing in it"),
        ([".", "--homework", "rank"], "no lesson called 'rank'"),
        ([".", "-o", "a.json"], "must end in .csv"),
        ([".", "-o", "nowhere/out.csv"], "can't be written"),
    ],
)
def test_bad_arguments(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.json").write_text(json.dumps(DOCUMENTED))
    done = cli("recheck", *arguments)
    assert (done.status, message in done.err) == (2, True)
