"""The ops that TensorFlow runs in background threads."""

from collections import deque
from dataclasses import dataclass, replace
from typing import Self

from pipeline_sim.core.fields import Whole, setting
from pipeline_sim.core.threads import Thread, Work
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data.engine.elements import (
    Element,
    Elements,
    UnequalShapes,
)
from pipeline_sim.libraries.tf_data.engine.events import EventKind
from pipeline_sim.libraries.tf_data.engine.node import Length, Node
from pipeline_sim.libraries.tf_data.engine.streams import Slice, Stream
from pipeline_sim.libraries.tf_data.ops.op import LARGEST, Flow, Latest, Moment, Names, Op, Room, Scaling

PARALLEL_CALLS = 64  # TensorFlow runs map in threads by default, about one for each core


@dataclass(frozen=True)
class Map(Op):
    name = "map"
    hint = Text("Changes each record, as by decoding it, and keeps the order.")
    offer = "map()"
    keeps_order = Text("map changes what is in each record, and never the order.")
    works_ahead = True

    def iterate(self, node: Node) -> Elements:
        source = node.input.iterate()
        return _prefetch(PARALLEL_CALLS, source, node) if node.runtime.pace == "eager" else source

    def stream(self, node: Node) -> Stream:
        return Slice(node.input.stream())

    def length(self, node: Node) -> Length:
        return node.input.length()

    def earliest(self, place: int) -> int | None:
        return place

    def latest(self, before: Latest, flow: Flow) -> Latest:
        return before

    def code(self, names: Names) -> tuple[str, list[object]]:
        return names.method(self.name), ["preprocess"]

    def sentence(self, moment: Moment) -> str:
        if moment.what is EventKind.GAVE:
            return t("{op} calls its function on {thing}", **moment.words)
        return moment.general()


@dataclass(frozen=True)
class Prefetch(Op):
    name = "prefetch"
    hint = Text("Works ahead in the background, and keeps the order.")
    offer = "prefetch(1)"
    keeps_order = Text("prefetch only works ahead, and never changes the order.")
    works_ahead = True
    positional = 1

    buffer_size: int = setting(Whole("buffer_size", 1, 1, LARGEST, hint=Text("How many it keeps ready.")))

    def iterate(self, node: Node) -> Elements:
        return _prefetch(self.buffer_size, node.input.iterate(), node)

    def stream(self, node: Node) -> Stream:
        return Slice(node.input.stream())

    def length(self, node: Node) -> Length:
        return node.input.length()

    def earliest(self, place: int) -> int | None:
        return place

    def latest(self, before: Latest, flow: Flow) -> Latest:
        return before

    def code(self, names: Names) -> tuple[str, list[object]]:
        return names.method(self.name), self.written()

    def sentence(self, moment: Moment) -> str:
        if moment.what is EventKind.AHEAD:
            return t("While the trainer is busy, prefetch already asks for more, in the background.")
        return moment.general()

    @property
    def room(self) -> Room:
        return Room(self.buffer_size, counted=True)

    def receives(self, gives: str, held: int) -> str:
        return t("{gives}, and prefetch keeps it ready.", gives=gives)

    def scaled(self, scaling: Scaling) -> Self:
        return replace(self, buffer_size=min(self.buffer_size, 2)) if scaling.size.small else self


def _prefetch(size: int, source: Elements, node: Node) -> Elements:
    """A thread fills a bounded queue. It moves when someone waits for it, or when the trainer is busy."""
    ready: deque[Element | UnequalShapes] = deque()

    def fill() -> Work[None]:
        try:
            for element in source:
                ready.append(element)
                yield lambda: len(ready) < size
        except UnequalShapes as error:
            ready.append(error)  # it is raised only when its turn comes

    thread = Thread(node.key, fill())
    node.runtime.background.append(thread)
    try:
        while True:
            if not ready and not thread.done:
                thread.move()
            if not ready:
                return
            element = ready.popleft()
            if isinstance(element, UnequalShapes):
                raise element
            yield element
    finally:
        node.runtime.background.remove(thread)
