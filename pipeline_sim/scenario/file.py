"""Any library's scenario as JSON. This is a stored format: see docs/formats.md."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import t
from pipeline_sim.libraries.registry import LIBRARIES, LIBRARY

VERSION = 1


def from_json(document: Mapping[str, Any]) -> BaseScenario:
    """Return the scenario in a JSON object, or refuse it, naming the field."""
    given = dict(document)
    version = given.pop("version", VERSION)
    if type(version) is not int or version != VERSION:
        raise InputError(t("version is {version}, but this app reads version 1.", version=quoted(version)))
    library = LIBRARY.check(given.pop("library", LIBRARY.default))
    return LIBRARIES[library].from_json(given)


def to_json(scenario: BaseScenario) -> dict[str, Any]:
    library = {} if scenario.library == LIBRARY.default else {"library": scenario.library}
    return {"version": VERSION, **library, **LIBRARIES[scenario.library].to_json(scenario)}
