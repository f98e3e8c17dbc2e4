"""Everything that can happen in a run. Pictures, narration and counters all derive from these."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from pipeline_sim.libraries.queues.engine.failures import Failure

# Threads that fill the example queue are "1", "2" and so on.
PRODUCER, TRAINER, COORDINATOR = "p", "t", "c"

QueueName = Literal["filenames", "examples"]


class Item(NamedTuple):
    """What a queue holds: the number of a file or a record, and the epoch (from 0) that it belongs to."""

    number: int
    epoch: int


class Wait(StrEnum):
    FULL = "full"
    EMPTY = "empty"
    LEVEL = "level"  # the queue is down to min_after_dequeue
    READER = "reader"  # another thread is using it
    SPINNING = "spinning"  # busy for ever, with nothing to show for it


@dataclass(slots=True)  # not frozen, which would take three times as long to make
class Event:
    thread: str


@dataclass(slots=True)
class RunnersStarted(Event):
    pass


@dataclass(slots=True)
class EpochListed(Event):
    epoch: int
    order: tuple[int, ...]


@dataclass(slots=True)
class Enqueued(Event):
    queue: QueueName
    items: tuple[Item, ...]
    size: int  # afterwards
    waited: bool


@dataclass(slots=True)
class Asked(Event):
    queue: QueueName
    count: int


@dataclass(slots=True)
class Dequeued(Event):
    queue: QueueName
    item: Item
    pool: int  # the queue's size beforehand
    position: int
    filler: Item | None  # what a shuffle queue moved into the hole


@dataclass(slots=True)
class Served(Event):
    """A dequeue has all that it asked for."""

    queue: QueueName
    items: tuple[Item, ...]


@dataclass(slots=True)
class GaveBack(Event):
    queue: QueueName
    items: tuple[Item, ...]  # last taken first
    to_front: bool


@dataclass(slots=True)
class Refused(Event):
    """A closed queue turned a thread away. `dropped` is what it wanted to enqueue."""

    queue: QueueName
    failure: Failure
    dropped: tuple[Item, ...] = ()


@dataclass(slots=True)
class Waits(Event):
    why: Wait
    queue: QueueName | None = None


@dataclass(slots=True)
class Closed(Event):
    queue: QueueName
    size: int


@dataclass(slots=True)
class Read(Event):
    record: Item


@dataclass(slots=True)
class FileFinished(Event):
    file: Item


@dataclass(slots=True)
class Failed(Event):
    failure: Failure


@dataclass(slots=True)
class Ended(Event):
    stopped: bool  # by the Coordinator, and not because its input ran out


@dataclass(slots=True)
class LeftLoop(Event):
    why: Literal["max_batches", "OutOfRangeError", "should_stop"]


@dataclass(slots=True)
class StopRequested(Event):
    pass


@dataclass(slots=True)
class Joined(Event):
    failure: Failure | None


@dataclass(slots=True)
class Exited(Event):
    """The program ended without waiting for its threads."""


@dataclass(slots=True)
class Hung(Event):
    """No thread can make progress."""


class Outline(list[Event]):
    """A log that keeps only how the run ended, and nothing that happens for each record, file or epoch."""

    _KEPT = frozenset({Refused, Closed, Failed, Ended, LeftLoop, StopRequested, Joined, Exited, Hung})

    def append(self, event: Event) -> None:
        if type(event) in self._KEPT:
            super().append(event)
