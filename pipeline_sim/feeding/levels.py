"""How many records are in the queue, or in memory, as time passes."""

from dataclasses import dataclass

import numpy as np

from pipeline_sim.core.timing import RecordCounts, Times, Timing
from pipeline_sim.feeding.setup import Way


@dataclass(frozen=True)
class Level:
    """There are `counts[i]` records from `times[i]` on. The first time is 0."""

    times: Times
    counts: RecordCounts

    def outline(self, until: float, columns: int) -> tuple[RecordCounts, RecordCounts]:
        """Return the least and the most in each of some equal stretches of time, so that no dip or peak is missed."""
        edges = np.linspace(0, until, columns, endpoint=False)
        least = self.counts[np.searchsorted(self.times, edges, "right") - 1]
        most = least.copy()
        column = np.searchsorted(edges, self.times, "right") - 1
        np.minimum.at(least, column, self.counts)
        np.maximum.at(most, column, self.counts)
        return least, most


def in_queue(timing: Timing) -> Level:
    return _level(timing.handed, timing.dequeued)


def in_memory(way: Way, timing: Timing) -> Level:
    """A record takes memory from its read until its step ends, or for good if it is preloaded."""
    if way is Way.PRELOADED:
        return _level(timing.begun, np.empty(0))
    arrivals = timing.begun if timing.buffered is None else timing.buffered
    return _level(arrivals, np.repeat(timing.step_end, timing.costs.batch_sizes))


def _level(arrivals: Times, departures: Times) -> Level:
    times = np.concatenate(([0.0], arrivals, departures))
    changes = np.repeat([0, 1, -1], [1, len(arrivals), len(departures)])
    order = np.argsort(times, kind="stable")
    times, counts = times[order], np.cumsum(changes[order])
    # Only the last count of an instant is ever seen. Sums done in another order differ in their last digits.
    lasts = np.append(np.diff(times) > times[1:] * 1e-13, True)
    return Level(times[lasts], counts[lasts])
