"""A PyTorch scenario as JSON. This is a stored format: see docs/formats.md."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.core import json_fields
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import declared
from pipeline_sim.core.words import t
from pipeline_sim.libraries.torch.scenario import TorchScenario, unused

_GROUPS = {
    "dataset": ("split", "equal_shares", "validation", "split_seed", "crop", "augments"),
    "sampler": (
        "seed",
        "seeded_by",
        "reseed",
        "indices",
        "shuffle",
        "set_epoch",
        "pad_validation",
        "weights",
        "weights_for",
        "seed_by_rank",
    ),
    "loader": (
        "batch_size",
        "drop_last",
        "num_workers",
        "prefetch_factor",
        "persistent_workers",
        "slow_worker",
        "prepared",
    ),
}
_PATHS = (
    {name: name for name in declared(TorchScenario)}
    | {name: f"{group}.{name}" for group, names in _GROUPS.items() for name in names}
    | {"dataset": "dataset.kind", "sampler": "sampler.kind", "sampler_drop_last": "sampler.drop_last"}
    | {"stop_after": "resume.after_batches", "restores": "resume.restores"}
)


def from_json(document: Mapping[str, Any]) -> TorchScenario:
    scenario = TorchScenario(**json_fields.read(document, TorchScenario, _PATHS))
    for name in unused(vars(scenario)):
        if getattr(scenario, name) != declared(TorchScenario)[name].default:
            raise InputError(t("{name} has no meaning with this dataset, sampler and num_workers.", name=_PATHS[name]))
    return scenario


def to_json(scenario: TorchScenario) -> dict[str, Any]:
    return json_fields.write(scenario, _PATHS, unused(vars(scenario)) + ("stop_after",) * (scenario.stop_after is None))
