"""zip."""

from dataclasses import dataclass

import numpy as np

from pipeline_sim.core.buffers import Integers
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data.engine.elements import (
    Elements,
    Pair,
)
from pipeline_sim.libraries.tf_data.engine.node import Length, Node
from pipeline_sim.libraries.tf_data.engine.streams import Groups, Stream
from pipeline_sim.libraries.tf_data.ops.cache import Cache
from pipeline_sim.libraries.tf_data.ops.op import Flow, Latest, Moment, Names, Op
from pipeline_sim.libraries.tf_data.ops.repeat import Repeat


@dataclass(frozen=True)
class Zip(Op):
    name = "zip"
    hint = Text("Pairs each picture with the next label from a second chain.")
    offer = "zip()"
    stops_early = True

    def iterate(self, node: Node) -> Elements:
        return self._generate(node.input.iterate(), node.inputs[1].iterate())

    def _generate(self, pictures: Elements, labels: Elements) -> Elements:
        # TensorFlow asks both sides each time, even when the first has ended.
        while True:
            picture, label = next(pictures, None), next(labels, None)
            if not (picture and label):
                return
            yield Pair((picture, label))

    def stream(self, node: Node) -> Stream:
        assert node.groups
        remembers = any(isinstance(earlier.op, Cache | Repeat) for earlier in node.upstream())
        return ZipStream(node.input.stream(), node.inputs[1].stream(), node.groups, remembers)

    def length(self, node: Node) -> Length:
        pictures, labels = (side.length() for side in node.inputs)
        return None if pictures is None or labels is None else min(pictures, labels)

    def earliest(self, place: int) -> int | None:
        return place

    def latest(self, before: Latest, flow: Flow) -> Latest:
        return before._replace(whole=False)  # the labels may end first

    def code(self, names: Names) -> tuple[str, list[object]]:
        return "tf.data.Dataset.zip", [names.before, "label_ds"]

    def sentence(self, moment: Moment) -> str:
        if isinstance(moment.element, Pair):
            picture, label = map(moment.describe, moment.element.members)
            return t("zip pairs {picture} with {label}", picture=picture, label=label)
        return moment.general()

    def flow(self, before: Flow) -> Flow:
        if before != Flow():
            self.refuse(t("it pairs single records here. Put batch after it."))
        return Flow("pairs")

    def groups(self, before: Groups | None) -> Groups:
        return Groups(before, 2)


class ZipStream(Stream):
    def __init__(self, pictures: Stream, labels: Stream, made: Groups, remembers: bool) -> None:
        self._remembers = remembers  # reading too far into the pictures would change a later pass
        self._pictures, self._labels, self._made = pictures, labels, made

    def _some(self, count: int) -> Integers | None:
        if self._pictures.ended or self._labels.ended:
            return None
        # Either side may be endless, so neither is asked for much more than the other has given.
        count = min(count, max(1, self.given))
        pictures = self._pictures.pull(count)
        labels = self._labels.pull(min(count, len(pictures) + 1))
        if self._remembers and len(pictures) > len(labels) + 1:
            raise InputError(t("The lab can't follow a zip whose labels end first, after a cache or repeat."))
        pairs = np.stack([pictures[: len(labels)], labels[: len(pictures)]], axis=1)
        return self._made.add(pairs.ravel(), np.full(len(pairs), 2, np.int32))
