"""From the stage to the lab at real size, and back."""

import pytest

from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.shuffle import run
from pipeline_sim.shuffle.settings import SETTINGS, loader_of
from pipeline_sim.stage.staging import stage
from pipeline_sim.ui.pipeline import lab_link
from pipeline_sim.ui.shuffle import sources, stage_link
from tests.pages import open_page


def in_lab(library, preset):
    return lab_link.query(LIBRARIES[library].scenario(LIBRARIES[library].settings.defaults(preset)))


@pytest.mark.parametrize(
    ("library", "preset"),
    [(name, preset) for name in ("tf.data", "torch") for preset in LIBRARIES[name].settings.presets],
)
def test_every_preset_goes_there_and_back(library, preset):
    values, problems = SETTINGS.read(in_lab(library, preset))
    assert not problems
    data, loader = sources.dataset(values), loader_of(values, "a")
    assert len(run(data, loader).order) > 20_000
    assert stage(stage_link.on_stage(data, loader))["library"] == library


@pytest.mark.parametrize(
    ("library", "preset", "said"),
    [
        ("torch", "unsplit", "50,000 of them, up to 4 times"),
        ("torch", "no_set_epoch", "the same order"),
        ("torch", "no_sampler", "up to 2 times"),
        ("torch", "uneven", "unequal numbers of batches"),
        ("torch", "same_crops", "crops its pictures"),
        ("tf.data", "leak", "Validation leaks"),
        ("tf.data", "batch_first", "share a batch"),
        ("tf.data", "shuffled_apart", "another record's label"),
    ],
)
def test_a_broken_setup_is_not_called_well_mixed(library, preset, said):
    page = open_page("shuffle", **in_lab(library, preset))
    assert "Has a fault" in page.subheader[0].value
    assert any(said in text.value.replace("\\", "") for text in page.markdown)


def test_padding_and_a_dropped_last_batch_are_told_but_are_no_fault():
    query = {"a": "torch", "a.sampler": "distributed", "a.world_size": "3", "a.drop_last": "true"}
    page = open_page("shuffle", **query)
    assert "Well mixed" in page.subheader[0].value
    assert any("never delivers 80 of" in text.value for text in page.markdown)
