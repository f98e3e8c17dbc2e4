"""The entry in the registry, and how the settings are laid out."""

from collections.abc import Iterator

from pipeline_sim.core.controls import Group
from pipeline_sim.core.library import Library, Values
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.torch import file, positions, presets, report, scaling, timing
from pipeline_sim.libraries.torch.engine.simulation import simulate_torch
from pipeline_sim.libraries.torch.loader import Torch
from pipeline_sim.libraries.torch.narration.story import narrate
from pipeline_sim.libraries.torch.scenario import TorchScenario, unused


def _groups(values: Values) -> Iterator[Group]:
    yield Group("", ["sampler", "split", "weights", "batch_size", "num_workers", "world_size"])
    yield Group(t("Records and files"), ["data", "dataset", "files", "epochs", "crop", "augments"])
    yield Group(t("Validation"), ["validation", "split_seed", "pad_validation"])
    yield Group(t("Order and seed"), ["seed", "seeded_by", "reseed", "set_epoch", "shuffle", "indices"])
    yield Group(t("Weighted sampling"), ["weights_for", "seed_by_rank"])
    yield Group(t("Equal shares"), ["sampler_drop_last", "equal_shares", "prepared"])
    yield Group(t("Workers and batches"), ["drop_last", "prefetch_factor", "persistent_workers", "slow_worker"])
    yield Group(t("Stop and resume"), ["stop_after", "restores"])


TORCH = Library(
    kind=TorchScenario,
    title="PyTorch",
    introduction=Text("A sampler picks the order. Workers fetch."),
    settings=presets.SETTINGS,
    unused=unused,
    groups=_groups,
    from_json=file.from_json,
    to_json=file.to_json,
    simulate=lambda scenario, records: simulate_torch(scenario),
    narrate=narrate,
    batches=positions.batches,
    earliest=positions.earliest,
    latest=positions.latest,
    result=report.result,
    table=report.table,
    loader=Torch,
    scaled=scaling.scaled,
    remainders=scaling.remainders,
    timed=timing.timed,
)
