"""Which model times each way of feeding."""

from pipeline_sim.core.pausing import pause
from pipeline_sim.feeding.costs import Costs
from pipeline_sim.feeding.parallel_map import parallel_map
from pipeline_sim.feeding.queued import queued
from pipeline_sim.feeding.setup import Setup, Way
from pipeline_sim.feeding.timing import Timing, preloaded, taking_turns
from pipeline_sim.feeding.workers import with_workers

_HEAVY = 20_000  # examples


def time_way(setup: Setup, way: Way, costs: Costs, room: int | None = None) -> Timing:
    """`room` replaces the setting that limits how far loading runs ahead: capacity, prefetch or prefetch_factor."""
    pause(heavy=setup.examples > _HEAVY)
    threads = setup.threads(way)
    if way is Way.PRELOADED:
        return preloaded(setup, costs)
    if not threads:
        return taking_turns(costs)
    if way is Way.TF_DATA:
        return parallel_map(setup, costs, calls=threads, prefetch=room or setup.prefetch)
    if way is Way.DATA_LOADER:
        return with_workers(setup, costs, workers=threads, prefetch_factor=room or setup.prefetch_factor)
    return queued(setup, costs, readers=setup.readers(way), capacity=room or setup.queue_capacity)
