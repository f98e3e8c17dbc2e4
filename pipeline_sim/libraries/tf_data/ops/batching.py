"""batch and unbatch."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pipeline_sim.core.buffers import Integers
from pipeline_sim.core.fields import Switch, Whole, setting
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data.engine.elements import (
    Elements,
    Stack,
    UnequalShapes,
    shape,
)
from pipeline_sim.libraries.tf_data.engine.events import EventKind
from pipeline_sim.libraries.tf_data.engine.node import Length, Node
from pipeline_sim.libraries.tf_data.engine.streams import NOTHING, Groups, Stream, or_end
from pipeline_sim.libraries.tf_data.ops.op import Flow, Latest, Moment, Names, Op, Room, Scaling, groups_of, up_to


@dataclass(frozen=True)
class Batch(Op):
    name = "batch"
    hint = Text("Gathers records into batches.")
    offer = "batch(3)"
    positional = 1

    batch_size: int = setting(Whole("batch_size", 3, 1, 10**9, hint=Text("Records in each batch.")))
    drop_remainder: bool = setting(
        Switch("drop_remainder", False, hint=Text("Leave out a last batch that is not full."))
    )

    def iterate(self, node: Node) -> Elements:
        return self._generate(node.input.iterate(), node)

    def _generate(self, source: Elements, node: Node) -> Elements:
        while members := tuple(up_to(self.batch_size, source)):
            if self.drop_remainder and len(members) < self.batch_size:
                node.tell(EventKind.DROPPED, Stack(members))
                return
            for place, member in enumerate(members):
                if shape(member) != shape(members[0]):
                    node.tell(EventKind.FAILED)
                    raise UnequalShapes(shape(members[0]), place, shape(member))
            yield Stack(members)

    def stream(self, node: Node) -> Stream:
        assert node.groups
        return BatchStream(self, node.input.stream(), node.groups)

    def length(self, node: Node) -> Length:
        before = node.input.length()
        if before is None or before == math.inf:
            return before
        return before // self.batch_size if self.drop_remainder else -(-before // self.batch_size)

    def earliest(self, place: int) -> int | None:
        return place // self.batch_size

    def latest(self, before: Latest, flow: Flow) -> Latest:
        count = groups_of(before.total - (self.batch_size - 1) * self.drop_remainder, self.batch_size)
        place = min(groups_of(before.place + 1, self.batch_size), count) - 1
        return before._replace(place=place, total=count, whole=before.whole and not self.drop_remainder)

    def code(self, names: Names) -> tuple[str, list[object]]:
        return names.method(self.name), self.written()

    def sentence(self, moment: Moment) -> str:
        match moment.what, moment.element:
            case EventKind.GAVE, Stack(members) if len(members) < self.batch_size:
                return t("{op} can get no more, so it gives a short batch, {thing}", **moment.words)
            case EventKind.DROPPED, _:
                return t("The last batch is not full, so drop_remainder throws away {thing}.", **moment.words)
            case EventKind.FAILED, _:
                return t("{op} can't stack batches of different sizes, and raises InvalidArgumentError.", op=self)
        return moment.general()

    def flow(self, before: Flow) -> Flow:
        return before._replace(batch_sizes=(*before.batch_sizes, self.batch_size))

    def groups(self, before: Groups | None) -> Groups:
        return Groups(before, self.batch_size)

    @property
    def room(self) -> Room:
        return Room(self.batch_size, counted=True)

    def receives(self, gives: str, held: int) -> str:
        words = {"op": self.name, "count": held, "size": self.batch_size}
        return t("{gives}, and {op} now holds {count} of {size}.", gives=gives, **words)

    def gives(self, count: int) -> int:
        return count // self.batch_size if self.drop_remainder else -(-count // self.batch_size)

    def scaled(self, scaling: Scaling) -> Self:
        if scaling.flow.holds == "names" or scaling.flow.batch_sizes:
            return self
        return replace(self, batch_size=scaling.share(self.batch_size, scaling.batch_size))


@dataclass(frozen=True)
class Unbatch(Op):
    name = "unbatch"
    hint = Text("Takes batches apart again.")
    offer = "unbatch()"

    def iterate(self, node: Node) -> Elements:
        return self._generate(node.input.iterate())

    def _generate(self, source: Elements) -> Elements:
        for element in source:
            assert isinstance(element, Stack)
            yield from element.members

    def stream(self, node: Node) -> Stream:
        assert node.input.groups
        return UnbatchStream(node.input.stream(), node.input.groups)

    def length(self, node: Node) -> Length:
        return None

    def earliest(self, place: int) -> int | None:
        return place

    def latest(self, before: Latest, flow: Flow) -> Latest:
        size = flow.batch_sizes[-1]
        return before._replace(place=(before.place + 1) * size - 1, total=before.total * size)

    def code(self, names: Names) -> tuple[str, list[object]]:
        return names.method(self.name), self.written()

    def sentence(self, moment: Moment) -> str:
        return moment.general()

    def flow(self, before: Flow) -> Flow:
        if not before.batch_sizes:
            self.refuse(t("there is no batch before it to take apart."))
        return before._replace(batch_sizes=before.batch_sizes[:-1])

    def groups(self, before: Groups | None) -> Groups | None:
        return before and before.inner

    @property
    def room(self) -> Room:
        return Room(None)


class BatchStream(Stream):
    def __init__(self, op: Batch, source: Stream, made: Groups) -> None:
        self._op, self._source, self._made = op, source, made

    def _some(self, count: int) -> Integers | None:
        size = self._op.batch_size
        members = self._source.pull(count * size)
        if self._op.drop_remainder:
            members = members[: len(members) - len(members) % size]
        starts = np.arange(0, len(members), size)
        sizes = np.diff(starts, append=len(members)).astype(np.int32)
        for lengths in self._made.inner.shapes(members) if self._made.inner else ():
            if (lengths != lengths[starts].repeat(sizes)).any():
                self._op.refuse(t("it is given batches of different sizes, so TensorFlow raises InvalidArgumentError."))
        return or_end(self._made.add(members, sizes))


class UnbatchStream(Stream):
    def __init__(self, source: Stream, batches: Groups) -> None:
        self._source, self._batches = source, batches
        self._held = NOTHING

    def _some(self, count: int) -> Integers | None:
        if not len(self._held):
            self._held = self._batches.open(self._source.pull(-(-count // self._batches.largest)))[0]
        elements, self._held = self._held[:count], self._held[count:]
        return or_end(elements)
