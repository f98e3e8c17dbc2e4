"""A scenario as JSON. This is a stored format: see docs/formats.md."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.errors import InputError, quoted
from pipeline_sim.scenario.queues import FIELDS, QueueScenario
from pipeline_sim.words import t

VERSION = 1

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
    """Return the scenario in a JSON object, or refuse it, naming the field."""
    given = _flattened(document)
    version = given.pop("version", VERSION)
    if type(version) is not int or version != VERSION:
        raise InputError(t("version is {version}, but this app reads version 1.", version=quoted(version)))
    fields = {_PATHS[field.name]: field for field in FIELDS}
    for path in given:
        if path not in fields:
            raise InputError(
                t("A scenario has no field {name}. It has: {known}.", name=quoted(path), known=", ".join(fields))
            )
    if "files" not in given:
        raise InputError(t("files is missing. It lists the records in each file, such as [6, 6]."))
    scenario = QueueScenario(**{fields[path].name: fields[path].check(value, path) for path, value in given.items()})
    for name in unused(scenario.batching):
        if getattr(scenario, name) != fields[_PATHS[name]].default:
            raise InputError(t("{kind} has no {name}.", kind=scenario.batching, name=_PATHS[name]))
    return scenario


def to_json(scenario: QueueScenario) -> dict[str, Any]:
    document: dict[str, Any] = {"version": VERSION}
    for name, path in _PATHS.items():
        if name not in unused(scenario.batching):
            group, _, key = path.rpartition(".")
            value = getattr(scenario, name)
            place = document.setdefault(group, {}) if group else document
            place[key] = list(value) if isinstance(value, tuple) else value
    return document


def unused(batching: str) -> tuple[str, ...]:
    """Return the settings that a batching function does not take."""
    threads = "num_threads" if batching.endswith("join") else "num_readers"
    return (threads,) if batching.startswith("shuffle") else (threads, "min_after_dequeue", "seed")


def _flattened(document: Mapping[str, Any]) -> dict[str, Any]:
    flat = {key: value for key, value in document.items() if key not in _GROUPS}
    for group in _GROUPS:
        members = document.get(group, {})
        if not isinstance(members, dict):
            raise InputError(t("{name} must hold one JSON object, not {value}.", name=group, value=quoted(members)))
        flat |= {f"{group}.{key}": value for key, value in members.items()}
    return flat
