"""What is said of a pasted program, held against the program itself on the real library."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from pipeline_sim.pasted.reading import read
from tests.pasted.programs import programs

MODULES = {"torch": "torch", "tf_data": "tensorflow"}


def really(cases, folder):
    path = folder / "programs.json"
    path.write_text(json.dumps([(each.code, each.files, each.ranks) for each in cases]), "utf-8")
    subprocess.run([sys.executable, Path(__file__).with_name("recorder.py"), path], check=True, timeout=600)
    return json.loads(path.read_text("utf-8"))


@pytest.mark.parametrize("library", MODULES)
def test_an_order_that_is_called_exact_is_the_librarys(library, tmp_path):
    if not find_spec(MODULES[library]):
        pytest.skip(f"{MODULES[library]} is not installed")
    cases = [each for each in programs(library) if each.knowable]
    said = {each.name: read(each.code, each.files, each.ranks).ranks for each in cases}
    assert said == dict(zip(said, really(cases, tmp_path), strict=True))
