"""The stage, inside a page or as a file."""

from collections.abc import Sequence
from functools import lru_cache

from pipeline_sim.formats.datafile import DataFile
from pipeline_sim.scenario import Scenario
from pipeline_sim.story.stage import Stage, stage
from pipeline_sim.ui.palette import PALETTE
from pipeline_sim.words import language

VIEW = "pipeline/main.js"
PANELS = ("remarks", "trouble", "output", "code", "counters", "size")


def staged(scenario: Scenario, own_files: Sequence[DataFile] = (), panels: Sequence[str] = PANELS) -> Stage:
    """Return the player's data. Runs on samples are shared between viewers, and runs on uploads never are."""
    run = stage(scenario, own_files) if own_files else _shared(scenario, language.get())
    return run | {"palette": PALETTE, "panels": panels}


@lru_cache(maxsize=24)
def _shared(scenario: Scenario, _language: str) -> Stage:
    return stage(scenario)
