"""Runs the ways of feeding, and measures them."""

from dataclasses import dataclass, field, replace

import numpy as np

from pipeline_sim.core.timing import Timing
from pipeline_sim.feeding.bottleneck import Bottleneck, find_bottleneck
from pipeline_sim.feeding.costs import draw_costs, least_loading
from pipeline_sim.feeding.levels import in_memory
from pipeline_sim.feeding.setup import Setup, Way
from pipeline_sim.feeding.ways import time_way

MARGINS = (0, 3, 10, 30, 100)


@dataclass(frozen=True)
class Figures:
    """`idle_share` counts from the first batch. So does `examples_per_second`, up to what loading can keep up."""

    total_ms: float
    first_batch_ms: float
    idle_share: float
    examples_per_second: float
    memory_bytes: int
    bottleneck: Bottleneck
    schedule: Timing = field(repr=False, compare=False)


@dataclass(frozen=True)
class Trial:
    """One size of queue. `margin` is None for a capacity that does not come from the formula."""

    margin: int | None
    capacity: int
    idle_share: float
    memory_bytes: int


def compare(setup: Setup) -> dict[Way, Figures]:
    """Do the same work in every way."""
    return {way: measure(setup, way) for way in Way}


def measure(setup: Setup, way: Way) -> Figures:
    costs = draw_costs(setup, way)
    timing = time_way(setup, way, costs)
    return Figures(
        total_ms=timing.total,
        first_batch_ms=float(timing.step_start[0]),
        idle_share=_idle_share(timing),
        examples_per_second=_pace(setup, way, timing),
        memory_bytes=_memory_bytes(setup, way, timing),
        bottleneck=find_bottleneck(setup, way, costs, timing),
        schedule=timing,
    )


def try_margins(setup: Setup) -> list[Trial]:
    """Run the queue with one reader at the least capacity allowed, at several margins, and as it is set up."""
    margins: dict[int, int | None] = {setup.min_after_dequeue + 1: None}
    margins |= {replace(setup, margin=margin, capacity=None).queue_capacity: margin for margin in MARGINS}
    margins.setdefault(setup.queue_capacity, None if setup.capacity else setup.margin)
    costs, trials = draw_costs(setup, Way.ONE_READER), []
    for capacity, margin in sorted(margins.items()):
        timing = time_way(setup, Way.ONE_READER, costs, room=capacity)
        trials.append(Trial(margin, capacity, _idle_share(timing), _memory_bytes(setup, Way.ONE_READER, timing)))
    return trials


def _pace(setup: Setup, way: Way, timing: Timing) -> float:
    """Records saved up before the first batch make training look quicker than loading can keep up, so both count."""
    training = timing.total - timing.step_start[0]
    loading = 0 if way is Way.PRELOADED else least_loading(setup, way, timing.costs)
    return float(1000 * setup.examples / max(training, loading))


def _idle_share(timing: Timing) -> float:
    return float(timing.waits.sum() / (timing.total - timing.step_start[0]))


def _memory_bytes(setup: Setup, way: Way, timing: Timing) -> int:
    return round(int(np.max(in_memory(way, timing).counts)) * setup.record_kb * 1000)
