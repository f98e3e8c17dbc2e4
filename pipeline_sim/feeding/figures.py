"""Runs the ways of feeding, and measures them."""

from dataclasses import dataclass, field, replace

import numpy as np

from pipeline_sim.feeding.bottleneck import Bottleneck, find_bottleneck
from pipeline_sim.feeding.costs import draw_costs
from pipeline_sim.feeding.levels import in_memory
from pipeline_sim.feeding.queued import queued
from pipeline_sim.feeding.setup import Setup, Way
from pipeline_sim.feeding.timing import Timing, feed_dict, preloaded

MARGINS = (0, 3, 10, 30, 100)


@dataclass(frozen=True)
class Figures:
    """`idle_share` and `examples_per_second` count from the first batch, so that the start does not blur them."""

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
    if way.has_queue:
        schedule = queued(setup, costs, readers=setup.readers(way), capacity=setup.queue_capacity)
    else:
        schedule = preloaded(setup, costs) if way is Way.PRELOADED else feed_dict(setup, costs)
    first_batch = float(schedule.step_start[0])
    return Figures(
        total_ms=schedule.total,
        first_batch_ms=first_batch,
        idle_share=_idle_share(schedule),
        examples_per_second=1000 * setup.examples / (schedule.total - first_batch),
        memory_bytes=_memory_bytes(setup, way, schedule),
        bottleneck=find_bottleneck(setup, way, schedule),
        schedule=schedule,
    )


def try_margins(setup: Setup) -> list[Trial]:
    """Run the queue with one reader at the least capacity allowed, at several margins, and as it is set up."""
    margins: dict[int, int | None] = {setup.min_after_dequeue + 1: None}
    margins |= {replace(setup, margin=margin, capacity=None).queue_capacity: margin for margin in MARGINS}
    margins.setdefault(setup.queue_capacity, None if setup.capacity else setup.margin)
    costs, trials = draw_costs(setup, Way.ONE_READER), []
    for capacity, margin in sorted(margins.items()):
        schedule = queued(setup, costs, readers=1, capacity=capacity)
        trials.append(Trial(margin, capacity, _idle_share(schedule), _memory_bytes(setup, Way.ONE_READER, schedule)))
    return trials


def _idle_share(schedule: Timing) -> float:
    return float(schedule.waits.sum() / (schedule.total - schedule.step_start[0]))


def _memory_bytes(setup: Setup, way: Way, schedule: Timing) -> int:
    return round(int(np.max(in_memory(setup, way, schedule).counts)) * setup.record_kb * 1000)
