"""shuffle, alone or merged with a repeat after it."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from pipeline_sim.core import philox
from pipeline_sim.core.buffers import Integers, count_to, pick, swap_in_turn
from pipeline_sim.core.fields import Switch, Whole, setting
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data.engine.elements import (
    Element,
    Elements,
)
from pipeline_sim.libraries.tf_data.engine.events import EventKind
from pipeline_sim.libraries.tf_data.engine.node import Length, Node
from pipeline_sim.libraries.tf_data.engine.streams import NOTHING, Stream, or_end
from pipeline_sim.libraries.tf_data.ops.op import LARGEST, SEED, Flow, Latest, Moment, Names, Op, Room, Scaling, up_to

MOST_PASSES_IN_BUFFER = 3


@dataclass(frozen=True)
class Shuffle(Op):
    name = "shuffle"
    hint = Text("Fills a buffer, then draws from it at random.")
    offer = "shuffle(4,seed=1)"
    positional = 1

    buffer_size: int = setting(Whole("buffer_size", 4, 1, LARGEST, hint=Text("How many it holds to draw from.")))
    seed: int | None = setting(SEED)
    reshuffle_each_iteration: bool = setting(
        Switch("reshuffle_each_iteration", True, hint=Text("Use new random numbers in each epoch."))
    )

    def iterate(self, node: Node) -> Elements:
        """Making the iterator uses up one of the dataset's orders, even if it is never asked."""
        return self._generate(node, self._next_words(node))

    def _generate(self, node: Node, words: Iterator[int]) -> Elements:
        source = node.input.iterate()
        buffer: deque[Element] = deque()
        while True:
            buffer.extend(up_to(self.buffer_size - len(buffer), source))
            if not buffer:
                return
            yield _draw(buffer, words)

    def iterate_repeating(self, node: Node, times: int | None) -> Elements:
        return self._generate_repeating(node, times, self._next_words(node))

    def _generate_repeating(self, node: Node, times: int | None, words: Iterator[int]) -> Elements:
        """What TensorFlow makes of shuffle(...).repeat(...): the buffer fills ahead, but gives from its oldest pass."""
        passes: deque[deque[Element]] = deque()
        source: Elements | None = None
        begun = held = 0
        has_data = False
        while True:
            while held < self.buffer_size and (source or begun != times):
                if held and len(passes) > MOST_PASSES_IN_BUFFER:
                    break
                if source is None:
                    if begun:
                        node.tell(EventKind.AGAIN)
                    source, begun = node.input.iterate(), begun + 1
                    passes.append(deque())
                if element := next(source, None):
                    passes[-1].append(element)
                    held, has_data = held + 1, True
                elif has_data or times:
                    source = None
                else:
                    return
            if not held:
                return
            while not passes[0]:
                passes.popleft()
                words = self._next_words(node)
            held -= 1
            yield _draw(passes[0], words)

    def _next_words(self, node: Node) -> Iterator[int]:
        return philox.stream(node.next_seed(self.reshuffle_each_iteration))

    def stream_repeating(self, node: Node, times: int | None) -> Stream:
        return ShuffleAndRepeat(self.buffer_size, times, node.input.stream, partial(self._next_draws, node))

    def _next_draws(self, node: Node) -> "Draws":
        return Draws(node.next_seed(self.reshuffle_each_iteration))

    def stream(self, node: Node) -> Stream:
        return ShuffleStream(self.buffer_size, node.input.stream, self._next_draws(node))

    def length(self, node: Node) -> Length:
        return node.input.length()

    def earliest(self, place: int) -> int | None:
        return max(0, place - (self.buffer_size - 1))

    def latest(self, before: Latest, flow: Flow) -> Latest:
        return before.last if self.buffer_size > 1 else before

    def code(self, names: Names) -> tuple[str, list[object]]:
        return names.method(self.name), self.written()

    def sentence(self, moment: Moment) -> str:
        if moment.what is EventKind.AGAIN:
            return t(
                "The data has ended, but repeat comes next, so shuffle already fills its buffer from the start again."
            )
        if moment.what is EventKind.GAVE and moment.fused:
            return t("{op} draws {thing} at random, finishing one repeat of the data before the next", **moment.words)
        if moment.what is EventKind.GAVE and moment.held > 1:
            return t("{op} draws {thing} at random from the {count} in its buffer", count=moment.held, **moment.words)
        return moment.general()

    @property
    def room(self) -> Room:
        return Room(self.buffer_size, loose=True, counted=True)

    def receives(self, gives: str, held: int) -> str:
        if held == self.buffer_size:
            return t("{gives}, and shuffle's buffer is full.", gives=gives)
        words = {"op": self.name, "count": held, "size": self.buffer_size}
        return t("{gives}, and {op} now holds {count} of {size}.", gives=gives, **words)

    def holds(self, count: float) -> float:
        return min(self.buffer_size, count)

    def scaled(self, scaling: Scaling) -> Self:
        if self.buffer_size == 1:  # which shuffles nothing, at any size
            return self
        return replace(self, buffer_size=max(2, scaling.share(self.buffer_size, scaling.passing)))


def _draw(buffer: deque[Element], words: Iterator[int]) -> Element:
    """Take any element out. The oldest moves into its place."""
    place = next(words) % len(buffer)
    buffer[0], buffer[place] = buffer[place], buffer[0]
    return buffer.popleft()


class Draws:
    """One pass's random numbers."""

    def __init__(self, pair: philox.SeedPair) -> None:
        self._pair, self._used = pair, 0

    def draw(self, held: Integers, count: int, window: int) -> tuple[Integers, Integers]:
        """Return `count` elements, each drawn from the oldest `window`, and those that are left."""
        block, offset = divmod(self._used, philox.WORDS_PER_BLOCK)
        words, steps = philox.words(self._pair, offset + count, block)[offset:], count_to(count)
        self._used += count
        held = swap_in_turn(held, steps + pick(words, np.minimum(len(held) - steps, min(window, len(held)))))
        return held[:count], held[count:]


class ShuffleStream(Stream):
    def __init__(self, size: int, open_input: Callable[[], Stream], draws: Draws) -> None:
        self._size, self._open, self._draws = size, open_input, draws
        self._source: Stream | None = None
        self._held = NOTHING

    def _some(self, count: int) -> Integers | None:
        self._source = self._source or self._open()
        held = np.concatenate([self._held, self._source.pull(self._size + count - 1 - len(self._held))])
        drawn, self._held = self._draws.draw(held, min(count, len(held)), self._size)
        return or_end(drawn)


class ShuffleAndRepeat(Stream):
    def __init__(
        self, size: int, times: int | None, open_input: Callable[[], Stream], next_draws: Callable[[], Draws]
    ) -> None:
        self._size, self._times, self._open, self._next_draws = size, times, open_input, next_draws
        self._draws = next_draws()
        self._passes: deque[Integers] = deque()
        self._source: Stream | None = None
        self._begun = self._held = 0

    def _some(self, count: int) -> Integers | None:
        self._fill(self._size)
        if not self._held:
            return None
        while not len(self._passes[0]):
            self._passes.popleft()
            self._draws = self._next_draws()
        if len(self._passes) == 1 and self._source:
            self._read(self._source, self._size + count - 1 - self._held)
        count = min(count, len(self._passes[0]))
        if count > 1:
            self._fill(self._size + count - 1)
        drawn, self._passes[0] = self._draws.draw(self._passes[0], count, self._size)
        self._held -= count
        return drawn

    def _fill(self, level: int) -> None:
        while self._held < level and (self._source or self._begun != self._times):
            if self._held and len(self._passes) > MOST_PASSES_IN_BUFFER:
                return
            if self._source is None:
                self._source, self._begun = self._open(), self._begun + 1
                self._passes.append(NOTHING)
            self._read(self._source, 1 if len(self._passes) > MOST_PASSES_IN_BUFFER else level - self._held)
            if not (self._held or self.given or self._times):
                return

    def _read(self, source: Stream, count: int) -> None:
        more = source.pull(count)
        self._passes[-1] = np.concatenate([self._passes[-1], more])
        self._held += len(more)
        if source.ended:
            self._source = None
