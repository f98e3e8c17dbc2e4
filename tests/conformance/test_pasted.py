"""What is said of a pasted program, held against the program itself on the real library."""

import json
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from pipeline_sim.pasted.examples import EXAMPLES
from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.pasted.reading import read
from tests.pasted.programs import Program, programs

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


def with_its_fix(name):
    code = EXAMPLES[name][1]
    return code, Explanation(code).problems[0].fixed


@pytest.mark.parametrize("library", MODULES)
def test_an_example_and_its_fix_run_as_they_are_said_to(library, tmp_path):
    if not find_spec(MODULES[library]):
        pytest.skip(f"{MODULES[library]} is not installed")
    named = [re.sub(r"in (\w+):(\s+)print\(", r'in \1:\2print("\1", ', code) for code in with_its_fix(library)]
    assert really([Program("", code, None, 1) for code in named], tmp_path) == [read(code).ranks for code in named]


@pytest.mark.skipif(not find_spec("tensorflow"), reason="tensorflow is not installed")
def test_the_queue_examples_fix_pairs_each_image_with_its_label():
    code = "tf.reset_default_graph()\n".join(with_its_fix("queues"))
    printed = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True, timeout=300)
    assert printed.stdout.splitlines() == [
        "[0 1 2] [3 4 5]",
        "[6 7 8] [ 9 10 11]",
        "[0 1 2] [0 1 2]",
        "[3 4 5] [3 4 5]",
    ]
