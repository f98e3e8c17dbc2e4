"""The sources, and interleave, which opens files by name."""

import heapq
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pipeline_sim.core import lab_limits
from pipeline_sim.core.buffers import Indices, Integers, count_to
from pipeline_sim.core.fields import Switch, Whole, setting
from pipeline_sim.core.file_lists import in_turns, runs
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data.engine.elements import (
    Element,
    Elements,
    Label,
    Name,
    Record,
    leaves,
)
from pipeline_sim.libraries.tf_data.engine.events import EventKind
from pipeline_sim.libraries.tf_data.engine.node import Length, Node
from pipeline_sim.libraries.tf_data.engine.streams import NOTHING, Groups, Listed, Stream, or_end
from pipeline_sim.libraries.tf_data.ops.op import LARGEST, SEED, Flow, Latest, Moment, Names, Op, Room, Scaling, up_to
from pipeline_sim.libraries.tf_data.ops.repeat import Repeat


@dataclass(frozen=True)
class FromTensorSlices(Op):
    name = "from_tensor_slices"
    hint = Text("The records are already in memory, and come in order.")

    def iterate(self, node: Node) -> Elements:
        return node.read(range(node.runtime.total))

    def stream(self, node: Node) -> Stream:
        return Listed(count_to(node.runtime.total))

    def length(self, node: Node) -> Length:
        return node.runtime.total

    def earliest(self, place: int) -> int | None:
        return place

    def latest(self, before: Latest, flow: Flow) -> Latest:
        return before

    def code(self, names: Names) -> tuple[str, list[object]]:
        return "tf.data.Dataset.from_tensor_slices", [names.rows]

    def sentence(self, moment: Moment) -> str:
        return moment.general()


@dataclass(frozen=True)
class Files(Op):
    name = "files"
    hint = Text("Reads the files one after another.")

    def iterate(self, node: Node) -> Elements:
        return node.read(range(node.runtime.total))

    def stream(self, node: Node) -> Stream:
        return Listed(count_to(node.runtime.total))

    def length(self, node: Node) -> Length:
        return None

    def earliest(self, place: int) -> int | None:
        return place

    def latest(self, before: Latest, flow: Flow) -> Latest:
        return before

    def code(self, names: Names) -> tuple[str, list[object]]:
        if names.reader.header_lines:  # each file has its own
            return f"tf.data.Dataset.from_tensor_slices({names.paths}).flat_map", [
                f"lambda path: {names.reader.one_file}"
            ]
        return f"tf.data.{names.reader.for_tf_data}", [names.paths, *names.reader.arguments]

    def sentence(self, moment: Moment) -> str:
        return _reads(moment)


@dataclass(frozen=True)
class ListFiles(Op):
    name = "list_files"
    hint = Text("Gives the files' names, for interleave to open.")

    shuffle: bool = setting(Switch("shuffle", True, hint=Text("Give the names in a new order each time.")))
    seed: int | None = setting(SEED)

    def iterate(self, node: Node) -> Elements:
        """Give the sorted names. With `shuffle`, the simulation puts a shuffle after this, as TensorFlow does."""
        return (Name(file) for file in range(len(node.runtime.files)))

    def stream(self, node: Node) -> Stream:
        return Listed(count_to(len(node.runtime.files)))

    def length(self, node: Node) -> Length:
        return len(node.runtime.files)

    def earliest(self, place: int) -> int | None:
        return place

    def latest(self, before: Latest, flow: Flow) -> Latest:
        return before

    def code(self, names: Names) -> tuple[str, list[object]]:
        return "tf.data.Dataset.list_files", [names.paths, *self.written()]

    def sentence(self, moment: Moment) -> str:
        # Its own shuffle may be merged with a repeat, and then starts the next pass itself.
        return Repeat().sentence(moment) if moment.what is EventKind.AGAIN else moment.general()

    def flow(self, before: Flow) -> Flow:
        return Flow("names")


@dataclass(frozen=True)
class Interleave(Op):
    name = "interleave"
    hint = Text("Keeps several files open, and reads from each in turn.")
    positional = 1

    cycle_length: int = setting(Whole("cycle_length", 2, 1, 100_000, hint=Text("Files that are read side by side.")))
    block_length: int = setting(
        Whole("block_length", 1, 1, LARGEST, hint=Text("Records taken from one file before the next has a turn."))
    )

    def iterate(self, node: Node) -> Elements:
        return self._generate(node.input.iterate(), node)

    def _generate(self, names: Elements, node: Node) -> Elements:
        slots: deque[tuple[Element, Elements] | None] = deque()
        unused = self.cycle_length
        while unused or slots:
            slot, unused = (None, unused - 1) if unused else (slots.popleft(), 0)
            if slot is None:
                if not (name := next(names, None)):
                    unused = 0
                    continue
                slot = name, _read_files(name, node)
            given = 0
            for record in up_to(self.block_length, slot[1]):
                given += 1
                yield record
            if given < self.block_length:  # so a file that ends with a block costs one more turn
                node.tell(EventKind.FILE_ENDED, slot[0])
            slots.append(slot if given == self.block_length else None)

    def stream(self, node: Node) -> Stream:
        """File names still go through the generators: there are few of them."""
        return InterleaveStream(self, _spans(node.input.iterate(), node))

    def length(self, node: Node) -> Length:
        return None

    def earliest(self, place: int) -> int | None:
        return 0

    def latest(self, before: Latest, flow: Flow) -> Latest:
        return before  # positions.py counts the records that are read, and not their files' names

    def code(self, names: Names) -> tuple[str, list[object]]:
        reader, opener = names.reader, f"lambda path: {names.reader.one_file}"
        if not (reader.arguments or reader.header_lines):
            opener = f"tf.data.{reader.for_tf_data}"
        elif reader.header_lines and names.flow.batch_sizes:  # each of the files has its own
            opener = f"lambda batch: tf.data.Dataset.from_tensor_slices(tf.reshape(batch, [-1])).flat_map({opener})"
        return names.method(self.name), [opener, f"cycle_length={self.cycle_length}", *self.written()[1:]]

    def sentence(self, moment: Moment) -> str:
        if moment.what is EventKind.FILE_ENDED:
            return t("interleave has read a file to its end, so it no longer needs {thing}.", **moment.words)
        return _reads(moment)

    def flow(self, before: Flow) -> Flow:
        if before.holds != "names":
            self.refuse(t("it opens files, so it needs names from list_files, and these are records."))
        return Flow()

    def groups(self, before: Groups | None) -> None:
        return None

    @property
    def room(self) -> Room:
        return Room(self.cycle_length, loose=True)

    def receives(self, gives: str, held: int) -> str:
        return t("{gives}, and interleave opens it.", gives=gives)

    def scaled(self, scaling: Scaling) -> Self:
        if not scaling.size.small:
            return self
        open_at_once = max(min(self.cycle_length, 2), scaling.share(self.cycle_length, scaling.passing))
        return replace(self, cycle_length=min(open_at_once, 5), block_length=min(self.block_length, 2))


SOURCES = (FromTensorSlices, Files, ListFiles)


def _reads(moment: Moment) -> str:
    if moment.what is EventKind.GAVE and isinstance(moment.element, Record | Label):
        file = moment.records.names[moment.records.locate(moment.element.number)[0]]
        return t("{op} reads {thing} from {file}", file=file, **moment.words)
    return moment.general()


def _read_files(names: Element, node: Node) -> Elements:
    """interleave may be given a batch of names, whose files it reads as one."""
    starts = node.runtime.starts
    for name in leaves(names):
        yield from node.read(range(starts[name.number], starts[name.number + 1]))


def _spans(names: Elements, node: Node) -> Iterator[list[tuple[int, int]]]:
    opened = 0
    for element in names:
        files = [(node.runtime.starts[name.number], node.runtime.files[name.number]) for name in leaves(element)]
        opened += sum(size for _, size in files)
        if opened > lab_limits.THROUGH_ONE_OP:
            node.spend(opened)
        yield files


class InterleaveStream(Stream):
    """`files` yields the first records and the sizes of the files that each name stands for."""

    def __init__(self, op: Interleave, files: Iterator[list[tuple[int, int]]]) -> None:
        self._files, self._slots, self._block = files, op.cycle_length, min(op.block_length, 2**30)
        self._free_at = list(range(op.cycle_length))  # slot s has turns s, s + slots, s + 2 * slots, ...
        self._records, self._turns = NOTHING, np.zeros(0, np.int64)  # in open files, in the order in which they are due

    def _some(self, count: int) -> Integers | None:
        opened: list[tuple[int, int]] = []
        lengths: list[int] = []
        firsts: list[int] = []
        held = len(self._records)
        while held < count or (self._slots > 1 and self._due_before(self._free_at[0], lengths, firsts) < count):
            if (files := next(self._files, None)) is None:
                break
            opened += files
            lengths.append(sum(size for _, size in files))
            turns_needed = lengths[-1] // self._block + 1
            firsts.append(heapq.heapreplace(self._free_at, self._free_at[0] + turns_needed * self._slots))
            held += lengths[-1]
        if opened and self._slots == 1:  # one file after another, with no turns to sort by
            self._records = np.concatenate([self._records, runs(*np.array(opened, np.int32).T)])
        elif opened:
            _, turns = in_turns(np.array(lengths, np.int32), np.array(firsts), self._slots, self._block)
            turns = np.concatenate([self._turns, turns])
            order = np.argsort(turns, kind="stable")
            records = np.concatenate([self._records, runs(*np.array(opened, np.int32).T)])
            self._records, self._turns = records[order], turns[order]
        records, self._records, self._turns = self._records[:count], self._records[count:], self._turns[count:]
        return or_end(records)

    def _due_before(self, turn: int, lengths: list[int], firsts: list[int]) -> int:
        turns_had: Indices = -((np.array(firsts, np.int64) - turn) // self._slots)
        return int(np.searchsorted(self._turns, turn) + np.minimum(turns_had * self._block, lengths).sum())
