"""cache."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pipeline_sim.core.buffers import Integers
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data.engine.elements import (
    Element,
    Elements,
    copy_of,
)
from pipeline_sim.libraries.tf_data.engine.events import EventKind
from pipeline_sim.libraries.tf_data.engine.node import Length, Node
from pipeline_sim.libraries.tf_data.engine.streams import Listed, Stream, or_end
from pipeline_sim.libraries.tf_data.ops.op import Flow, Latest, Moment, Names, Op, Room


@dataclass(frozen=True)
class Cache(Op):
    name = "cache"
    hint = Text("Remembers all the data the first time through, and gives it from memory after that.")
    offer = "cache()"
    keeps_order = Text("cache replays the order that it was given, which saves reading.")

    def iterate(self, node: Node) -> Elements:
        if node.cached is not None:
            return self._replay(node.cached, node)
        return self._fill(node.input.iterate(), node)

    def _fill(self, source: Elements, node: Node) -> Elements:
        """A pass that is abandoned is never kept, so the next one starts afresh."""
        seen, length = [], node.input.length()
        for element in source:
            seen.append(element)
            if len(seen) == length:
                node.keep(seen)
            yield copy_of(element)
        if len(seen) != length:
            node.keep(seen)

    def _replay(self, cached: list[Element], node: Node) -> Elements:
        for element in cached:
            node.runtime.count_copies(element)
            node.tell(EventKind.REPLAYED, element)
            yield copy_of(element)

    def stream(self, node: Node) -> Stream:
        if node.cached is not None:
            return Listed(node.cached)
        return FillCache(node.input.stream(), node.input.length(), node.keep)

    def length(self, node: Node) -> Length:
        return node.input.length()

    def earliest(self, place: int) -> int | None:
        return place

    def latest(self, before: Latest, flow: Flow) -> Latest:
        return before

    def code(self, names: Names) -> tuple[str, list[object]]:
        return names.method(self.name), self.written()

    def sentence(self, moment: Moment) -> str:
        if moment.what is EventKind.CACHED:
            return t("cache now holds all the data, so the ops before it never need to run again.")
        if moment.what is EventKind.GAVE and moment.replayed:
            return t("{op} gives {thing} from memory", **moment.words)
        if moment.what is EventKind.GAVE:
            return t("{op} keeps {thing} and passes on a copy", **moment.words)
        return moment.general()

    @property
    def room(self) -> Room:
        return Room(None)

    def holds(self, count: float) -> float:
        return count


class FillCache(Stream):
    def __init__(self, source: Stream, length: float | None, keep: Callable[[Integers], object]) -> None:
        self._source, self._length, self._keep = source, length, keep
        self._seen: list[Integers] = []

    def _some(self, count: int) -> Integers | None:
        self._seen.append(self._source.pull(count))
        if self._source.ended or self._source.given == self._length:
            self._keep(np.concatenate(self._seen))
        return or_end(self._seen[-1])
