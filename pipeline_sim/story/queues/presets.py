"""Ready-made pipelines. Links name them, so a preset's values never change once released."""

from dataclasses import replace
from typing import Any

from pipeline_sim.fields import Choice
from pipeline_sim.link import Settings
from pipeline_sim.scenario.queues import FIELDS
from pipeline_sim.story.queues.symptoms import SYMPTOMS
from pipeline_sim.words import Text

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

_PRESETS: dict[str, tuple[Text, dict[str, Any]]] = {
    "cifar": (Text("CIFAR images"), {}),
    "by_class": (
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
    "two_readers": (
        Text("Two real readers"),
        {"batching": "shuffle_batch_join", "num_epochs": 1, "batch_size": 5},
    ),
    "classic_1": (Text("Classic: batch of 1"), _CLASSIC | {"producer_seed": 12, "capacity": 2, "max_batches": 19}),
    "classic_2": (Text("Classic: batch of 2"), _CLASSIC | {"batch_size": 2, "capacity": 2, "max_batches": 13}),
    "classic_shuffle": (Text("Classic: shuffle_batch"), _CLASSIC_SHUFFLE | {"seed": 26628576, "max_batches": 12}),
    "classic_join": (
        Text("Classic: join of one"),
        _CLASSIC_SHUFFLE | {"batching": "shuffle_batch_join", "num_readers": 1, "seed": 133983, "max_batches": 9},
    ),
    "range": (
        Text("Indices: range producer"),
        _SMALL | {"producer": "range_input_producer", "shuffle": True, "num_epochs": 2},
    ),
    "slice": (
        Text("Rows: slice producer"),
        _SMALL | {"producer": "slice_input_producer", "shuffle": True, "num_epochs": 2},
    ),
    "scheduler": (
        Text("Be the scheduler"),
        _SMALL | {"files": (4,), "num_threads": 2, "batch_size": 2, "schedule": "manual"},
    ),
    "no_runners": (Text("Mistake: runners never started"), _SMALL | {"start_queue_runners": False}),
    "no_initializer": (Text("Mistake: no local initializer"), _SMALL | {"local_variables_initializer": False}),
    "missing_file": (Text("Mistake: a missing file"), _MISSING),
    "no_coordinator": (Text("Mistake: missing file, no Coordinator"), _MISSING | {"coordinator": False}),
    "no_join": (Text("Mistake: missing file, no join"), _MISSING | {"join": False}),
    "empty_list": (Text("Mistake: an empty file list"), _SMALL | {"empty_file_list": True}),
    "empty_files": (Text("Mistake: only empty files"), _SMALL | {"files": (0, 0), "num_epochs": None}),
    "damaged": (Text("Mistake: a damaged record"), _SMALL | {"damaged_record": 7}),
    "two_fetches": (Text("Mistake: labels fetched apart"), _SMALL | {"fetch": "separate"}),
    "extra_fetch": (Text("Mistake: an extra fetch"), _SMALL | {"fetch": "extra"}),
    "last_batch": (Text("Mistake: the last batch lost"), _SMALL | {"batch_size": 5}),
}

# The stage has to draw what it is given, so its limits are lower than the engine's.
MAX_FILES = 12
_STAGE_LIMITS: dict[str, dict[str, Any]] = {
    "files": {"longest": MAX_FILES},
    "capacity": {"high": 200},
    "min_after_dequeue": {"high": 199},
    "batch_size": {"high": 128},
    "producer_capacity": {"high": 1000},
    "num_threads": {"high": 16},
    "num_readers": {"high": 16},
    "num_epochs": {"high": 1000},
    "max_batches": {"high": 5000},
}

SETTINGS = Settings(
    (
        Choice("preset", "cifar", {name: title for name, (title, _) in _PRESETS.items()}, label=Text("Start from")),
        *(
            replace(field, default=_CIFAR.get(field.name, field.default), **_STAGE_LIMITS.get(field.name, {}))
            for field in FIELDS
        ),
        Choice(
            "symptom",
            "none",
            {"none": ""} | {name: symptom.title for name, symptom in SYMPTOMS.items()},
            label=Text("What do you see?"),
        ),
    ),
    {name: values for name, (_, values) in _PRESETS.items()},
    fleeting=("choices",),
)
