"""Draws the comparison and the queue sizes for a set-up, on any page."""

from collections.abc import Callable
from typing import Any

from pipeline_sim.feeding import Setup, Way
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.ui import component
from pipeline_sim.web.feeding.comparison import COMPARISON, STEPS, kept
from pipeline_sim.web.feeding.drawing import comparison_data, margins_data

_MARGINS = "feeding/margins.js"


def show_comparison(
    setup: Setup,
    *,
    key: str = "feeding",
    way: Way = Way.ONE_READER,
    moment: Moment = Moment.MID_RUN,
    on_pick: Callable[[Way, Moment], None] | None = None,
) -> None:
    """Draw the answer, the ways side by side, and a close-up of one. The browser handles picks by itself."""

    def picked(step: Any) -> None:
        if on_pick and type(step) is int and 0 <= step < len(STEPS):
            on_pick(*STEPS[step])

    step = STEPS.index((way, moment))
    data = kept(comparison_data, setup) | ({"inLink": step} if on_pick else {})
    component.show(COMPARISON, data, key=key, step=step, on_message=picked)


def show_margins(setup: Setup, *, key: str = "feeding-margins") -> None:
    """Draw the trainer's idle time and the memory, for several sizes of the queue with one reader."""
    component.show(_MARGINS, kept(margins_data, setup), key=key)
