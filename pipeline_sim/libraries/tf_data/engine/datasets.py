"""A node is one dataset object. It remembers what all its iterators share: a shuffle's next order, and a cache."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal

from pipeline_sim.core import philox
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.scenario import HEAVY_WORK
from pipeline_sim.core.threads import Thread
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.engine import generators
from pipeline_sim.libraries.tf_data.engine.elements import Element, Label, Name, Record, Stack, shape
from pipeline_sim.libraries.tf_data.engine.events import Event, EventKind
from pipeline_sim.libraries.tf_data.engine.generators import Elements, RandomWords

# How far threads get ahead: only as far as they must; while the trainer trains; or at every chance.
Pace = Literal["lazy", "settled", "eager"]
PARALLEL_CALLS = 64  # TensorFlow runs map in threads by default, about one for each core


class TooMuchWork(Exception):
    pass


class TooManyCopies(TooMuchWork):
    """One request to a cache can bring a batch of any size."""


class Runtime:
    """What the ops of one run share."""

    def __init__(self, files: tuple[int, ...], limit: int, log: list[Event] | None, pace: Pace, fuses: bool) -> None:
        self.starts = [0, *accumulate(files)]
        self.limit = limit
        self.log = log
        self.pace = pace
        self.fuses = fuses  # as TensorFlow does unless its optimisations are switched off
        self.background: list[Thread] = []
        self.reads = 0
        self.asks = 0
        self.copies = 0  # records that caches have replayed

    def tell(self, what: EventKind, key: str, element: Element | None = None) -> None:
        if self.log is not None:
            self.log.append(Event(what, key, element))

    def work_ahead(self) -> None:
        """Let the background threads move until all of them wait."""
        while thread := next((thread for thread in reversed(self.background) if thread.can_move()), None):
            self.tell(EventKind.AHEAD, thread.name)
            thread.move()


@dataclass(eq=False)
class Node:
    key: str
    op: ops.Op
    inputs: list["Node"]
    runtime: Runtime
    seed: philox.SeedPair = (0, 0)
    passes: int = 0
    cached: list[Element] | None = None
    given: int = 0
    waiting_since: int | None = field(default=None, repr=False)  # the run's count of asks when it was asked

    def iterate(self) -> Elements:
        """Make an iterator. That is not yet asking it, but a shuffle takes its next order now."""
        self._count_work()
        self.tell(EventKind.MADE)
        return self._watched(self._generator())

    def tell(self, what: EventKind, element: Element | None = None) -> None:
        self.runtime.tell(what, self.key, element)

    def _generator(self) -> Elements:
        op, tell = self.op, self.tell
        match op:
            case ops.FromTensorSlices() | ops.Files():
                return self._read(range(self.runtime.starts[-1]))
            case ops.ListFiles():
                return (Name(file) for file in range(len(self.runtime.starts) - 1))
            case ops.Shuffle():
                return generators.shuffle(op, self.inputs[0].iterate, self._next_order())
            case ops.Repeat() if op.count != 1:
                return self._repeat(op)
            case ops.Cache() if self.cached is not None:
                return generators.replay_cache(map(self._count_copies, self.cached), tell)
            case ops.Take(count=0):
                return iter(())
        source = self.inputs[0].iterate()
        match op:
            case ops.Interleave():
                return generators.interleave(op, source, self._read_files, tell)
            case ops.Batch():
                return generators.batch(op, source, tell)
            case ops.Unbatch():
                return generators.unbatch(source)
            case ops.Take():
                return generators.take(op, source)
            case ops.Skip():
                return generators.skip(op, source, tell)
            case ops.Shard():
                return generators.shard(op, source, tell)
            case ops.Cache():
                return generators.fill_cache(source, self.inputs[0].length(), self._keep)
            case ops.Zip():
                return generators.zip_(source, self.inputs[1].iterate())
            case ops.Prefetch():
                return self._prefetch(op.buffer_size, source)
            case ops.Map() if self.runtime.pace == "eager":
                return self._prefetch(PARALLEL_CALLS, source)
        return source  # map and repeat(1) leave the order alone

    def _repeat(self, op: ops.Repeat) -> Elements:
        if shuffle := self.fused_shuffle():
            return self._through_to(shuffle, op.count)
        if op.count is None:
            return generators.repeat_for_ever(self.inputs[0].iterate(), self.inputs[0].iterate, self.tell)
        return generators.repeat(op.count, self.inputs[0].iterate(), self.inputs[0].iterate, self.tell)

    def fused_shuffle(self) -> "Node | None":
        """Return the shuffle that TensorFlow merges with this repeat, once it has removed ops that do nothing."""
        before = self.inputs[0]
        while ops.does_nothing(before.op):
            before = before.inputs[0]
        return before if isinstance(before.op, ops.Shuffle) and self.runtime.fuses else None

    def _through_to(self, shuffle: "Node", times: int | None) -> Elements:
        """Return this node's input, with `shuffle` doing the repeating."""
        before = self.inputs[0]
        before.tell(EventKind.MADE)
        if before is not shuffle:
            return before._watched(before._through_to(shuffle, times))
        assert isinstance(shuffle.op, ops.Shuffle)
        words, open_input = shuffle._next_order(), shuffle.inputs[0].iterate
        return shuffle._watched(
            generators.shuffle_and_repeat(shuffle.op, times, open_input, words, shuffle._next_order, shuffle.tell)
        )

    def next_seed(self) -> philox.SeedPair:
        """Use up one of a shuffle's orders."""
        assert isinstance(self.op, ops.Shuffle)
        self.passes += 1
        return philox.pass_seed(self.seed, self.passes - 1, self.op.reshuffle_each_iteration)

    def _next_order(self) -> RandomWords:
        return philox.stream(self.next_seed())

    def _read(self, numbers: range) -> Elements:
        is_label = self.key.startswith("labels")
        for number in numbers:
            self.runtime.reads += not is_label
            element = Label(number) if is_label else Record(number)
            self.tell(EventKind.READ, element)
            yield element

    def _read_files(self, names: Element) -> Elements:
        starts = self.runtime.starts
        for file in generators.file_numbers(names):
            yield from self._read(range(starts[file], starts[file + 1]))

    def _keep(self, elements: list[Element]) -> None:
        if self.cached is None:
            self.cached = elements
            self.tell(EventKind.CACHED)

    def _prefetch(self, size: int, source: Elements) -> Elements:
        return generators.prefetch(size, self.key, source, self.runtime.background)

    def _watched(self, elements: Elements) -> Iterator[Element]:
        """Report each question and each answer, and count them against the limit."""
        runtime = self.runtime
        while True:
            self._count_work()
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

    def _count_work(self) -> None:
        self.runtime.asks += 1
        if self.runtime.asks > self.runtime.limit:
            raise TooMuchWork
        if self.runtime.asks % HEAVY_WORK == 1:
            pause(heavy=self.runtime.log is not None and self.runtime.asks > 2 * HEAVY_WORK)

    def _count_copies(self, element: Element) -> Element:
        self.runtime.copies += math.prod(shape(element))
        if self.runtime.copies > self.runtime.limit:
            raise TooManyCopies
        if isinstance(element, Stack):
            pause(heavy=self.runtime.log is not None and self.runtime.copies > 2 * HEAVY_WORK)
        return element

    def length(self) -> float | None:
        """Return TensorFlow's `cardinality`: a number, infinity, or None if it can't tell without reading."""
        op = self.op
        if not self.inputs:
            starts = self.runtime.starts
            return (
                None if isinstance(op, ops.Files) else len(starts) - 1 if isinstance(op, ops.ListFiles) else starts[-1]
            )
        n = self.inputs[0].length()
        match op:
            case ops.Repeat(count=None):
                return 0 if n == 0 else math.inf
            case ops.Take(count=0):
                return 0
            case ops.Interleave() | ops.Unbatch():
                return None
            case _ if n is None:
                return None
            case ops.Repeat(count=int(times)):
                return n * times
            case ops.Take():
                return min(n, op.count)
            case ops.Zip():
                other = self.inputs[1].length()
                return None if other is None else min(n, other)
            case _ if n == math.inf:
                return n
            case ops.Skip():
                return max(0, n - op.count)
            case ops.Shard():
                return -((op.index - n) // op.num_shards)
            case ops.Batch():
                return n // op.batch_size if op.drop_remainder else -(-n // op.batch_size)
        return n
