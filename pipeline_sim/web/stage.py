"""The stage's view, and what it needs beside a run."""

from collections.abc import Callable, Sequence
from typing import Any

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import language
from pipeline_sim.stage.positions import positions
from pipeline_sim.stage.records import records_of
from pipeline_sim.stage.staging import Stage, stage
from pipeline_sim.web import results
from pipeline_sim.web.palette import PALETTE

VIEW = "stage/main.js"
PANELS = ("remarks", "trouble", "output", "code", "counters", "size")
HEAVY_TO_SEND = 3000  # steps


def staged(scenario: BaseScenario, own_files: Sequence[DataFile] = (), panels: Sequence[str] = PANELS) -> Stage:
    """Return the player's data."""
    run = _kept(stage, scenario, own_files)
    pause(heavy=len(run["steps"]) > HEAVY_TO_SEND)
    return dressed(run, panels)


def dressed(run: Stage, panels: Sequence[str] = PANELS) -> Stage:
    return run | {"palette": PALETTE, "panels": panels, "folded": panels is PANELS}


def over_many_seeds(scenario: BaseScenario, own_files: Sequence[DataFile]) -> dict[str, Any]:
    return _kept(_positions, scenario, own_files)


def _positions(scenario: BaseScenario, own_files: Sequence[DataFile]) -> dict[str, Any]:
    run = staged(scenario, own_files)
    return positions(scenario, records_of(scenario, own_files), run["records"], len(run["steps"]))


def _kept(
    make: Callable[[BaseScenario, Sequence[DataFile]], dict[str, Any]],
    scenario: BaseScenario,
    files: Sequence[DataFile],
) -> dict[str, Any]:
    """Results on samples are shared between viewers, and those on a viewer's own files never are."""
    return results.kept((make, scenario, *files, language.get()), lambda: make(scenario, files), private=bool(files))
