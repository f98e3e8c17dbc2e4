"""What the layers in pyproject.toml can't say. Imports inside functions count too."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from tests.support import ROOT


@pytest.fixture(scope="module")
def imports():
    """The modules that each of the package's modules imports."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "pipeline_sim").rglob("*.py")
    }

    def imported(path):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                yield from (name if name in paths else node.module for name in names)

    return {module: set(imported(path)) for module, path in paths.items()}


def test_no_modules_import_each_other(imports):
    TopologicalSorter(imports).prepare()  # raises an error that lists the cycle


def test_the_engines_need_only_numpy(imports):
    engines = [module for module in imports if module.startswith(("pipeline_sim.core", "pipeline_sim.libraries"))]
    needed = {name.partition(".")[0] for module in engines for name in imports[module]}
    assert needed - sys.stdlib_module_names == {"numpy", "pipeline_sim"}


def test_a_run_is_exported_and_shown_in_a_notebook_without_streamlit(tmp_path):
    program = """
import sys
sys.modules["streamlit"] = None
import pipeline_sim.commands.site
from pipeline_sim.cli import main
from pipeline_sim.scenario import Scenario

assert "<iframe" in Scenario()._repr_html_()
sys.exit(main(["export", *sys.argv[1:]]))
"""
    scenario, page = tmp_path / "run.json", tmp_path / "run.html"
    scenario.write_text('{"version": 1, "files": [4]}')
    subprocess.run([sys.executable, "-c", program, scenario, "-o", page], cwd=ROOT, check=True)
    assert "<script" in page.read_text("utf-8")


def test_every_lesson_and_every_view_of_a_sample_needs_only_numpy():
    """Python in the browser has none of the packages that are blocked here."""
    program = """
import json, sys, numpy
sys.platform = "emscripten"
sys.modules.update(dict.fromkeys("PIL pandas pyarrow google google_crc32c streamlit chardet cachetools".split()))
from pipeline_sim.layout.settings import VIEWS
from pipeline_sim.lessons.course import load_course
from pipeline_sim.web.pages import layout, lessons

def opened(page, **query):
    found = json.loads(json.dumps(page.payload(query)))
    assert not found["problems"], (query, found["problems"])
    return found

assert len(opened(lessons)["contents"]["lessons"]) > 20
for name, lesson in load_course().lessons.items():
    for part in list(lesson.parts)[:-1]:
        opened(lessons, lesson=name, part=part)
        assert not opened(lessons, lesson=name, part=part, guess="1")["bench"].get("failure"), name
    fields = lesson.challenge.experiment.bench.fields
    edits = {f"set.{setting}": fields[setting].to_text(value) for setting, value in lesson.challenge.solution.items()}
    assert opened(lessons, lesson=name, part="challenge", **edits)["card"]["moral"], name
for view in VIEWS:
    for data in "cifar10", "cifar100":
        assert opened(layout, view=view, data=data, record="3")["view"]
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
