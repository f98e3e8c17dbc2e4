"""Ready-made DataLoaders."""

from typing import Any

from pipeline_sim.core.presets import Preset, settings_of
from pipeline_sim.core.words import Text
from pipeline_sim.libraries.torch.scenario import TorchScenario

_CIFAR = {"files": (4, 4, 4), "epochs": 2, "sampler": "random", "seed": 1, "batch_size": 3, "num_workers": 2}
_STREAM: dict[str, Any] = {"dataset": "iterable", "epochs": 1, "batch_size": 2}
_WEIGHTED: dict[str, Any] = {
    "data": "by_class", "files": (10, 2), "sampler": "weighted", "batch_size": 4, "num_workers": 0, "epochs": 1,
}  # fmt: skip
_RANKS: dict[str, Any] = {"world_size": 2, "sampler": "distributed", "num_workers": 0}

EXAMPLES = {
    "cifar": Preset(Text("CIFAR images"), {}),
    "no_workers": Preset(Text("No workers"), {"num_workers": 0}),
    "slow_worker": Preset(
        Text("A slow worker"), {"files": (6, 6, 6), "batch_size": 2, "num_workers": 3, "slow_worker": 0, "epochs": 1}
    ),
    "split": Preset(Text("Train and validation"), {"validation": 3}),
    "iterable": Preset(Text("An IterableDataset"), _STREAM | {"files": (4, 4, 4, 4), "split": "files_by_worker"}),
    "ranks": Preset(Text("Two ranks"), _RANKS),
    "weighted": Preset(Text("Weighted sampling"), _WEIGHTED),
}
MISTAKES: dict[str, dict[str, Any]] = {
    "unsplit": _STREAM | {"files": (4, 4), "num_workers": 4},
    "unsplit_ranks": _STREAM | {"files": (4, 4), "world_size": 2, "split": "records_by_worker"},
    "few_files": _STREAM | {"files": (4, 4), "num_workers": 4, "split": "files_by_worker"},
    "no_set_epoch": _RANKS | {"set_epoch": False},
    "no_sampler": _RANKS | {"sampler": "random", "epochs": 1},
    "padding": _RANKS | {"files": (5, 4, 4), "validation": 5, "batch_size": 2, "epochs": 1},
    "uneven": _STREAM | _RANKS | {"files": (4, 4, 4), "split": "files_by_rank_and_worker"},
    "short_batches": _STREAM | {"files": (5, 5, 5), "batch_size": 3, "num_workers": 3, "split": "files_by_worker"},
    "batch_of_one": {"files": (5, 4, 4), "batch_size": 4, "epochs": 1},
    "reseeded": {"reseed": True},
    "class_weights": _WEIGHTED | {"weights_for": "classes"},
    "same_draws": _WEIGHTED | {"world_size": 2},
    "resumed": {"num_workers": 0, "stop_after": 6, "restores": "position"},
    "sharded_twice": _RANKS | {"files": (4, 4, 4, 4), "prepared": True, "batch_size": 2, "epochs": 1},
    "shared_transform": {"validation": 3, "crop": "torch", "num_workers": 0},
    "same_crops": {"crop": "numpy", "epochs": 1},
}

SETTINGS = settings_of(
    TorchScenario,
    _CIFAR,
    {"epochs": 20, "world_size": 4, "num_workers": 8, "prefetch_factor": 8, "batch_size": 128, "slow_worker": 7},
    EXAMPLES,
    MISTAKES,
)
