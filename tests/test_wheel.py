"""The app as it is installed elsewhere: built through the sdist, and served from an unrelated folder."""

import os
import subprocess
import sys
import tomllib
from importlib.metadata import Distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from pipeline_sim.core.words import catalogue
from pipeline_sim.ui.page import PAGES
from scripts.browsing import ROOT, serving
from scripts.viewer import look


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with only the wheel installed in it. The dependencies are those of the tests."""
    for backend in "hatchling", "hatch_requirements_txt":
        pytest.importorskip(backend, reason="The build backend is not installed: pip install '.[test]'")
    dist, site = tmp_path_factory.mktemp("dist"), tmp_path_factory.mktemp("site")
    python("-m", "build", "--no-isolation", "--outdir", dist, ROOT)  # an sdist, and then a wheel from that
    (wheel,) = dist.glob("*.whl")
    python("-m", "pip", "--disable-pip-version-check", "install", "--no-deps", "--no-index", "--target", site, wheel)
    return site


@pytest.fixture(scope="module")
def server(site, tmp_path_factory):
    """The installed command, started where nothing of the clone can be found."""
    elsewhere, environment = tmp_path_factory.mktemp("elsewhere"), {"PYTHONPATH": str(site)}
    asking = "from pipeline_sim.core.paths import APP_ROOT; print(APP_ROOT)"
    assert Path(python("-c", asking, cwd=elsewhere, env=os.environ | environment).strip()).is_relative_to(site)
    with serving((str(site / "bin/pipeline-sim"), "serve"), folder=elsewhere, environment=environment) as running:
        yield running


def title(person):
    return next(element.heading.body for element in person.elements if element.heading.tag == "h1")


def test_its_dependencies_are_those_of_requirements_txt(site):
    (installed,) = Distribution.discover(path=[str(site)])
    needed = {each for each in map(Requirement, installed.requires) if "extra" not in str(each.marker)}
    assert needed == set(map(Requirement, (ROOT / "requirements.txt").read_text().splitlines()))


@pytest.mark.parametrize(
    ("source", "target"), [("pipeline_sim", "."), ("pages", "_app/pages"), ("sample_data", "_app/sample_data")]
)
def test_no_file_is_left_behind(site, source, target):
    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("[!.]*.*") if path.suffix != ".pyc"}

    assert files(ROOT / source) <= files(site / "pipeline_sim" / target)


def test_every_page_is_served(server):
    pages = [look(server, "/" if name == "pipeline" else f"/{name}") for name in PAGES]
    assert [error for page in pages for error in page.errors] == []
    assert len(set(map(title, pages))) == len(PAGES)
    assert title(look(server, "/layout?lang=zh")) == catalogue("zh")[title(pages[1])]


def test_it_has_its_samples_and_its_theme(server):
    home = look(server, "/?library=queues")
    assert len(home.stage["pictures"]) == 20
    assert look(server, "/?preset=classic_1").stage["records"]["0"]["text"] == "test line1"
    theme = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())["theme"]
    assert home.session.custom_theme.light.primary_color == theme["light"]["primaryColor"]
    assert home.session.custom_theme.dark.primary_color == theme["dark"]["primaryColor"]
