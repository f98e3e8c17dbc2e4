"""When everything happens in one run, and the two ways of feeding that need only one thread."""

from dataclasses import dataclass, field

import numpy as np

from pipeline_sim.feeding.costs import Costs, RecordCounts, Times
from pipeline_sim.feeding.setup import Setup


@dataclass(frozen=True)
class Timing:
    costs: Costs
    # For each record that is read:
    thread: RecordCounts
    begun: Times  # the reader turns to it
    handed: Times  # its thread lets go of it
    # For each training step:
    step_start: Times
    # For each record that leaves the queue, in that order, if there is a queue:
    dequeued: Times = field(default_factory=lambda: np.empty(0))
    # For each record, if the threads work only on request:
    requested: Times | None = None
    # When each record enters memory, if a shuffle buffer reads ahead of `begun`:
    buffered: Times | None = None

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
    load = costs.load[: setup.records]
    loaded = in_a_row(load) + load
    return Timing(costs, np.zeros(len(load), int), in_a_row(load), loaded, loaded[-1] + in_a_row(costs.train))


def taking_turns(costs: Costs) -> Timing:
    """Load a batch, train on it, and only then load the next."""
    begun = in_a_row(costs.load) + np.repeat(in_a_row(costs.train), costs.batch_sizes)
    loaded = begun + costs.load
    return Timing(costs, np.zeros(len(begun), int), begun, loaded, loaded[costs.batch_ends - 1])


def in_a_row(durations: Times) -> Times:
    """Return when each of these jobs starts, if they are done one after another."""
    return np.concatenate(([0.0], np.cumsum(durations[:-1])))
