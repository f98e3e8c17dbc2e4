"""The stage's view, and what it needs beside a run."""

from collections.abc import Callable, Sequence
from typing import Any

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Whole
from pipeline_sim.core.library import Values
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.presets import MAX_FILES
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import Text, language, t
from pipeline_sim.libraries.registry import LIBRARIES, LIBRARY
from pipeline_sim.stage.positions import positions
from pipeline_sim.stage.records import own_settings, plain_name, records_of
from pipeline_sim.stage.staging import Stage, stage
from pipeline_sim.web import results
from pipeline_sim.web.pages.reading import Reading
from pipeline_sim.web.palette import PALETTE

VIEW = "stage/main.js"
PANELS = ("remarks", "trouble", "output", "code", "counters", "size")
HEAVY_TO_SEND = 3000  # steps


def staged(scenario: BaseScenario, own_files: Sequence[DataFile] = (), panels: Sequence[str] = PANELS) -> Stage:
    """Return the player's data."""
    run = _kept(stage, scenario, own_files)
    pause(heavy=len(run["steps"]) > HEAVY_TO_SEND)
    return dressed(run, panels)


def scenario_of(values: Values, files: Sequence[DataFile]) -> tuple[BaseScenario, Sequence[DataFile]]:
    """Return the scenario in the stage's settings, and those of the viewer's files that it reads, in its order."""
    library = LIBRARIES[values[LIBRARY.name]]
    if values["data"] != "own":
        return library.scenario(values), ()
    if not files:
        raise InputError(
            t("This run is on your own files, and files are never part of a link. Add them in the sidebar.")
        )
    if len(files) > MAX_FILES:
        raise InputError(
            t(
                "You have {count} files, and the stage draws at most {limit}. Remove some, or use the shuffle lab.",
                count=len(files), limit=MAX_FILES,
            )
        )  # fmt: skip
    if library.kind.sorts_files:
        files = sorted(files, key=plain_name)
    return library.scenario({**values, **own_settings(files, library.kind)}), files


def followed(link: Reading, scenario: BaseScenario, default: int | None = None) -> int | None:
    number: int | None = link.view(Whole("follow", default, 0, max(0, scenario.total - 1), Text("no record")))
    return number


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
