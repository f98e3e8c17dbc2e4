"""A timed model of the ways to feed a trainer, on a virtual clock. All times are in milliseconds."""

from pipeline_sim.feeding.bottleneck import Bottleneck
from pipeline_sim.feeding.measuring import compare, measure, try_margins
from pipeline_sim.feeding.setup import Setup, Way

__all__ = ["Bottleneck", "Setup", "Way", "compare", "measure", "try_margins"]
