"""A tf.data dataset: one of the engine's nodes, with the call that made each op."""

import ast
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, starmap, takewhile
from typing import Any

from pipeline_sim.core import philox
from pipeline_sim.core.words import Text
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.engine import elements
from pipeline_sim.libraries.tf_data.engine.elements import Element, Elements, Name, Record, Stack
from pipeline_sim.libraries.tf_data.engine.node import Node, Runtime
from pipeline_sim.pasted.libraries import dice
from pipeline_sim.pasted.libraries.batches import may_reorder
from pipeline_sim.pasted.libraries.tf_data.tracing import Traced
from pipeline_sim.pasted.python import objects
from pipeline_sim.pasted.python.run import Pass, RankRun, Tone
from pipeline_sim.pasted.python.values import (
    Feed,
    Function,
    Identity,
    Instance,
    LibraryObject,
    Native,
    Partial,
    PastedIterator,
    Unknown,
    first_part,
    likely,
)

AUTOTUNE = -1
MAX_REQUESTS = 60_000
_LONGEST_CHAIN = 40
ENDLESS_STEPS = 8
BEGINS_A_CHAIN = {"shuffle", "batch", "padded_batch", "cache", "prefetch", "interleave"}
READERS = ("TextLineDataset", "TFRecordDataset", "FixedLengthRecordDataset")
_ORDERLY = (ops.FromTensorSlices, ops.Files, ops.Map, ops.Skip, ops.Take, ops.Prefetch)  # inside an interleave


@dataclass(eq=False)
class WrittenOp:
    """An op, and the call that made it."""

    op: ops.Op
    call: ast.AST
    zipped: "PastedDataset | None" = None  # the second input of a zip


class Count(int):
    """The number that enumerate puts before a record."""


class TensorFlowState:
    """What all the datasets of one process share."""

    def __init__(self, run: RankRun) -> None:
        self.runtime = Runtime(
            (), MAX_REQUESTS // run.given.world_size, None, "eager" if run.given.eager else "lazy", True
        )
        self.seed: int | None = None
        self.op_seeds = random.Random(run.rank)
        self.lost_track = 0  # the line after which the next op's seed is not known
        self.records: list[tuple[Identity, Any]] = []  # by the engine's numbers: which record, and its value
        self.adopted: dict[Unknown, PastedDataset] = {}
        self.wasted: list[ast.Expr] = []

    def record(self, identity: Identity, value: Any) -> Record:
        self.records.append((identity, value))
        return Record(len(self.records) - 1)


@dataclass(eq=False)
class ProgramNode(Node):
    """A node whose elements come from the program: its data, or its own function."""

    make: Callable[[], Elements] = lambda: iter(())
    count: Callable[[], float | None] = lambda: None

    def iterate(self) -> Elements:
        return self.watched(self.make())

    def length(self) -> float | None:
        return self.count()


class PastedDataset(Feed):
    kinds = ("Dataset", "DatasetV2")

    def __init__(
        self, run: RankRun, node: Node, path: tuple[WrittenOp, ...], files: tuple[int, ...], names: Any = None
    ) -> None:
        if len(path) > _LONGEST_CHAIN:
            raise OverflowError
        self.run, self.node, self.path = run, node, path
        self.files = files  # records in each of its source's files, or in its array
        self.names: list[str] | None = names  # of its files, while that is what it gives
        self.process = run.state(TensorFlowState)
        self.global_seed = self.process.seed
        self.followed = run.can_follow(sum(files))
        self.read: list[str] | None = None  # its files, if it is a reader
        run.feeds.append(self)

    def _then(
        self, op: ops.Op | None, node: Node | None = None, labels: "PastedDataset | None" = None
    ) -> "PastedDataset":
        inputs = [self.node, *([labels.node] if labels else [])]
        node = node or Node(str(len(self.run.feeds)), op or ops.Map(), inputs, self.process.runtime)
        link = (WrittenOp(op, self.run.node, labels),) if op else ()
        made = PastedDataset(self.run, node, self.path + link, self.files, self.names)
        made.read, made.overlaps = self.read, self.overlaps
        made.name, made.followed = self.name, self.followed and (labels is None or labels.followed)
        return made

    def _custom(self, make: Callable[[], Elements], count: Callable[[], float | None] = lambda: None) -> Node:
        return ProgramNode("custom", ops.Map(), [self.node], self.process.runtime, make=make, count=count)

    def thrown_away(self, statement: ast.Expr) -> None:
        """Every op returns a new dataset, so one whose result isn't kept does nothing."""
        if self.path[-1].call is statement.value and len(self.path) > 1 and self in self.run.feeds:
            self.process.wasted.append(statement)
            self.run.feeds.remove(self)

    def do_shuffle(
        self, buffer_size: Any, seed: Any = None, reshuffle_each_iteration: Any = None, name: Any = None
    ) -> "PastedDataset":
        run, process = self.run, self.process
        size = self.run.setting("buffer_size", buffer_size, 1000)
        seed, again = (
            run.setting("seed", seed, 0),
            run.setting("reshuffle_each_iteration", reshuffle_each_iteration, True),
        )
        made = self._then(ops.Shuffle(ops.LARGEST if size == -2 else size, seed, again is not False))
        if seed is None and size != 1:
            run.effect()
            if process.seed is None:
                run.note(Tone.CHANCE, Text("This shuffle has no seed."))
            elif process.lost_track:
                run.note(
                    Tone.CHANCE,
                    Text("This may draw random numbers, and so change the shuffles after it."),
                    process.lost_track,
                )
        made.node.seed = philox.op_seed(process.op_seeds.randint(0, 2**31 - 1) if seed is None else seed, process.seed)
        return made

    def do_batch(
        self,
        batch_size: Any,
        drop_remainder: Any = False,
        num_parallel_calls: Any = None,
        deterministic: Any = None,
        name: Any = None,
    ) -> "PastedDataset":
        self._racing(num_parallel_calls, deterministic)
        op = ops.Batch(
            self.run.setting("batch_size", batch_size, 32),
            bool(self.run.setting("drop_remainder", drop_remainder, False)),
        )
        self.run.given.at_least = max(self.run.given.at_least, 2 * op.batch_size)
        return self._then(op)

    def do_padded_batch(
        self, batch_size: Any, padded_shapes: Any = None, padding_values: Any = None, drop_remainder: Any = False
    ) -> "PastedDataset":
        return self.do_batch(batch_size, drop_remainder)

    def do_repeat(self, count: Any = None, name: Any = None) -> "PastedDataset":
        count = self.run.setting("count", count, 2)
        return self._then(ops.Take(0) if count == 0 else ops.Repeat(None if count == -1 else count))

    def do_take(self, count: Any, name: Any = None) -> "PastedDataset":
        return self._cut(ops.Take, count)

    def do_skip(self, count: Any, name: Any = None) -> "PastedDataset":
        return self._cut(ops.Skip, count)

    def _cut(self, kind: type[ops.Take | ops.Skip], count: Any) -> "PastedDataset":
        count = self.run.setting("count", count, 4)
        if kind is ops.Skip:
            batched = math.prod(getattr(link.op, "batch_size", 1) for link in self.path)
            self.run.given.at_least = max(self.run.given.at_least, count * batched)
        return self._then(kind(ops.LARGEST if count == -1 else count))

    def do_shard(self, num_shards: Any, index: Any, name: Any = None) -> "PastedDataset":
        return self._then(ops.Shard(self.run.setting("num_shards", num_shards, 2), self.run.setting("index", index, 0)))

    def do_unbatch(self, name: Any = None) -> "PastedDataset":
        if self.depth() < 1:
            raise TypeError("it takes each record apart")
        return self._then(ops.Unbatch())

    def do_rebatch(self, batch_size: Any, drop_remainder: Any = False, name: Any = None) -> "PastedDataset":
        return self.do_unbatch().do_batch(batch_size, drop_remainder)

    def repeats_for_ever(self) -> bool:
        return any(link.op == ops.Repeat() for link in self.path)

    def depth(self) -> int:
        return sum(isinstance(link.op, ops.Batch) - isinstance(link.op, ops.Unbatch) for link in self.path)

    def do_cache(self, filename: Any = "", name: Any = None) -> "PastedDataset":
        if filename != "":
            self.run.note(Tone.CHANCE, Text("A cache in a file may be left from an earlier run."))
        return self._then(ops.Cache())

    def do_prefetch(self, buffer_size: Any, name: Any = None) -> "PastedDataset":
        size = likely(buffer_size)
        return self._then(ops.Prefetch(int(size) if isinstance(size, int) and size > 0 else 2))

    def _racing(self, parallel: Any, deterministic: Any) -> None:
        if parallel is not None and self.run.setting("deterministic", deterministic, False) is False:
            self.run.note(Tone.CHANCE, Text("With deterministic=False, threads race."))

    def do_map(
        self, map_func: Any, num_parallel_calls: Any = None, deterministic: Any = None, **_: Any
    ) -> "PastedDataset":
        self._racing(num_parallel_calls, deterministic)
        if self.depth() and may_reorder(self.run, map_func):
            self.run.note(Tone.CHANCE, Text("This is taken to keep each batch's records, in order."))
        mapped, results = self._then(ops.Map()), dict[int, Record]()
        plain, traced = mapped.node, Traced(self.run, map_func)

        def change(element: Element) -> Element:
            if isinstance(element, Stack):
                return Stack(tuple(map(change, element.members)))
            if not isinstance(element, Record):
                return element
            identity, value = self.process.records[element.number]
            if element.number not in results and isinstance(first_part(value), int):
                results[element.number] = self.process.record(identity, self._apply(traced, value))
            return results.get(element.number, element)

        mapped.node = self._custom(lambda: map(change, plain.iterate()), plain.length)
        return mapped

    def _apply(self, traced: Traced, value: Any) -> Any:
        """Follow a function that TensorFlow would trace. What it draws is its own affair."""
        process = self.process
        kept = process.lost_track, process.op_seeds
        process.op_seeds = random.Random(0)
        try:
            with self.run.forked(*dice.GLOBAL_DICE), traced.as_it_was():
                return objects.call(self.run, traced.function, *(value if isinstance(value, tuple) else [value]))
        finally:
            process.lost_track, process.op_seeds = kept

    def do_filter(self, predicate: Any, name: Any = None) -> "PastedDataset":
        return self._kept(filter, predicate, "filter")

    def do_take_while(self, predicate: Any, name: Any = None) -> "PastedDataset":
        return self._kept(takewhile, predicate, "take_while")

    def _kept(self, choose: Callable[..., Elements], predicate: Any, what: str) -> "PastedDataset":
        run, line, traced = self.run, self.run.line, Traced(self.run, predicate)

        def kept(element: Element) -> bool:
            answer = None
            if isinstance(element, Record):
                answer = self._apply(traced, self.process.records[element.number][1])
            if not isinstance(answer, bool):
                run.note(Tone.UNREAD, Text("Which records this keeps depends on what is in them."), line)
            return answer is not False

        if not self.followed:
            kept(Name(0))
        run.off_stage(what)
        return self._then(None, self._custom(lambda: choose(kept, self.node.iterate())))

    def do_concatenate(self, dataset: Any, name: Any = None) -> "PastedDataset":
        other = self.run.settle(dataset)

        def both() -> Elements:
            first = self.node.iterate()
            return (each for open_part in (lambda: first, other.node.iterate) for each in open_part())

        def count() -> float | None:
            lengths = self.node.length(), other.node.length()
            return None if lengths[0] is None or lengths[1] is None else float(lengths[0] + lengths[1])

        if any(isinstance(link.op, ops.Shuffle) for link in other.path):
            self.run.note(Tone.CHANCE, Text("{what} isn't modelled.", what="concatenate(shuffle)"))
        self.run.off_stage("concatenate")
        made = self._then(None, self._custom(both, count))
        made.followed &= other.followed
        return made

    def do_interleave(
        self,
        map_func: Any,
        cycle_length: Any = None,
        block_length: Any = None,
        num_parallel_calls: Any = None,
        deterministic: Any = None,
        name: Any = None,
    ) -> "PastedDataset":
        run, call, traced = self.run, self.run.node, Traced(self.run, map_func)
        self._racing(num_parallel_calls, deterministic)
        width = self.run.setting("cycle_length", cycle_length, 2)
        if width in (None, AUTOTUNE):
            run.note(Tone.CHANCE, Text("cycle_length is left to the number of cores, so 2 stands in."))
            width = 2
        op = ops.Interleave(width, self.run.setting("block_length", block_length, 1) or 1)
        if self.names is None:
            return self._expanded(op, traced)
        names = self.names

        def reader(file: int) -> Any:
            before = len(run.feeds)
            made = run.settle(self._apply(traced, names[file]))
            del run.feeds[before:]
            return made

        inner = reader(0)
        run.node = call
        kinds = (
            {type(link.op) for link in inner.path}
            if isinstance(inner, PastedDataset) and inner.read == names[:1]
            else None
        )
        if kinds is None or not kinds <= set(_ORDERLY):
            run.note(Tone.UNREAD, Text("This is taken to give each record of the file once, in order."))
            return self._opened(op)
        if kinds & {ops.Skip, ops.Take}:
            run.off_stage("skip" if ops.Skip in kinds else "take")
        return self._opened(op, lambda file: reader(file).node.iterate())

    def _expanded(self, op: ops.Interleave, traced: Traced) -> "PastedDataset":
        """An interleave over numbers, each of which the program turns into a dataset."""
        run, line, made = self.run, self.run.line, dict[int, Any]()
        if self.depth() or not self.followed:
            raise TypeError("unknown")

        def read(number: int) -> Elements:
            if number not in made:
                before = len(run.feeds)
                made[number] = run.settle(self._apply(traced, self.process.records[number][1]))
                del run.feeds[before:]
            inner = made[number]
            if isinstance(inner, PastedDataset) and all(isinstance(each.op, _ORDERLY) for each in inner.path):
                return inner.node.iterate()
            run.unknown_records(line)
            return iter([Record(number)])

        run.off_stage("interleave")
        node = FileOpener("interleave", op, [self.node], self.process.runtime)
        node.opens = read
        return self._then(None, node)

    def _opened(self, op: ops.Interleave, read: Callable[[int], Elements] | None = None) -> "PastedDataset":
        names = self.names or []
        node = FileOpener("interleave", op, [self.node], self.process.runtime)
        node.opens = read or (lambda file: records_of(self.run, [names[file]]))
        made = self._then(op, node)
        made.names = None
        return made

    def do_flat_map(self, map_func: Any, name: Any = None) -> "PastedDataset":
        return self.do_interleave(map_func, 1)

    def do_window(self, size: Any, shift: Any = None, stride: Any = 1, drop_remainder: Any = False) -> "Windows":
        given = {"size": size, "shift": size if shift is None else shift, "stride": stride, "drop": drop_remainder}
        return Windows(self, *(self.run.setting(name, value, 1) for name, value in given.items()))

    def do_reduce(self, initial_state: Any, reduce_func: Any, name: Any = None) -> Any:
        """It is no loop of the program's, but it uses up a shuffle's order."""
        if not self.followed or self.run.unsure:
            raise TypeError("unknown")
        state, traced = initial_state, Traced(self.run, reduce_func)
        for _ in self.output().iterate():
            state = self._apply(traced, (state, Unknown()))
        return state

    def do_apply(self, transformation_func: Any) -> Any:
        if not isinstance(transformation_func, Function | Partial):
            raise TypeError("unknown")
        return objects.call(self.run, transformation_func, self)

    def do_enumerate(self, start: Any = 0, name: Any = None) -> "PastedDataset":
        first, records = self.run.setting("start", start, 0), self.process.records

        def counted(place: int, element: Element) -> Element:
            if not isinstance(element, Record):
                self.run.note(Tone.CHANCE, Text("{what} isn't modelled.", what="enumerate"), 0)
                return element
            identity, value = records[element.number]
            return self.process.record(identity, (Count(first + place), value))

        return self._then(
            ops.Map(), self._custom(lambda: starmap(counted, enumerate(self.node.iterate())), self.node.length)
        )

    def do_with_options(self, options: Any) -> "PastedDataset":
        given = dict(options.names) if isinstance(options, Instance) else {"unknown": options}
        optimises = given.pop("experimental_optimization", Instance()).names
        if optimises or any(value is not True or "deterministic" not in name for name, value in given.items()):
            self.run.note(Tone.CHANCE, Text("{what} isn't modelled.", what="with_options"))
        return self._then(None, self.node)

    def counted(self, count: Any) -> "PastedDataset":
        total = self.run.setting("cardinality", count, sum(self.files))
        return self._then(None, self._custom(self.node.iterate, lambda: total))

    def do_cardinality(self) -> int:
        count = self.node.length()
        return -2 if count is None else -1 if count == math.inf else int(count)

    def length(self) -> Any:
        return count if (count := self.do_cardinality()) >= 0 else Unknown()

    def fields(self) -> dict[str, Any]:
        def unmodelled(*_: Any, **__: Any) -> PastedDataset:
            self.run.not_modelled(objects.called(self.run))
            return self._then(None, self.node)

        others = ("group_by_window", "bucket_by_sequence_length", "scan", "unique",
                  "ragged_batch", "ignore_errors", "snapshot", "rejection_resample")  # fmt: skip
        return dict.fromkeys(others, Native(unmodelled, pure=False)) | {"element_spec": Unknown()}

    def do_as_numpy_iterator(self) -> PastedIterator:
        return PastedIterator(self.items(), True)

    def items(self) -> Iterator[Any]:
        begun = self.run.begin(self)
        if not self.can_be_followed() or self.run.aside:
            return self.run.consume(begun, iter(())) if self.run.aside else self.run.skim()
        return self.run.consume(begun, (self.deliver(begun, element) for element in self.output().iterate()))

    def can_be_followed(self) -> bool:
        """A loop over names is how pictures are read, and a few stand-in names say nothing about that."""
        if self.names is not None:
            self.run.note(Tone.CHANCE, Text("Each file is taken to be one record."), 0)
        return self.followed and (self.names is None or not self.run.given.patterns or bool(self.run.given.files))

    def output(self) -> Node:
        """TensorFlow ends every chain with a prefetch of its own."""
        return Node("end", ops.Map(), [self.node], self.process.runtime) if self.run.given.eager else self.node

    def deliver(self, begun: Pass, element: Element, side: int = 0) -> Any:
        runtime = self.process.runtime
        self.run.hurried |= runtime.asks > runtime.limit // 2
        if side == 0 and any(link.zipped for link in self.path):
            begun.facts.setdefault("labels", []).append(self.deliver(begun, element, 1))

        def identities(nested: Any) -> Any:
            if isinstance(nested, list):
                return [identities(each) for each in nested]
            if self.names is not None:
                return Identity("names", nested)
            identity, value = self.process.records[nested]
            shown = first_part(value)
            self.example = value if self._stacks(isinstance(shown, int)) else None
            if isinstance(shown, Count):
                self.run.note(Tone.CHANCE, Text("The records are listed without the count from enumerate."), 0)
                return identity
            return (
                identity
                if not isinstance(shown, int) or shown == identity.number
                else Identity(("changed", identity), int(shown))
            )

        return identities(elements.numbers(element, side))

    def _stacks(self, maps_followed: bool) -> bool:
        """Say whether a batch is just its records' values, stacked."""
        kinds = [type(link.op) for link in self.path]
        mapped = kinds[kinds.index(ops.Batch) :] if maps_followed and ops.Batch in kinds else kinds
        return ops.Map not in mapped and ops.Zip not in kinds


class Windows(LibraryObject):
    """What window gives. It is followed where flat_map makes a batch of each."""

    matters = True

    def __init__(self, source: PastedDataset, size: int, shift: int, stride: int, drops: bool) -> None:
        self._source, self._size, self._shift, self._stride, self._drops = source, size, shift, stride, drops

    def do_flat_map(self, map_func: Any) -> PastedDataset:
        source, run = self._source, self._source.run
        before = len(run.feeds)
        inner = objects.call(run, map_func, source)
        del run.feeds[before:]
        added = [link.op for link in inner.path[len(source.path) :]] if isinstance(inner, PastedDataset) else []
        if added not in ([ops.Batch(self._size, False)], [ops.Batch(self._size, True)]):
            run.not_modelled("window(…)")
            return source._then(None, source.node)
        run.off_stage("window")
        batch = inner.path[-1].op
        made = source._then(batch, source._custom(lambda: self._batches(batch == ops.Batch(self._size, True))))
        made.path = inner.path
        made.overlaps |= self._shift < self._size * self._stride
        return made

    def _batches(self, whole: bool) -> Elements:
        records, span, held = self._source.node.iterate(), (self._size - 1) * self._stride + 1, list[Element]()
        while held := held + list(islice(records, span - len(held))):
            self._source.run.spend(len(held) * 5)
            if len(held) == span or not (whole or self._drops):
                yield Stack(tuple(map(elements.copy_of, held[:: self._stride])))
            held += islice(records, max(0, self._shift - len(held)))
            del held[: self._shift]


class FileOpener(Node):
    opens: Callable[[int], Elements]

    def read(self, numbers: range) -> Elements:
        return self.opens(numbers.start)


def records_of(run: RankRun, names: list[str]) -> Elements:
    process = run.state(TensorFlowState)
    return (process.record(each, Unknown(record=each)) for name in names for each in objects.records_in(run, name))
