"""The code that the stage shows, run on PyTorch with real workers and ranks, prints the engine's batches."""

import re

import pytest

from pipeline_sim.engine import simulate
from pipeline_sim.story.records import sample_records
from pipeline_sim.story.torch.program import PATIENCE, code
from tests.conformance.forking import FIRST_SEED, forking, start, until
from tests.setups import draw_setup


@pytest.fixture(scope="module")
def forker():
    pytest.importorskip("torch", reason="PyTorch is not installed: pip install '.[torch]'")
    with forking("torch") as process:
        yield process


def by_rank(text):
    return sorted(text.splitlines(), key=lambda line: line.split()[1])


def check(forker, scenario, folder):
    trace = simulate(scenario)
    program = code(trace, sample_records(scenario))
    text = program.download.replace(PATIENCE, "timedelta(seconds=4)") if trace.stuck else program.download
    _, (out, err, _, status) = start(forker, text, folder)
    until(status.read_text)
    assert int(status.read_text()) == bool(trace.stuck), err.read_text()
    assert ("Timed out waiting" in err.read_text()) == bool(trace.stuck)
    printed, expected = out.read_text(), program.prints
    if scenario.doubts():
        printed, expected = (re.sub("'.*?'", "", text) for text in (printed, expected))
    elif scenario.crop == "torch" and not scenario.seeds_globally:
        printed, expected = (re.sub(r" at \d,\d", "", text) for text in (printed, expected))
    assert by_rank(printed) == by_rank(expected)


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 60))
def test_fresh_setups(forker, tmp_path, seed):
    check(forker, draw_setup(seed), tmp_path)
