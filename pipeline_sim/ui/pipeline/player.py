"""The stage, inside a page or as a file."""

from collections.abc import Sequence
from functools import partial

from pipeline_sim.formats.datafile import DataFile
from pipeline_sim.scenario.queues import QueueScenario
from pipeline_sim.story.stage import Stage, stage
from pipeline_sim.ui.palette import PALETTE
from pipeline_sim.ui.shelf import Shelf
from pipeline_sim.words import language

VIEW = "pipeline/main.js"
PANELS = ("remarks", "trouble", "output", "code", "counters", "size")

# A step takes about 0.8 kB, and the pictures and program about as much as 100 steps, so this is some 60 MB:
# two of the largest runs, or 250 of the usual size.
_shared = Shelf[Stage](70_000, lambda run: len(run["steps"]) + 100)


def staged(scenario: QueueScenario, own_files: Sequence[DataFile] = (), panels: Sequence[str] = PANELS) -> Stage:
    """Return the player's data. Runs on samples are shared between viewers, and runs on uploads never are."""
    make = partial(stage, scenario, own_files)
    run = make() if own_files else _shared.get((scenario, language.get()), make)
    return run | {"palette": PALETTE, "panels": panels}
