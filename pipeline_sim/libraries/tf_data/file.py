"""A tf.data scenario as JSON. This is a stored format: see docs/formats.md."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.fields import declared
from pipeline_sim.core.json_fields import check_known
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data.ops import Chain, op_of
from pipeline_sim.libraries.tf_data.scenario import CHAINS, SPLITS, WORKERS, ChainScenario

_PLAIN = [name for name in declared(ChainScenario) if name not in CHAINS]


def from_json(document: Mapping[str, Any]) -> ChainScenario:
    check_known(document, [*_PLAIN, "ops", "labels", "branches"])
    if "ops" not in document:
        raise InputError(t("{name} must be given.", name="ops"))
    branches = document.get("branches") or {}
    if not isinstance(branches, dict) or tuple(branches) not in ((), SPLITS[:1], SPLITS, WORKERS):
        raise InputError(t("branches must name train, or train then validation, or worker0 then worker1."))
    chains = {name: document[name] for name in ("ops", "labels") if name in document} | branches
    settings: dict[str, Any] = {name: document[name] for name in _PLAIN if name in document}
    settings |= {name: _chain(name, listed) for name, listed in chains.items()}
    scenario = ChainScenario(**settings)
    if "labels" in document and not scenario.zips:
        raise InputError(t("labels is given, but ops has no zip to take them."))
    return scenario


def to_json(scenario: ChainScenario) -> dict[str, Any]:
    chains = {name: [{"op": op.name} | asdict(op) for op in chain] for name, chain in scenario.chains.items()}
    branches = {name: chains.pop(name) for name in scenario.branches}
    plain = {name: getattr(scenario, name) for name in _PLAIN} | {"files": list(scenario.files)}
    return plain | chains | {"branches": branches}


def _chain(name: str, listed: object) -> Chain:
    if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
        raise InputError(t("{name} must be a list of objects, not {value}.", name=name, value=quoted(listed)))
    try:
        return tuple(op_of(entry.get("op"), {k: v for k, v in entry.items() if k != "op"}) for entry in listed)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
