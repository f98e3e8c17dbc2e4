"""The comparison of the ways to feed a trainer, as a view and as a file."""

from collections.abc import Callable
from itertools import product
from typing import Any

from pipeline_sim.core.words import language
from pipeline_sim.feeding import Setup, Way
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.web import offline, results
from pipeline_sim.web.feeding.drawing import comparison_data

COMPARISON = "feeding/comparison.js"
# The view's steps: every way at every moment.
STEPS = list(product(Way, Moment))


def comparison_file(setup: Setup, way: Way, moment: Moment, title: str) -> str:
    """Return the comparison as one HTML file."""
    return offline.page(COMPARISON, kept(comparison_data, setup), title, STEPS.index((way, moment)))


def kept(make: Callable[[Setup], dict[str, Any]], setup: Setup) -> dict[str, Any]:
    return results.kept((make, setup, language.get()), lambda: make(setup))
