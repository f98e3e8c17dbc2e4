"""What loading and training cost, and when everything then happens. Each library times itself in these terms."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Times = NDArray[np.float64]
RecordCounts = NDArray[np.int64]


@dataclass(frozen=True)
class Costs:
    """Records are numbered through all epochs. `open` is zero but for a reader's first record of each file."""

    files: list[range]
    batch_ends: RecordCounts  # how many records the trainer has had after each step
    open: Times
    read: Times
    preprocess: Times
    train: Times

    @property
    def load(self) -> Times:
        return self.open + self.read + self.preprocess

    @property
    def batch_sizes(self) -> RecordCounts:
        return np.diff(self.batch_ends, prepend=0)


class Loading(NamedTuple):
    """How a library loads beside the trainer."""

    threads: int  # or calls, or workers
    readers: int
    room: int  # how far it may run ahead: capacity, prefetch or prefetch_factor
    kept_back: int  # records that its shuffle holds on to, if it has a buffer
    batch_size: int
    epochs: int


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


def in_a_row(durations: Times) -> Times:
    """Return when each of these jobs starts, if they are done one after another."""
    return np.concatenate(([0.0], np.cumsum(durations[:-1])))
