"""Any library's scenario as JSON. This is a stored format: see docs/formats.md."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.errors import InputError, quoted
from pipeline_sim.scenario import LIBRARY, AnyScenario, queues_file, tf_data_file, torch_file
from pipeline_sim.words import t

VERSION = 1
_FORMATS = {"queues": queues_file, "tf.data": tf_data_file, "torch": torch_file}


def from_json(document: Mapping[str, Any]) -> AnyScenario:
    """Return the scenario in a JSON object, or refuse it, naming the field."""
    given = dict(document)
    version = given.pop("version", VERSION)
    if type(version) is not int or version != VERSION:
        raise InputError(t("version is {version}, but this app reads version 1.", version=quoted(version)))
    library = LIBRARY.check(given.pop("library", LIBRARY.default))
    scenario: AnyScenario = _FORMATS[library].from_json(given)
    return scenario


def to_json(scenario: AnyScenario) -> dict[str, Any]:
    library = {} if scenario.library == LIBRARY.default else {"library": scenario.library}
    return {"version": VERSION, **library, **_FORMATS[scenario.library].to_json(scenario)}
