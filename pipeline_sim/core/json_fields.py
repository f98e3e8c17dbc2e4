"""Settings as the fields of a JSON object, where a path such as batching.capacity leads into a group."""

from collections.abc import Collection, Mapping
from typing import Any

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.fields import declared
from pipeline_sim.core.words import t


def check_known(given: Collection[str], known: Collection[str]) -> None:
    for path in given:
        if path not in known:
            words = {"name": quoted(path), "known": ", ".join(known)}
            raise InputError(t("A scenario has no field {name}. It has: {known}.", **words))
    if "files" not in given:
        raise InputError(t("files is missing. It lists the records in each file, such as [6, 6]."))


def read(document: Mapping[str, Any], kind: type, paths: Mapping[str, str]) -> dict[str, Any]:
    """Return the settings that a document gives, each checked. `paths` says where each one stands."""
    groups = {path.partition(".")[0] for path in paths.values() if "." in path}
    given = {key: value for key, value in document.items() if key not in groups}
    for group in sorted(groups):
        members = document.get(group, {})
        if not isinstance(members, dict):
            raise InputError(t("{name} must hold one JSON object, not {value}.", name=group, value=quoted(members)))
        given |= {f"{group}.{key}": value for key, value in members.items()}
    check_known(given, list(paths.values()))
    fields = declared(kind)
    return {name: fields[name].check(given[path], path) for name, path in paths.items() if path in given}


def write(scenario: object, paths: Mapping[str, str], unused: Collection[str]) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for name, path in paths.items():
        if name not in unused:
            group, _, key = path.rpartition(".")
            value = getattr(scenario, name)
            place = document.setdefault(group, {}) if group else document
            place[key] = list(value) if isinstance(value, tuple) else value
    return document
