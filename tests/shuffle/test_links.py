"""From the stage to the lab at real size, and back."""

from dataclasses import dataclass, replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pipeline_sim.core.fields import Switch, declared, setting
from pipeline_sim.core.scaling import fits_stage, scale
from pipeline_sim.libraries.registry import LIBRARIES, LOADERS, library_in
from pipeline_sim.libraries.tf_data.ops import chain
from pipeline_sim.libraries.torch import order
from pipeline_sim.libraries.torch.scenario import TorchScenario
from pipeline_sim.shuffle import Dataset, Queue, TfChain, TfData, Torch, run
from pipeline_sim.shuffle.lab_data import DESCRIPTION
from pipeline_sim.shuffle.links import to_lab, to_stage
from pipeline_sim.shuffle.settings import SETTINGS, loader_of
from pipeline_sim.stage.staging import stage
from tests.chains import chains
from tests.pages import open_page
from tests.scenarios import scenarios
from tests.setups import setups

# The lab has nothing to shuffle if the program fails, and no learner to choose who moves.
ONLY_ON_STAGE = {
    "scheduler", "no_runners", "no_initializer", "missing_file", "no_coordinator", "no_join", "empty_list",
    "empty_files", "damaged",
}  # fmt: skip


def preset_of(library, preset):
    return LIBRARIES[library].scenario(LIBRARIES[library].settings.defaults(preset))


def in_lab(library, preset):
    return to_lab(preset_of(library, preset)).query


def in_use(scenario):
    unused = LIBRARIES[scenario.library].unused(vars(scenario))
    return {name: getattr(scenario, name) for name in declared(type(scenario)) if name not in unused}


def there_and_back(scenario):
    there = to_lab(scenario)
    values, problems = SETTINGS.read(there.query)
    data, loader = Dataset.described(*(values[field.name] for field in DESCRIPTION)), loader_of(values, "a")
    assert in_use(replace(loader.scenario(data.files), data=scenario.data)) == in_use(there.scaled.scenario)
    back = to_stage(values, data, loader)
    library = library_in(back.query)
    staged, more_problems = library.settings.read(back.query)
    assert not problems + more_problems
    assert in_use(library.scenario(staged)) == in_use(scenario)
    for link in there, back:
        for name, value in in_use(there.scaled.scenario).items():
            if isinstance(value, int) and value != getattr(scenario, name):
                assert f"{name} from " in link.scaled.sentence
    return data, loader


@pytest.mark.parametrize(
    ("library", "preset"), [(name, preset) for name in LIBRARIES for preset in LIBRARIES[name].settings.presets]
)
def test_every_preset_goes_there_and_back(library, preset):
    scenario = preset_of(library, preset)
    if preset in ONLY_ON_STAGE:
        assert to_lab(scenario) is None
        return
    data, loader = there_and_back(scenario)
    if library != "queues" or preset in ("cifar", "classic_join", "two_fetches"):  # the engine takes a second each
        assert len(run(data, loader).order) > 20_000


@settings(max_examples=300)
@given(scenarios() | chains() | chains(keras=True) | setups())
def test_any_scenario_comes_back_the_same(scenario):
    assume(fits_stage(LIBRARIES[scenario.library], scenario) and to_lab(scenario))
    there_and_back(scenario)


@settings(max_examples=60)
@given(scenarios() | chains() | setups(), st.sampled_from([2500, 60_000, 1_281_167]), st.sampled_from([1, 5, 1024]))
def test_any_scenario_of_real_size_can_be_made_to_fit_the_stage(scenario, records, files):
    assume(link := to_lab(scenario))
    weights = {"weights": (2,) * files} if scenario.library == "torch" else {}
    real = replace(link.scaled.scenario, files=(max(records, 60_000) // files,) * files, **weights)
    small = scale(LIBRARIES[real.library], real)
    assert fits_stage(LIBRARIES[real.library], small.scenario)
    assert f"the records from {real.total:,} to {small.scenario.total}" in small.sentence


@pytest.mark.parametrize(
    ("loader", "files", "kind"),
    [
        (Torch(batch_size=128), [128 * 100 + 1], "BATCH_OF_ONE"),
        (Torch(batch_size=128), [128 * 100], None),
        (Torch(dataset="iterable", split="files_by_worker", num_workers=8), [640] * 5, "IDLE"),
        (Torch(dataset="iterable", split="files_by_rank_and_worker", num_workers=8, world_size=8), [64] * 1024, None),
        (Torch(dataset="iterable", split="files_by_rank_and_worker", num_workers=2, world_size=8), [64] * 17, "UNE"),
        (TfChain(ops=chain("files().shuffle(50000,seed=1).batch(128)"), steps_per_epoch=391), [50_000], None),
        (TfChain(ops=chain("files().shuffle(50000,seed=1).batch(128)"), steps_per_epoch=392), [50_000], "RAN_OUT"),
    ],
)
def test_scaling_down_neither_loses_a_fault_nor_makes_one(loader, files, kind):
    small = scale(LIBRARIES[loader.kind.library], loader.scenario(files)).scenario
    found = run(Dataset.described(small.total, len(small.files), 2), type(loader).of(small)).findings
    assert any(kind in each.kind.name for each in found) if kind else not found


@pytest.mark.parametrize("loader", [Queue(min_after_dequeue=20_000, capacity=20_384, epochs=90), TfData(), Torch()])
def test_a_setup_that_began_in_the_lab_plays_on_the_stage(loader):
    link = to_stage(SETTINGS.defaults(), Dataset.described(50_000, 100, 10), loader)
    assert stage(link.scaled.scenario)["steps"]


def test_a_setting_that_is_added_to_a_scenario_reaches_the_lab():
    @dataclass(frozen=True)
    class Resuming(TorchScenario):
        resumes: bool = setting(Switch("resumes", False))

    class InLab(Torch):
        kind = Resuming

    assert order.covers(InLab().scenario([9]))
    assert InLab(resumes=True).scenario([9]).resumes
    assert not order.covers(InLab(resumes=True).scenario([9]))  # so the engine runs it
    assert InLab(resumes=True).deliver([9]).records.tolist() == Torch().deliver([9]).records.tolist()


def test_loaders_that_share_a_name_in_links_agree_on_its_values():
    seen = {}
    for kind in LOADERS.values():
        for name, field in kind.fields().items():
            first = seen.setdefault(name, field)
            assert (type(field), field.default) == (type(first), first.default), name


@pytest.mark.parametrize(
    ("library", "preset", "said"),
    [
        ("torch", "unsplit", "50,000 of them up to 4 times"),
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
