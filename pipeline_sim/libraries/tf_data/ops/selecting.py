"""The ops that let only some elements through."""

import math
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Whole, setting
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data.engine.elements import (
    Elements,
)
from pipeline_sim.libraries.tf_data.engine.events import EventKind
from pipeline_sim.libraries.tf_data.engine.node import Length, Node
from pipeline_sim.libraries.tf_data.engine.streams import NOTHING, Listed, Slice, Stream
from pipeline_sim.libraries.tf_data.ops.op import LARGEST, Moment, Names, Op, Scaling


@dataclass(frozen=True)
class Take(Op):
    name = "take"
    hint = Text("Lets the first few through, then stops.")
    offer = "take(4)"
    selects = True
    stops_early = True
    positional = 1

    count: int = setting(Whole("count", 4, 0, LARGEST, hint=Text("How many it lets through.")))

    def iterate(self, node: Node) -> Elements:
        return islice(node.input.iterate(), self.count) if self.count else iter(())  # take(0) never touches its input

    def stream(self, node: Node) -> Stream:
        return Slice(node.input.stream(), most=self.count) if self.count else Listed(NOTHING)

    def length(self, node: Node) -> Length:
        before = node.input.length() if self.count else 0
        return None if before is None else min(before, self.count)

    def earliest(self, place: int) -> int | None:
        return place if place < self.count else None

    def code(self, names: Names) -> tuple[str, list[object]]:
        return names.method(self.name), self.written()

    def sentence(self, moment: Moment) -> str:
        if moment.what is EventKind.ENDED and moment.records.starts[-1]:
            return t("take lets at most {count} through, and gives no more.", count=self.count)
        return moment.general()

    def gives(self, count: int) -> int:
        return min(count, self.count)

    def scaled(self, scaling: Scaling) -> Self:
        return replace(self, count=scaling.cut(self.count))


@dataclass(frozen=True)
class Skip(Op):
    name = "skip"
    hint = Text("Throws the first few away.")
    offer = "skip(4)"
    selects = True
    positional = 1

    count: int = setting(Whole("count", 4, 0, LARGEST, hint=Text("How many it throws away.")))

    def iterate(self, node: Node) -> Elements:
        return self._generate(node.input.iterate(), node)

    def _generate(self, source: Elements, node: Node) -> Elements:
        for element in islice(source, self.count):
            node.tell(EventKind.DROPPED, element)
        yield from source

    def stream(self, node: Node) -> Stream:
        return Slice(node.input.stream(), start=self.count)

    def length(self, node: Node) -> Length:
        before = node.input.length()
        return None if before is None else max(0, before - self.count)

    def earliest(self, place: int) -> int | None:
        return max(0, place - self.count)

    def code(self, names: Names) -> tuple[str, list[object]]:
        return names.method(self.name), self.written()

    def sentence(self, moment: Moment) -> str:
        if moment.what is EventKind.DROPPED:
            return t("skip throws away {thing}, which had to be read all the same.", **moment.words)
        return moment.general()

    @property
    def does_nothing(self) -> bool:
        return self.count == 0

    def gives(self, count: int) -> int:
        return max(0, count - self.count)

    def scaled(self, scaling: Scaling) -> Self:
        return replace(self, count=scaling.cut(self.count))


@dataclass(frozen=True)
class Shard(Op):
    name = "shard"
    hint = Text("Keeps one worker's share, and throws the rest away.")
    offer = "shard(2,0)"
    selects = True
    positional = 2

    num_shards: int = setting(Whole("num_shards", 2, 1, LARGEST, hint=Text("How many shares there are.")))
    index: int = setting(Whole("index", 0, 0, LARGEST, hint=Text("Which share to keep, from 0.")))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.index >= self.num_shards:
            raise InputError(t("index must be below num_shards, {count}.", count=self.num_shards))

    def iterate(self, node: Node) -> Elements:
        return self._generate(node.input.iterate(), node)

    def _generate(self, source: Elements, node: Node) -> Elements:
        for place, element in enumerate(source):
            if place % self.num_shards == self.index:
                yield element
            else:
                node.tell(EventKind.DROPPED, element)

    def stream(self, node: Node) -> Stream:
        return Slice(node.input.stream(), start=self.index, step=self.num_shards)

    def length(self, node: Node) -> Length:
        before = node.input.length()
        if before is None or before == math.inf:
            return before
        return -((self.index - before) // self.num_shards)

    def earliest(self, place: int) -> int | None:
        return place // self.num_shards

    def code(self, names: Names) -> tuple[str, list[object]]:
        return names.method(self.name), self.written()

    def sentence(self, moment: Moment) -> str:
        if moment.what is EventKind.DROPPED:
            return t("shard throws away {thing}, which is another worker's share.", **moment.words)
        return moment.general()

    @property
    def does_nothing(self) -> bool:
        return self.num_shards == 1

    def gives(self, count: int) -> int:
        return -((self.index - count) // self.num_shards)
