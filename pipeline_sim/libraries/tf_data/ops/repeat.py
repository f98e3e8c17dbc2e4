"""repeat."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from pipeline_sim.core.buffers import Integers
from pipeline_sim.core.fields import Whole, setting
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data.engine.elements import (
    Elements,
)
from pipeline_sim.libraries.tf_data.engine.events import EventKind
from pipeline_sim.libraries.tf_data.engine.node import Length, Node
from pipeline_sim.libraries.tf_data.engine.streams import Slice, Stream
from pipeline_sim.libraries.tf_data.ops.op import LARGEST, Flow, Latest, Moment, Names, Op, Scaling
from pipeline_sim.libraries.tf_data.ops.shuffle import Shuffle


@dataclass(frozen=True)
class Repeat(Op):
    name = "repeat"
    hint = Text("Starts the data again when it ends.")
    offer = "repeat(2)"

    count: int | None = setting(
        Whole("count", None, 1, LARGEST, Text("endless"), hint=Text("How many times it goes through the data."))
    )

    def arguments(self) -> list[tuple[str, Any]]:
        return [("", self.count)] if self.count else []

    def iterate(self, node: Node) -> Elements:
        if self.does_nothing:
            return node.input.iterate()
        if self.fused_shuffle(node):
            return self._through_to_shuffle(node.input)
        source = node.input.iterate()
        return self._generate(self.count, source, node) if self.count else self._for_ever(source, node)

    def _generate(self, times: int, source: Elements, node: Node) -> Elements:
        for done in range(1, times + 1):
            yield from source
            if done < times:
                node.tell(EventKind.AGAIN)
            source = node.input.iterate()  # even after the last pass, which uses up one of a shuffle's orders

    def _for_ever(self, source: Elements, node: Node) -> Elements:
        while first := next(source, None):  # an empty pass ends it
            yield first
            yield from source
            node.tell(EventKind.AGAIN)
            source = node.input.iterate()

    def fused_shuffle(self, node: Node) -> Node | None:
        """Return the shuffle that TensorFlow merges with this repeat, once it has removed ops that do nothing."""
        before = node.input
        while before.op.does_nothing:
            before = before.input
        return before if isinstance(before.op, Shuffle) and node.runtime.fuses and not self.does_nothing else None

    def _through_to_shuffle(self, node: Node) -> Elements:
        """Return an iterator over `node`, with the shuffle at or before it doing the repeating."""
        node.tell(EventKind.MADE)
        if isinstance(node.op, Shuffle):
            return node.watched(node.op.iterate_repeating(node, self.count))
        return node.watched(self._through_to_shuffle(node.input))

    def stream(self, node: Node) -> Stream:
        if self.does_nothing:
            return Slice(node.input.stream())
        if (shuffle := self.fused_shuffle(node)) and isinstance(shuffle.op, Shuffle):
            return shuffle.op.stream_repeating(shuffle, self.count)
        return RepeatStream(self.count, node.input.stream)

    def length(self, node: Node) -> Length:
        before = node.input.length()
        if self.count is None:
            return 0 if before == 0 else math.inf
        return None if before is None else before * self.count

    def earliest(self, place: int) -> int | None:
        return place

    def latest(self, before: Latest, flow: Flow) -> Latest:
        times = self.count or math.inf
        repeated = before._replace(total=before.total and before.total * times, copies=before.copies * times)
        return repeated if before.whole else repeated.last

    def code(self, names: Names) -> tuple[str, list[object]]:
        return names.method(self.name), self.written()

    def sentence(self, moment: Moment) -> str:
        if moment.what is EventKind.AGAIN:
            return t("The data has ended, so repeat starts the ops before it again.")
        return moment.general()

    @property
    def does_nothing(self) -> bool:
        return self.count == 1

    def gives(self, count: int) -> int | None:
        return self.count and count * self.count

    def scaled(self, scaling: Scaling) -> Self:
        return replace(self, count=self.count and min(self.count, scaling.size.most_epochs))


class RepeatStream(Stream):
    def __init__(self, times: int | None, open_input: Callable[[], Stream]) -> None:
        self._times, self._open, self._done = times, open_input, 0
        self._source: Stream | None = open_input()

    def _some(self, count: int) -> Integers | None:
        if self._done == self._times:
            return None
        source = self._source = self._source or self._open()
        elements = source.pull(count)
        if source.ended:
            self._done += 1
            self._source = self._open() if self._times else None
        return elements if self._times or source.given else None
