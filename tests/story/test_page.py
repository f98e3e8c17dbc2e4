"""The stage as one function from a link to a payload."""

import base64
import io
import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from pipeline_sim.formats import samples
from pipeline_sim.formats.opening import open_typed
from pipeline_sim.formats.options import DEFAULTS
from pipeline_sim.formats.png import png_url
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.libraries.tf_data.scenario import CHAINS
from pipeline_sim.web.pages.pipeline import payload
from tests.support import ROOT


def edit(link, files=(), **changes):
    return payload(link | {f"set.{name}": text for name, text in changes.items()}, files)


def said(page):
    return " ".join(problem["text"] for problem in page["problems"])


def controls(page):
    return {item["name"] for group in page["form"] for item in group["items"] if "name" in item}


def test_the_samples_need_nothing_but_numpy():
    program = """
import json, sys
sys.modules.update(dict.fromkeys("PIL pandas pyarrow google google_crc32c streamlit chardet cachetools".split()))
from pipeline_sim.web.pages.pipeline import payload
for library in "queues", "tf.data", "torch":
    for data in "cifar100", "text":
        assert json.dumps(payload({"library": library, "data": data, "a.preset": "cifar"})["run"]["pinned"]["steps"])
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


def test_a_samples_png_has_its_pixels():
    picture = samples.cifar10().examples[3].picture
    decoded = Image.open(io.BytesIO(base64.b64decode(png_url(picture).partition(",")[2])))
    assert np.array_equal(np.asarray(decoded), picture)


@pytest.mark.parametrize("library", LIBRARIES)
def test_every_setting_that_has_a_meaning_has_a_control_unless_it_is_hidden(library):
    for preset in LIBRARIES[library].settings.presets:
        page = json.loads(json.dumps(payload({"library": library, "preset": preset})))
        values = LIBRARIES[library].settings.defaults(preset)
        elsewhere = {"library", "preset", "many_seeds", "symptom", "choices", "schedule_seed"}
        at_times = {"queues": ("empty_file_list", "damaged_record"), "tf.data": CHAINS}.get(library, ())
        assert values.keys() - controls(page) <= {*LIBRARIES[library].unused(values), *elsewhere, *at_times}
        assert not page["problems"]
    assert "data" not in controls(payload({"library": library, "hide": "data"}))
    page = payload({"library": library, "hide": "all"})
    assert not any(page[part] for part in ("form", "library", "examples", "links"))


def test_an_edit_gives_the_shortest_link_and_keeps_what_is_no_setting():
    link = {"capacity": "9", "hide": "seed", "lang": "en", "a.preset": "cifar"}
    assert edit(link, capacity="8", batch_size=" ５")["link"] == {
        "library": "queues", "batch_size": "5", "hide": "seed", "lang": "en", "a.preset": "cifar"
    }  # fmt: skip
    assert edit({"capacity": "9"}, preset="range")["link"] == {"library": "queues", "preset": "range"}


@pytest.mark.parametrize("changes", [{"capacity": "4"}, {"capacity": "1000"}, {"seed": "x"}, {"colour": "red"}])
def test_an_edit_that_cannot_work_changes_nothing_and_says_why(changes):
    before = payload({"capacity": "12"})
    after = edit(before["link"], **changes)
    assert (after["link"], after["id"]) == (before["link"], before["id"])
    assert next(iter(changes)) in said(after)


def test_a_refused_edits_way_out_makes_it_too():
    [problem] = edit({}, capacity="4")["problems"]
    assert edit({}, **problem["way_out"]["changes"])["settings"].items() >= {("capacity", "4")}


def test_an_impossible_link_keeps_its_place_through_its_way_out():
    link = {"capacity": "4", "step": "30", "follow": "2"}
    [problem] = payload(link)["problems"]
    assert edit(link, **problem["way_out"]["changes"])["start"] == {"step": 30, "follow": 2}


@pytest.mark.parametrize("library", LIBRARIES)
def test_following_a_record_that_does_not_exist_is_reported(library):
    assert "follow can't be '999'" in said(payload({"library": library, "follow": "999"}))


def test_the_schedulers_moves_are_kept_as_far_as_they_are_possible():
    link = {"preset": "scheduler", "choices": "p,1,1,2,2"}
    for changes in {"many_seeds": "true"}, {"capacity": "5"}, {"compare": "true"}:
        page = edit(link, **changes)
        assert (page["link"]["choices"], page["problems"]) == (link["choices"], [])
    page = edit(link, num_threads="1")
    assert page["link"]["choices"] == "p,1,1"
    assert "Move 4" in said(page)


def test_run_a_keeps_the_files_that_it_was_pinned_on():
    first, second = (open_typed(lines, DEFAULTS).files for lines in ("a\nb\nc\nd\ne\nf", "x\ny"))
    pinned = edit({"data": "own"}, first, compare="true")
    page = payload(pinned["link"], (*second, *first))
    assert page["run"]["pinned"]["records"] == pinned["run"]["records"] != page["run"]["records"]
    page = payload(pinned["link"], second)
    assert "pinned" not in page["run"]
    assert "no longer here" in said(page)
    assert edit(pinned["link"], first, data="text")["run"]["pinned"]["records"] == pinned["run"]["records"]
