"""The code that the stage shows, run on PyTorch with real workers and ranks, prints the engine's batches."""

import re
from dataclasses import replace

import pytest

from pipeline_sim.engine import simulate
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.libraries.torch.download import PATIENCE, code
from pipeline_sim.libraries.torch.narration.story import ONE_VALUE, narrate
from pipeline_sim.stage.records import sample_records
from tests.conformance.forking import FIRST_SEED, forking, start, until
from tests.setups import draw_setup

LIBRARY = LIBRARIES["torch"]


@pytest.fixture(scope="module")
def forker(torch):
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


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 40))
def test_fresh_setups(forker, tmp_path, seed):
    check(forker, draw_setup(seed), tmp_path)


RARE = {
    "weighted": {"sampler": "weighted", "dataset": "map", "num_workers": 0},
    "resumed": {"stop_after": 2, "dataset": "map", "prepared": False, "epochs": 2},
    "prepared": {"sampler": "distributed", "dataset": "map", "world_size": 2, "prepared": True, "num_workers": 0},
}


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 4))
@pytest.mark.parametrize("kind", RARE)
def test_setups_that_are_rarely_drawn(forker, tmp_path, kind, seed):
    check(forker, draw_setup(seed, **RARE[kind]), tmp_path)


@pytest.mark.parametrize("name", LIBRARY.settings.presets)
def test_each_preset_and_its_fix(forker, tmp_path, name):
    scenario = LIBRARY.scenario(LIBRARY.settings.defaults(name))
    check(forker, scenario, tmp_path)
    if trouble := narrate(scenario, sample_records(scenario)).trouble:
        for number, fix in enumerate(fix for fix in trouble.faults[0].fixes if fix.changes):
            (tmp_path / str(number)).mkdir()
            check(forker, replace(scenario, **fix.changes), tmp_path / str(number))


def test_the_message_for_a_batch_of_one(torch):
    with pytest.raises(ValueError, match=ONE_VALUE.split(": ")[1]):
        torch.nn.BatchNorm1d(3)(torch.zeros(1, 3))
