"""When everything happens in one run, and the two ways of feeding that need only one thread."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.feeding.costs import Costs, Times
from pipeline_sim.feeding.setup import Setup


@dataclass(frozen=True)
class Timing:
    costs: Costs
    # For each record that is read:
    thread: NDArray[np.int64]
    begun: Times  # the reader turns to it
    handed: Times  # its thread lets go of it
    # For each training step:
    step_start: Times
    # For each record that leaves the queue, in that order. Empty if there is no queue.
    dequeued: Times

    @property
    def step_end(self) -> Times:
        return self.step_start + self.costs.train

    @property
    def total(self) -> float:
        return float(self.step_end[-1])

    @property
    def waits(self) -> Times:
        """How long the trainer is idle after each step but the last."""
        # Rounding keeps the noise of long sums from looking like a wait.
        return np.round(self.step_start[1:] - self.step_end[:-1], 4).clip(0)


def preloaded(setup: Setup, costs: Costs) -> Timing:
    """Read and preprocess every record once, then train from memory."""
    load = (costs.open + costs.read + costs.preprocess)[: setup.records]
    loaded = _before(load) + load
    return Timing(costs, np.zeros(len(load), int), _before(load), loaded, loaded[-1] + _before(costs.train), load[:0])


def feed_dict(setup: Setup, costs: Costs) -> Timing:
    """Load a batch, train on it, and only then load the next."""
    load = costs.open + costs.read + costs.preprocess
    begun = _before(load) + _before(costs.train)[np.arange(setup.examples) // setup.batch_size]
    loaded = begun + load
    return Timing(costs, np.zeros(len(load), int), begun, loaded, loaded[batch_ends(setup) - 1], load[:0])


def batch_ends(setup: Setup) -> NDArray[np.int64]:
    """Return how many records the trainer has had after each step."""
    return np.minimum(np.arange(1, setup.steps + 1) * setup.batch_size, setup.examples)


def _before(durations: Times) -> Times:
    """Return when each of these jobs starts, if they are done one after another."""
    return np.concatenate(([0.0], np.cumsum(durations[:-1])))
