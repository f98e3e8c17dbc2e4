"""The ops that let only some elements through."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from pipeline_sim.core.buffers import Integers
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Switch, Whole, setting
from pipeline_sim.core.records import Records
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data.engine.elements import (
    Elements,
    numbers,
)
from pipeline_sim.libraries.tf_data.engine.events import EventKind
from pipeline_sim.libraries.tf_data.engine.node import Length, Node
from pipeline_sim.libraries.tf_data.engine.streams import NOTHING, Listed, Slice, Stream
from pipeline_sim.libraries.tf_data.ops.op import LARGEST, Flow, Latest, Moment, Names, Op, Scaling, groups_of, up_to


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
        return up_to(self.count, node.input.iterate()) if self.count else iter(())  # take(0) never touches its input

    def stream(self, node: Node) -> Stream:
        return Slice(node.input.stream(), most=self.count) if self.count else Listed(NOTHING)

    def length(self, node: Node) -> Length:
        before = node.input.length() if self.count else 0
        return None if before is None else min(before, self.count)

    def earliest(self, place: int) -> int | None:
        return place if place < self.count else None

    def latest(self, before: Latest, flow: Flow) -> Latest:
        if self.count >= before.total:
            return before
        return before._replace(place=min(before.place, self.count - 1), total=self.count, whole=False)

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
        for element in up_to(self.count, source):
            node.tell(EventKind.DROPPED, element)
        yield from source

    def stream(self, node: Node) -> Stream:
        return Slice(node.input.stream(), start=self.count)

    def length(self, node: Node) -> Length:
        before = node.input.length()
        return None if before is None else max(0, before - self.count)

    def earliest(self, place: int) -> int | None:
        return max(0, place - self.count)

    def latest(self, before: Latest, flow: Flow) -> Latest:
        return before.thinned(before.place - self.count, max(0, before.total - self.count)) if self.count else before

    def code(self, names: Names) -> tuple[str, list[object]]:
        return names.method(self.name), self.written()

    def sentence(self, moment: Moment) -> str:
        if moment.what is EventKind.DROPPED:
            return t("skip throws away {thing}. Even a record that is skipped has to be read first.", **moment.words)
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

    def latest(self, before: Latest, flow: Flow) -> Latest:
        place, count = (groups_of(each - self.index, self.num_shards) for each in (before.place + 1, before.total))
        return before.thinned(place - 1, count)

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


@dataclass(frozen=True)
class Filter(Op):
    name = "filter"
    hint = Text("Keeps the records of one class, or throws them away.")
    offer = "filter(3,keep=false)"
    selects = True
    positional = 1

    label: int = setting(Whole("label", 3, 0, LARGEST, hint=Text("The class's number. In CIFAR-10, 3 is cat.")))
    keep: bool = setting(Switch("keep", True, hint=Text("Keep only this class. Switched off, keep all the others.")))

    def iterate(self, node: Node) -> Elements:
        return self._generate(node.input.iterate(), node)

    def _generate(self, source: Elements, node: Node) -> Elements:
        for element in source:
            if (node.runtime.labels(numbers(element, side=1)) == self.label) == self.keep:
                yield element
            else:
                node.tell(EventKind.DROPPED, element)

    def stream(self, node: Node) -> Stream:
        def passes(elements: Integers) -> Any:
            labelled = node.groups.open(elements)[0][1::2] if node.groups else elements  # a pair's label comes second
            return (node.runtime.labels(labelled) == self.label) == self.keep

        return FilterStream(node.input.stream(), passes)

    def length(self, node: Node) -> Length:
        return None

    def earliest(self, place: int) -> int | None:
        return 0  # all that come before it may be thrown away

    def latest(self, before: Latest, flow: Flow) -> Latest:
        # A record has the same label in every pass, unless zip gives it one.
        return before.thinned(before.place, before.total) if flow.holds == "pairs" else before

    def code(self, names: Names) -> tuple[str, list[object]]:
        given, labelled = ("image, label", "label") if names.flow.holds == "pairs" else ("record", "record")
        test = "==" if self.keep else "!="
        return names.method(self.name), [f"lambda {given}: label_of({labelled}) {test} {self.label}"]

    def sentence(self, moment: Moment) -> str:
        if moment.what is not EventKind.DROPPED:
            return moment.general()
        if self.keep:
            return t("filter throws away {thing}, which is not in class {label}.", label=self.label, **moment.words)
        return t("filter throws away {thing}, which is in class {label}.", label=self.label, **moment.words)

    def flow(self, before: Flow) -> Flow:
        if before.batch_sizes or before.holds == "names":
            self.refuse(t("it looks at one record at a time. Put it after the records are read, and before batch."))
        return before

    @property
    def detail(self) -> str:
        return f"{'=' if self.keep else '≠'} {self.label}"

    def stand_ins(self, records: Records, numbers: Sequence[int]) -> str:
        labels = {records.tag(number): max(-1, records.label(number)) for number in numbers}
        return (
            f"\nLABELS = {labels}\n\ndef label_of(record):\n"
            "    lookup = lambda tag: np.int64(LABELS.get(tag.decode(), -1))\n"
            "    return tf.reshape(tf.numpy_function(lookup, [tf.strings.strip(record)], tf.int64), [])\n"
        )


class FilterStream(Stream):
    def __init__(self, source: Stream, passes: Callable[[Integers], Any]) -> None:
        self._source, self._passes = source, passes

    def _some(self, count: int) -> Integers | None:
        elements = self._source.pull(count)
        return elements[self._passes(elements)] if len(elements) else None
