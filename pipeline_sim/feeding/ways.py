"""Times each way of feeding: by its library's own model, or here if it needs only one thread."""

import numpy as np

from pipeline_sim.core.pausing import pause
from pipeline_sim.core.timing import Costs, Loading, Timing, in_a_row
from pipeline_sim.feeding.setup import Setup, Way
from pipeline_sim.libraries.registry import LIBRARIES

_HEAVY = 20_000  # examples


def time_way(setup: Setup, way: Way, costs: Costs, room: int | None = None) -> Timing:
    """`room` replaces the setting that limits how far loading runs ahead."""
    pause(heavy=setup.examples > _HEAVY)
    if way is Way.PRELOADED:
        return _preloaded(setup, costs)
    if not setup.threads(way):
        return _taking_turns(costs)
    loading = Loading(
        threads=setup.threads(way),
        readers=setup.readers(way),
        room=room or (setup.queue_capacity if way.has_queue else getattr(setup, way.model.room)),
        kept_back=setup.min_after_dequeue,
        batch_size=setup.batch_size,
        epochs=setup.num_epochs,
    )
    return LIBRARIES[way.model.library].timed(costs, loading)


def _preloaded(setup: Setup, costs: Costs) -> Timing:
    """Read and preprocess every record once, then train from memory."""
    load = costs.load[: setup.records]
    loaded = in_a_row(load) + load
    return Timing(costs, np.zeros(len(load), int), in_a_row(load), loaded, loaded[-1] + in_a_row(costs.train))


def _taking_turns(costs: Costs) -> Timing:
    """Load a batch, train on it, and only then load the next."""
    begun = in_a_row(costs.load) + np.repeat(in_a_row(costs.train), costs.batch_sizes)
    loaded = begun + costs.load
    return Timing(costs, np.zeros(len(begun), int), begun, loaded, loaded[costs.batch_ends - 1])
