"""The code that the app writes is read as the pipeline that it was written from."""

from dataclasses import replace

import pytest

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.listing import listing
from pipeline_sim.engine import simulate
from pipeline_sim.libraries.queues import file as queues_file
from pipeline_sim.libraries.queues.presets import SETTINGS
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.libraries.tf_data import program as tf_data
from pipeline_sim.libraries.torch import program as torch
from pipeline_sim.pasted.describing import describe
from pipeline_sim.pasted.reading import read
from pipeline_sim.stage.staging import stage
from tests.chains import draw_chain
from tests.setups import draw_setup


def read_back(code, scenario, ranks=1):
    described = describe(read(code, scenario.files, ranks))
    return described.kind(**described.values)


def flattened(scenario):
    """Where the trunk ends makes no difference to a branch."""
    return {name: scenario.ops + branch for name, branch in scenario.branches.items()}


@pytest.mark.parametrize("seed", range(120))
def test_a_chain(seed):
    scenario = draw_chain(seed, keras=seed % 4 == 0)
    try:
        trace = simulate(scenario)
    except InputError:
        return
    again = read_back(listing(tf_data.passages(scenario)).text, scenario)
    if not trace.failure:
        assert flattened(again) == flattened(scenario)
        assert simulate(again).epochs == trace.epochs


@pytest.mark.parametrize("seed", range(120))
def test_a_loader(seed):
    scenario = draw_setup(seed)
    code = listing([*torch.classes(scenario), *torch.training(scenario)]).text
    assert simulate(read_back(code, scenario, scenario.world_size)).ranks == simulate(scenario).ranks


@pytest.mark.parametrize("preset", SETTINGS.presets)
def test_a_queue_pipeline(preset):
    scenario = LIBRARIES["queues"].scenario(SETTINGS.defaults(preset))
    # The code doesn't say what is wrong with the files, or how the threads are scheduled.
    plain = replace(
        scenario,
        files=[count or 0 for count in scenario.files],
        damaged_record=None,
        empty_file_list=False,
        schedule="settled",
        data="cifar10",
    )
    want = queues_file.to_json(plain) | {"files": list(plain.files) if plain.reads_files else [plain.total]}
    want["session"]["join"] &= plain.coordinator
    assert queues_file.to_json(read_back(stage(scenario)["code"]["text"], plain)) == want
