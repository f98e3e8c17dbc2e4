"""A queue scenario as JSON. This is a stored format: see docs/formats.md."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.core import json_fields
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import declared
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.scenario import FIELDS, QueueScenario

_GROUPS = {
    "producer": ("shuffle", "num_epochs"),
    "batching": (
        "batch_size", "capacity", "min_after_dequeue", "seed", "num_threads", "num_readers",
        "allow_smaller_final_batch",
    ),
    "session": ("start_queue_runners", "local_variables_initializer", "coordinator", "join", "should_stop", "fetch"),
}  # fmt: skip
_PATHS = (
    {field.name: field.name for field in FIELDS}
    | {name: f"{group}.{name}" for group, names in _GROUPS.items() for name in names}
    | {"producer": "producer.kind", "batching": "batching.kind"}
    | {"producer_capacity": "producer.capacity", "producer_seed": "producer.seed"}
)


def from_json(document: Mapping[str, Any]) -> QueueScenario:
    scenario = QueueScenario(**json_fields.read(document, QueueScenario, _PATHS))
    for name in unused(scenario.batching):
        if getattr(scenario, name) != declared(QueueScenario)[name].default:
            raise InputError(t("{kind} has no {name}.", kind=scenario.batching, name=_PATHS[name]))
    return scenario


def to_json(scenario: QueueScenario) -> dict[str, Any]:
    return json_fields.write(scenario, _PATHS, unused(scenario.batching))


def unused(batching: str) -> tuple[str, ...]:
    """Return the settings that a batching function does not take."""
    threads = "num_threads" if batching.endswith("join") else "num_readers"
    return (threads,) if batching.startswith("shuffle") else (threads, "min_after_dequeue", "seed")
