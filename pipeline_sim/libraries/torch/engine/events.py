"""Everything that can happen in a DataLoader."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from pipeline_sim.libraries.torch.engine.datasets import Sample


@dataclass(eq=False, slots=True)
class Task:
    """A request for one batch. An IterableDataset's has no indices: it just means "your next batch"."""

    number: int
    worker: int | None
    indices: list[int] | None
    samples: list[Sample] = field(default_factory=list)
    done: bool = False  # with no samples, the worker has run out


class EventKind(Enum):
    LOOP_BEGAN = auto()
    GROUPED = auto()  # the next indices became a task
    INDICES_DROPPED = auto()  # by drop_last
    SENT = auto()
    FETCHED = auto()  # one more sample
    COLLATED = auto()
    RAN_OUT = auto()  # a worker's share is over. With a sample, drop_last has cost it a short batch
    HELD_UP = auto()  # a later batch is ready, and the next one is not
    DELIVERED = auto()
    LOOP_ENDED = auto()
    HUNG = auto()
    STOPPED = auto()  # the process saved a checkpoint and ended
    SKIPPED = auto()  # the new process threw a batch away, to get to the checkpoint's position


class Event(NamedTuple):
    what: EventKind
    tick: int  # things that happen in one tick happen side by side
    rank: int
    task: Task | None = None
    sample: Sample | None = None
