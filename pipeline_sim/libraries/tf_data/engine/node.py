"""A node is one dataset object. It remembers what all its iterators share: a shuffle's next order, and a cache."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, Literal, Protocol

from pipeline_sim.core import lab_limits, philox
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.records import Labels, no_labels
from pipeline_sim.core.scenario import HEAVY_WORK
from pipeline_sim.core.threads import Thread
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data.engine.elements import Element, Elements, Label, Record, Stack, shape
from pipeline_sim.libraries.tf_data.engine.events import Event, EventKind
from pipeline_sim.libraries.tf_data.engine.streams import Groups, Stream

# How far threads get ahead: only as far as they must; while the trainer trains; or at every chance.
Pace = Literal["lazy", "settled", "eager"]
Length = float | None  # a number, infinity, or None if TensorFlow can't tell without reading


class TooMuchWork(Exception):
    pass


class TooManyCopies(TooMuchWork):
    """One request to a cache can bring a batch of any size."""


class Runtime:
    """What the ops of one run share."""

    def __init__(
        self,
        files: tuple[int, ...],
        limit: int,
        log: list[Event] | None,
        pace: Pace,
        fuses: bool,
        labels: Labels = no_labels,
    ) -> None:
        self.files = files
        self.labels = labels
        self.starts = [0, *accumulate(files)]
        self.total = self.starts[-1]
        self.limit = limit
        self.log = log
        self.pace = pace
        self.fuses = fuses  # as TensorFlow does unless its optimisations are switched off
        self.background: list[Thread] = []
        self.reads = 0
        self.asks = 0
        self.pulls = 0  # requests between streams
        self.copies = 0  # records that caches have replayed

    def tell(self, what: EventKind, key: str, element: Element | None = None) -> None:
        if self.log is not None:
            self.log.append(Event(what, key, element))

    def work_ahead(self) -> None:
        """Let the background threads move until all of them wait."""
        while thread := next((thread for thread in reversed(self.background) if thread.can_move()), None):
            self.tell(EventKind.AHEAD, thread.name)
            thread.move()

    def count_ask(self) -> None:
        self.asks += 1
        if self.asks > self.limit:
            raise TooMuchWork
        if self.asks % HEAVY_WORK == 1:
            pause(heavy=self.log is not None and self.asks > 2 * HEAVY_WORK)

    def count_copies(self, element: Element) -> None:
        self.copies += math.prod(shape(element))
        if self.copies > self.limit:
            raise TooManyCopies
        if isinstance(element, Stack):
            pause(heavy=self.log is not None and self.copies > 2 * HEAVY_WORK)


class Definition(Protocol):
    """What a node needs of its op. See `ops/op.py`."""

    @property
    def does_nothing(self) -> bool: ...
    def iterate(self, node: "Node") -> Elements: ...
    def stream(self, node: "Node") -> Stream: ...
    def length(self, node: "Node") -> Length: ...


@dataclass(eq=False)
class Node:
    key: str
    op: Definition
    inputs: list["Node"]
    runtime: Runtime
    groups: Groups | None = None  # what the numbers in its streams stand for, if not records
    seed: philox.SeedPair = (0, 0)
    passes: int = 0
    cached: Any = None  # a whole pass, as a list of elements or as an array
    given: int = 0
    streamed: int = 0
    waiting_since: int | None = field(default=None, repr=False)  # the run's count of asks when it was asked

    @property
    def input(self) -> "Node":
        return self.inputs[0]

    def upstream(self) -> Iterator["Node"]:
        if self.inputs:
            yield self.input
            yield from self.input.upstream()

    def length(self) -> Length:
        return self.op.length(self)

    def iterate(self) -> Elements:
        """Make an iterator. That is not yet asking it, but a shuffle takes its next order now."""
        self.runtime.count_ask()
        self.tell(EventKind.MADE)
        return self.watched(self.op.iterate(self))

    def stream(self) -> Stream:
        stream = self.op.stream(self)
        stream.spend = self.spend
        return stream

    def tell(self, what: EventKind, element: Element | None = None) -> None:
        self.runtime.tell(what, self.key, element)

    def next_seed(self, reshuffle: bool) -> philox.SeedPair:
        """Use up one of a shuffle's orders."""
        self.passes += 1
        return philox.pass_seed(self.seed, self.passes - 1, reshuffle)

    def keep(self, whole_pass: Any) -> None:
        if self.cached is None:
            self.cached = whole_pass
            self.tell(EventKind.CACHED)

    def read(self, numbers: range) -> Elements:
        is_label = self.key.startswith("labels")
        for number in numbers:
            self.runtime.reads += not is_label
            element = Label(number) if is_label else Record(number)
            self.tell(EventKind.READ, element)
            yield element

    def watched(self, elements: Elements) -> Iterator[Element]:
        """Report each question and each answer, and count them against the limit."""
        runtime = self.runtime
        while True:
            runtime.count_ask()
            self.waiting_since = runtime.asks
            self.tell(EventKind.ASKED)
            element = next(elements, None)
            self.waiting_since = None
            if element is None:
                self.tell(EventKind.ENDED)
                return
            self.given += 1
            self.tell(EventKind.GAVE, element)
            if runtime.pace == "eager":
                for thread in [thread for thread in runtime.background if thread.name == self.key]:
                    while thread.can_move():
                        thread.move()
            yield element

    def spend(self, count: int) -> None:
        """Count what passes through a stream against the lab's limits."""
        pause()
        self.streamed += count
        self.runtime.pulls += 1
        if self.streamed > lab_limits.THROUGH_ONE_OP or self.runtime.pulls > lab_limits.REQUESTS:
            raise InputError(
                t(
                    "{op} is asked for too much: over {limit:,} elements, or thousands of passes. "
                    "Lower epochs, a repeat, a buffer or max_batches.",
                    op=self.op,
                    limit=lab_limits.THROUGH_ONE_OP,
                )
            )
