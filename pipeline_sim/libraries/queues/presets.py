"""Ready-made queue pipelines."""

from typing import Any

from pipeline_sim.core.fields import Choice
from pipeline_sim.core.mistakes import SYMPTOMS
from pipeline_sim.core.presets import Preset, settings_of
from pipeline_sim.core.words import Text
from pipeline_sim.libraries.queues.scenario import QueueScenario

# A batch of 6 is more than the 4 records between the level and the capacity, so the reader is seen waiting on a
# full queue and the trainer at the level. Two epochs show a boundary, a close, and 4 records left over.
_CIFAR: dict[str, Any] = {
    "files": (5, 5, 5, 5), "num_epochs": 2, "producer_seed": 1, "max_batches": 50,
    "batching": "shuffle_batch", "batch_size": 6, "capacity": 8, "min_after_dequeue": 4, "seed": 1, "num_readers": 2,
}  # fmt: skip
_CLASSIC = {"data": "text", "files": (6, 6), "num_epochs": None, "batching": "batch", "batch_size": 1}
_CLASSIC_SHUFFLE = _CLASSIC | {"batching": "shuffle_batch", "capacity": 4, "min_after_dequeue": 2}
_SMALL = {"files": (4, 4, 4), "shuffle": False, "num_epochs": 1, "batching": "batch", "batch_size": 3, "capacity": 4}
_MISSING = _SMALL | {"files": (4, None, 4)}

EXAMPLES = {
    "cifar": Preset(Text("CIFAR images"), {}),
    "by_class": Preset(
        Text("One class per file"),
        {
            "data": "by_class",
            "files": (8, 8, 8),
            "num_epochs": 1,
            "batch_size": 4,
            "capacity": 4,
            "min_after_dequeue": 2,
        },
    ),
    "two_readers": Preset(
        Text("Two readers"),
        {"batching": "shuffle_batch_join", "num_epochs": 1, "batch_size": 5},
    ),
    "classic_1": Preset(
        Text("Text lines, one at a time"), _CLASSIC | {"producer_seed": 12, "capacity": 2, "max_batches": 19}
    ),
    "classic_2": Preset(
        Text("Text lines, two at a time"), _CLASSIC | {"batch_size": 2, "capacity": 2, "max_batches": 13}
    ),
    "classic_shuffle": Preset(Text("Text lines, shuffled"), _CLASSIC_SHUFFLE | {"seed": 26628576, "max_batches": 12}),
    "classic_join": Preset(
        Text("Text lines, shuffle_batch_join"),
        _CLASSIC_SHUFFLE | {"batching": "shuffle_batch_join", "num_readers": 1, "seed": 133983, "max_batches": 9},
    ),
    "range": Preset(
        Text("Indices: range producer"),
        _SMALL | {"producer": "range_input_producer", "shuffle": True, "num_epochs": 2},
    ),
    "slice": Preset(
        Text("Rows: slice producer"),
        _SMALL | {"producer": "slice_input_producer", "shuffle": True, "num_epochs": 2},
    ),
    "scheduler": Preset(
        Text("Be the scheduler"),
        _SMALL | {"files": (4,), "num_threads": 2, "batch_size": 2, "schedule": "manual"},
    ),
}
MISTAKES: dict[str, dict[str, Any]] = {
    "no_runners": _SMALL | {"start_queue_runners": False},
    "no_initializer": _SMALL | {"local_variables_initializer": False},
    "missing_file": _MISSING,
    "no_coordinator": _MISSING | {"coordinator": False},
    "no_join": _MISSING | {"join": False},
    "empty_list": _SMALL | {"empty_file_list": True},
    "empty_files": _SMALL | {"files": (0, 0), "num_epochs": None},
    "damaged": _SMALL | {"damaged_record": 7},
    "two_fetches": _SMALL | {"fetch": "separate"},
    "extra_fetch": _SMALL | {"fetch": "extra"},
    "last_batch": _SMALL | {"batch_size": 5},
}

SETTINGS = settings_of(
    QueueScenario,
    _CIFAR,
    {
        "capacity": 200, "min_after_dequeue": 199, "batch_size": 128, "producer_capacity": 1000, "num_threads": 16,
        "num_readers": 16, "num_epochs": 1000, "max_batches": 5000,
    },
    EXAMPLES,
    MISTAKES,
    Choice("symptom", "none", dict.fromkeys(("none", *SYMPTOMS), "")),
)  # fmt: skip
