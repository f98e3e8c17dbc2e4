"""Runs any library's scenario, in plain Python, with no clock and no global random state."""

from typing import Any

from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.stage.records import sample_records


def simulate(scenario: BaseScenario) -> Any:
    """Run a scenario until its program ends or hangs, and return its library's trace. It is the same every time."""
    return LIBRARIES[scenario.library].simulate(scenario, sample_records(scenario))
