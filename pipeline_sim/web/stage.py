"""The stage's view, and what it needs beside a run. A notebook uses these without Streamlit."""

from collections.abc import Sequence

from pipeline_sim.stage.staging import Stage
from pipeline_sim.web.palette import PALETTE

VIEW = "stage/main.js"
PANELS = ("remarks", "trouble", "output", "code", "counters", "size")


def dressed(run: Stage, panels: Sequence[str] = PANELS) -> Stage:
    return run | {"palette": PALETTE, "panels": panels, "folded": panels is PANELS}
