"""tf.data and Keras's fit. A dataset is one of the engine's nodes, with the line that made each op."""

import ast
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pipeline_sim.engine import philox
from pipeline_sim.engine.tf_data import elements
from pipeline_sim.engine.tf_data.datasets import Node, Runtime
from pipeline_sim.engine.tf_data.elements import Element, Name, Record, Stack
from pipeline_sim.engine.tf_data.generators import Elements
from pipeline_sim.engine.tf_data.simulation import ChainSimulation
from pipeline_sim.engine.tf_data.simulation import Loop as Epoch
from pipeline_sim.pasted.libraries import arrays
from pipeline_sim.pasted.libraries.standard import FilePath
from pipeline_sim.pasted.libraries.table import Table
from pipeline_sim.pasted.python import objects
from pipeline_sim.pasted.python.run import Loop, Pass, Run, Tone
from pipeline_sim.pasted.python.values import (
    Feed,
    Function,
    Identity,
    Imported,
    Instance,
    Native,
    Partial,
    Stream,
    Unknown,
    first_part,
    identity_of,
    likely,
)  # fmt: skip
from pipeline_sim.scenario import ChainScenario, ops
from pipeline_sim.words import Text

CALLS = Table("tensorflow.", pure=False)
AUTOTUNE = -1
MAX_REQUESTS = 60_000
_LONGEST_CHAIN = 40
_ENDLESS_STEPS = 8
_BEGINS_A_CHAIN = {"shuffle", "batch", "padded_batch", "cache", "prefetch", "interleave"}
_READERS = ("TextLineDataset", "TFRecordDataset", "FixedLengthRecordDataset")


@dataclass(eq=False)
class Link:
    """An op, and the call that made it."""

    op: ops.Op
    call: ast.AST
    zipped: "Dataset | None" = None  # the second input of a zip


class Process:
    """What all the datasets of one process share."""

    def __init__(self, run: Run) -> None:
        self.runtime = Runtime(
            (), MAX_REQUESTS // run.given.world_size, None, "eager" if run.given.eager else "lazy", True
        )
        self.seed: int | None = None
        self.op_seeds = random.Random(run.rank)
        self.lost_track = 0  # the line after which the next op's seed is not known
        self.records: list[tuple[Identity, Any]] = []  # by the engine's numbers: which record, and its value
        self.adopted: dict[Unknown, Dataset] = {}
        self.wasted: list[ast.Expr] = []

    def record(self, identity: Identity, value: Any) -> Record:
        self.records.append((identity, value))
        return Record(len(self.records) - 1)


@dataclass(eq=False)
class Custom(Node):
    """A node whose elements come from the program: its data, or its own function."""

    make: Callable[[], Elements] = lambda: iter(())
    count: Callable[[], float | None] = lambda: None

    def _generator(self) -> Elements:
        return self.make()

    def length(self) -> float | None:
        return self.count()


class Dataset(Feed):
    kinds = ("Dataset", "DatasetV2")

    def __init__(self, run: Run, node: Node, path: tuple[Link, ...], files: tuple[int, ...], names: Any = None) -> None:
        if len(path) > _LONGEST_CHAIN:
            raise OverflowError
        self.run, self.node, self.path = run, node, path
        self.files = files  # records in each of its source's files, or in its array
        self.names: list[str] | None = names  # of its files, while that is what it gives
        self.process = run.state(Process)
        self.global_seed = self.process.seed
        self.followed = run.can_follow(sum(files))
        self.read: list[str] | None = None  # its files, if it is a reader
        run.feeds.append(self)

    def _then(self, op: ops.Op | None, node: Node | None = None, labels: "Dataset | None" = None) -> "Dataset":
        inputs = [self.node, *([labels.node] if labels else [])]
        node = node or Node(str(len(self.run.feeds)), op or ops.Map(), inputs, self.process.runtime)
        link = (Link(op, self.run.node, labels),) if op else ()
        made = Dataset(self.run, node, self.path + link, self.files, self.names)
        made.read = self.read
        made.name, made.followed = self.name, self.followed and (labels is None or labels.followed)
        return made

    def _custom(self, make: Callable[[], Elements], count: Callable[[], float | None] = lambda: None) -> Node:
        return Custom("custom", ops.Map(), [self.node], self.process.runtime, make=make, count=count)

    def _number(self, name: str, value: Any, fallback: int) -> Any:
        return self.run.setting(name, value, fallback)

    def thrown_away(self, statement: ast.Expr) -> None:
        """Every op returns a new dataset, so one whose result isn't kept does nothing."""
        if self.path[-1].call is statement.value and len(self.path) > 1 and self in self.run.feeds:
            self.process.wasted.append(statement)
            self.run.feeds.remove(self)

    def do_shuffle(
        self, buffer_size: Any, seed: Any = None, reshuffle_each_iteration: Any = None, name: Any = None
    ) -> "Dataset":
        run, process = self.run, self.process
        size = self._number("buffer_size", buffer_size, 1000)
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
    ) -> "Dataset":
        self._racing(num_parallel_calls, deterministic)
        op = ops.Batch(
            self._number("batch_size", batch_size, 32), bool(self._number("drop_remainder", drop_remainder, False))
        )
        self.run.given.at_least = max(self.run.given.at_least, 2 * op.batch_size)
        return self._then(op)

    def do_padded_batch(
        self, batch_size: Any, padded_shapes: Any = None, padding_values: Any = None, drop_remainder: Any = False
    ) -> "Dataset":
        return self.do_batch(batch_size, drop_remainder)

    def do_repeat(self, count: Any = None, name: Any = None) -> "Dataset":
        count = self._number("count", count, 2)
        return self._then(ops.Take(0) if count == 0 else ops.Repeat(None if count == -1 else count))

    def do_take(self, count: Any, name: Any = None) -> "Dataset":
        return self._cut(ops.Take, count)

    def do_skip(self, count: Any, name: Any = None) -> "Dataset":
        return self._cut(ops.Skip, count)

    def _cut(self, kind: type[ops.Take | ops.Skip], count: Any) -> "Dataset":
        count = self._number("count", count, 4)
        if kind is ops.Skip:
            batched = math.prod(getattr(link.op, "batch_size", 1) for link in self.path)
            self.run.given.at_least = max(self.run.given.at_least, count * batched)
        return self._then(kind(ops.LARGEST if count == -1 else count))

    def do_shard(self, num_shards: Any, index: Any, name: Any = None) -> "Dataset":
        return self._then(ops.Shard(self._number("num_shards", num_shards, 2), self._number("index", index, 0)))

    def do_unbatch(self, name: Any = None) -> "Dataset":
        if self.depth() < 1:
            raise TypeError("it takes each record apart")
        return self._then(ops.Unbatch())

    def repeats_for_ever(self) -> bool:
        return any(link.op == ops.Repeat() for link in self.path)

    def depth(self) -> int:
        return sum(isinstance(link.op, ops.Batch) - isinstance(link.op, ops.Unbatch) for link in self.path)

    def do_cache(self, filename: Any = "", name: Any = None) -> "Dataset":
        if filename != "":
            self.run.note(Tone.CHANCE, Text("A cache in a file may be left from an earlier run."))
        return self._then(ops.Cache())

    def do_prefetch(self, buffer_size: Any, name: Any = None) -> "Dataset":
        size = likely(buffer_size)
        return self._then(ops.Prefetch(int(size) if isinstance(size, int) and size > 0 else 2))

    def _racing(self, parallel: Any, deterministic: Any) -> None:
        if parallel is not None and self._number("deterministic", deterministic, False) is False:
            self.run.note(Tone.CHANCE, Text("With deterministic=False, threads race."))

    def do_map(self, map_func: Any, num_parallel_calls: Any = None, deterministic: Any = None, **_: Any) -> "Dataset":
        self._racing(num_parallel_calls, deterministic)
        mapped, results = self._then(ops.Map()), dict[int, Record]()
        plain = mapped.node

        def change(element: Element) -> Element:
            if isinstance(element, Stack):
                return Stack(tuple(map(change, element.members)))
            if not isinstance(element, Record):
                return element
            identity, value = self.process.records[element.number]
            if element.number not in results and isinstance(first_part(value), int):
                results[element.number] = self.process.record(identity, self._apply(map_func, value))
            return results.get(element.number, element)

        mapped.node = self._custom(lambda: map(change, plain.iterate()), plain.length)
        return mapped

    def _apply(self, function: Any, value: Any) -> Any:
        """Follow a function that TensorFlow would trace. What it draws is its own affair."""
        process = self.process
        kept = process.lost_track, process.op_seeds
        process.op_seeds = random.Random(0)
        try:
            return objects.call(self.run, function, *(value if isinstance(value, tuple) else [value]))
        finally:
            process.lost_track, process.op_seeds = kept

    def do_filter(self, predicate: Any, name: Any = None) -> "Dataset":
        run, line = self.run, self.run.line

        def kept(element: Element) -> bool:
            answer = (
                self._apply(predicate, self.process.records[element.number][1]) if isinstance(element, Record) else None
            )
            if not isinstance(answer, bool):
                run.note(Tone.UNREAD, Text("Which records this keeps depends on what is in them."), line)
            return answer is not False

        if not self.followed:
            kept(Name(0))
        made = self._then(None, self._custom(lambda: filter(kept, self.node.iterate())))
        run.off_stage("filter")
        return made

    def do_concatenate(self, dataset: Any, name: Any = None) -> "Dataset":
        other = self.run.settle(dataset)

        def both() -> Elements:
            first = self.node.iterate()
            return (each for open_part in (lambda: first, other.node.iterate) for each in open_part())

        def count() -> float | None:
            lengths = self.node.length(), other.node.length()
            return None if None in lengths else sum(lengths)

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
    ) -> "Dataset":
        run, call = self.run, self.run.node
        self._racing(num_parallel_calls, deterministic)
        width = self._number("cycle_length", cycle_length, 2)
        if width in (None, AUTOTUNE):
            run.note(Tone.CHANCE, Text("cycle_length is left to the number of cores, so 2 stands in."))
            width = 2
        op = ops.Interleave(width, self._number("block_length", block_length, 1) or 1)
        if self.names is None:
            raise TypeError("these are not files")
        names = self.names

        def reader(file: int) -> Any:
            before = len(run.feeds)
            made = run.settle(self._apply(map_func, names[file]))
            del run.feeds[before:]
            return made

        inner = reader(0)
        run.node = call
        kinds = (
            {type(link.op) for link in inner.path} if isinstance(inner, Dataset) and inner.read == names[:1] else None
        )
        if kinds is None or not kinds <= {ops.Files, ops.Map, ops.Skip, ops.Take, ops.Prefetch}:
            run.note(Tone.UNREAD, Text("This is taken to give each record of the file once, in order."))
            return self._opened(op)
        if kinds & {ops.Skip, ops.Take}:
            run.off_stage("skip" if ops.Skip in kinds else "take")
        return self._opened(op, lambda file: reader(file).node.iterate())

    def _opened(self, op: ops.Interleave, read: Callable[[int], Elements] | None = None) -> "Dataset":
        names = self.names or []
        node = FileOpener("interleave", op, [self.node], self.process.runtime)
        node.read = read or (lambda file: _records_of(self.run, [names[file]]))
        made = self._then(op, node)
        made.names = None
        return made

    def do_flat_map(self, map_func: Any, name: Any = None) -> "Dataset":
        return self.do_interleave(map_func, 1)

    def do_apply(self, transformation_func: Any) -> Any:
        if not isinstance(transformation_func, Function | Partial):
            raise TypeError("unknown")
        return objects.call(self.run, transformation_func, self)

    def do_enumerate(self, start: Any = 0) -> "Dataset":
        self.run.note(Tone.CHANCE, Text("{what} isn't modelled.", what="enumerate"))
        return self._then(ops.Map())

    def do_with_options(self, options: Any) -> "Dataset":
        given = dict(options.names) if isinstance(options, Instance) else {"unknown": options}
        optimises = given.pop("experimental_optimization", Instance()).names
        if optimises or any(value is not True or "deterministic" not in name for name, value in given.items()):
            self.run.note(Tone.CHANCE, Text("{what} isn't modelled.", what="with_options"))
        return self._then(None, self.node)

    def do_cardinality(self) -> int:
        count = self.node.length()
        return -2 if count is None else -1 if count == math.inf else int(count)

    def length(self) -> Any:
        return count if (count := self.do_cardinality()) >= 0 else Unknown()

    def fields(self) -> dict[str, Any]:
        def unmodelled(*_: Any, **__: Any) -> Dataset:
            self.run.not_modelled(objects.called(self.run))
            return self._then(None, self.node)

        others = ("window", "group_by_window", "bucket_by_sequence_length", "rebatch", "take_while", "scan", "unique",
                  "ragged_batch", "ignore_errors", "snapshot", "rejection_resample")  # fmt: skip
        return dict.fromkeys(others, Native(unmodelled, pure=False)) | {"element_spec": Unknown()}

    def do_as_numpy_iterator(self) -> Stream:
        return Stream(self.items(), True)

    def items(self) -> Iterator[Any]:
        begun = self.run.begin(self)
        if not self.followed or self.run.aside:
            return self.run.consume(begun, iter(())) if self.run.aside else self.run.skim()
        return self.run.consume(begun, (self.deliver(begun, element) for element in self.output().iterate()))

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
            return (
                identity
                if not isinstance(shown, int) or shown == identity.number
                else Identity(("changed", identity), int(shown))
            )

        return identities(elements.numbers(element, side))


class FileOpener(Node):
    read: Callable[[int], Elements]

    def _read_files(self, names: Element) -> Elements:
        for name in elements.leaves(names):
            yield from self.read(name.number)


def _records_of(run: Run, names: list[str]) -> Elements:
    process = run.state(Process)
    return (process.record(each, Unknown(record=each)) for name in names for each in objects.records_in(run, name))


def _source(
    run: Run, op: ops.Op, make: Callable[[], Elements], count: int | None, files: tuple[int, ...], names: Any = None
) -> Dataset:
    node = Custom("source", ops.Map(), [], run.state(Process).runtime, make=make, count=lambda: count)
    return Dataset(run, node, (Link(op, run.node),), files, names)


def file_names(run: Run, value: Any) -> list[str]:
    value = run.settle(value)
    listed = [run.settle(each) for each in value] if isinstance(value, list | tuple) else [value]
    names = [each.path if isinstance(each, FilePath) else each for each in listed]
    if not all(isinstance(name, str) for name in names):
        run.note(Tone.CHANCE, Text("The code doesn't say which files these are."))
        return objects.matching(run, "*")
    objects.stand_in_records(run)
    for name in names:
        run.given.file_number(name)
    return names


def _counts(run: Run, names: list[str]) -> tuple[int, ...]:
    run.spend(len(names) * 25)
    counts = run.given.counts
    return tuple(counts[run.given.file_number(name)] for name in names)


def _names(run: Run, names: list[str]) -> Dataset:
    return _source(
        run, ops.ListFiles(False), lambda: map(Name, range(len(names))), len(names), _counts(run, names), names
    )


@CALLS("data.Dataset.list_files")
def _list_files(run: Run, file_pattern: Any, shuffle: Any = None, seed: Any = None, name: Any = None) -> Dataset:
    given = likely(file_pattern)
    if isinstance(given, str) and any(sign in given for sign in "*?["):
        file_pattern = objects.matching(run, run.settle(file_pattern))
    elif getattr(file_pattern, "unordered", False):
        file_pattern = given
    names = file_names(run, file_pattern)
    if names != sorted(set(names)):
        run.note(Tone.CHANCE, Text("{what} isn't modelled.", what="list_files([…])"))
    listed = _names(run, names)
    if run.setting("shuffle", shuffle, True) is not False:
        listed = listed.do_shuffle(len(names), seed)
        listed.path = (Link(ops.ListFiles(True, run.setting("seed", seed, 0)), run.node),)
    elif isinstance(likely(seed), int):
        listed.path = (Link(ops.ListFiles(False, likely(seed)), run.node),)
    return listed


def _reader(run: Run, filenames: Any, *options: Any, num_parallel_reads: Any = None, **_: Any) -> Dataset:
    width = run.setting("num_parallel_reads", num_parallel_reads, 2) or 1
    if width == AUTOTUNE:
        run.note(Tone.CHANCE, Text("cycle_length is left to the number of cores, so 2 stands in."))
    if isinstance(likely(filenames), Dataset):
        opened: Dataset = run.settle(filenames)._opened(ops.Interleave(abs(width) + (width < 0)))
        return opened
    names = file_names(run, filenames)
    if width != 1:
        return _names(run, names)._opened(ops.Interleave(abs(width) + (width < 0)))
    made = _source(run, ops.Files(), lambda: _records_of(run, names), None, _counts(run, names))
    made.read = names
    return made


CALLS.add(" ".join(f"data.{name}" for name in _READERS), _reader)


@CALLS("data.Dataset.from_tensor_slices")
def _from_tensor_slices(run: Run, tensors: Any, name: Any = None) -> Dataset:
    def as_rows(part: Any, depth: int = 0) -> Any:
        part = run.settle(part) if depth == 0 or not firsts else likely(part)
        if isinstance(part, tuple | dict) and depth < 3:
            keys = sorted(part, key=lambda key: key != "id") if isinstance(part, dict) else range(len(part))
            made = {key: as_rows(part[key], depth + 1) for key in keys}
            return made if isinstance(part, dict) else tuple(made.values())
        unknown = isinstance(part, Unknown | Imported)
        rows = (firsts[0] if firsts else arrays.stand_in(run)) if unknown else arrays.as_rows(run, part)
        firsts.append(rows)
        return arrays.Rows(run, rows.numbers, None, rows.origin) if unknown else rows

    def row(part: Any, place: int) -> Any:
        if isinstance(part, dict):
            return {key: row(inner, place) for key, inner in part.items()}
        return tuple(row(inner, place) for inner in part) if isinstance(part, tuple) else part.item(place)

    given = likely(tensors)
    if (
        isinstance(given, list)
        and given
        and isinstance(given[0], str)
        and any("." in each or "/" in each or each.isdigit() for each in given[:1])
    ):
        return _names(run, file_names(run, tensors))
    firsts: list[arrays.Rows] = []
    nest, process, records = as_rows(tensors), run.state(Process), list[Record]()
    rows = firsts[0]

    def make() -> Elements:
        if not records:
            run.spend(rows.length() * 10)
            records.extend(
                process.record(Identity(rows.origin, number), row(nest, place))
                for place, number in enumerate(rows.numbers)
            )
        return iter(records)

    return _source(run, ops.FromTensorSlices(), make, rows.length(), (rows.length(),))


@CALLS("data.Dataset.range")
def _range(run: Run, *bounds: Any, **_: Any) -> Dataset:
    if isinstance(bounds[0], Unknown):
        return _from_tensor_slices(run, bounds[0])
    return _from_tensor_slices(run, range(*(run.setting("range", bound, 24) for bound in bounds)))


@CALLS("data.Dataset.from_generator")
def _from_generator(run: Run, generator: Any, *_: Any, args: Any = (), **__: Any) -> Dataset:
    process, call = run.state(Process), run.node

    def make() -> Elements:
        for place, each in enumerate(objects.iterate(run, objects.call(run, generator, *args))):
            run.spend()
            value = run.settle(each)
            run.settle(first_part(value))
            if not (identity := identity_of(value, run.origin(generator))):
                run.note(Tone.UNREAD, Text("Which records this gives isn't known."), getattr(call, "lineno", 0))
            yield process.record(identity or Identity(run.origin(generator), place), value)

    if not isinstance(generator, Function | Partial):
        return _unknown_source(run)
    run.off_stage("from_generator")
    return _source(run, ops.FromTensorSlices(), make, None, (run.given.stand_in,))


@CALLS("data.Dataset.zip")
def _zip(run: Run, *datasets: Any, **named: Any) -> Dataset:
    sides = run.settle(datasets[0] if len(datasets) == 1 else datasets or named["datasets"])
    if isinstance(sides, dict):
        sides = [sides[key] for key in sorted(sides, key=lambda key: key != "id")]
    first, *rest = (_dataset(run, side) for side in sides)
    return first._then(ops.Zip(), labels=_zip(run, rest) if len(rest) > 1 else rest[0])


@CALLS("data.Dataset.sample_from_datasets data.experimental.sample_from_datasets data.Dataset.choose_from_datasets")
@CALLS("data.experimental.make_csv_dataset data.experimental.CsvDataset data.Dataset.load data.Dataset.from_tensors")
def _unknown_source(run: Run, *_: Any, **__: Any) -> Dataset:
    run.note(Tone.UNREAD, Text("What this dataset already does isn't known. It is taken to give its records in order."))
    return _from_tensor_slices(run, Unknown())


@CALLS("/keras.utils.image_dataset_from_directory /keras.preprocessing.image_dataset_from_directory")
def _from_directory(run: Run, *_: Any, batch_size: Any = 32, shuffle: Any = True, seed: Any = None, **__: Any) -> Any:
    dataset = _unknown_source(run)
    if run.setting("shuffle", shuffle, True):
        dataset = dataset.do_shuffle(sum(dataset.files), seed)
    return dataset if batch_size is None else dataset.do_batch(batch_size)


def _dataset(run: Run, value: Any) -> Dataset:
    value = run.settle(value)
    if isinstance(value, Unknown):
        adopted = run.state(Process).adopted
        if value not in adopted:
            adopted[value] = _unknown_source(run)
        return adopted[value]
    if not isinstance(value, Dataset):
        raise TypeError("not a dataset")
    return value


@CALLS("random.set_seed set_random_seed random.set_random_seed /keras.utils.set_random_seed")
def _set_seed(run: Run, seed: Any) -> None:
    process = run.state(Process)
    process.seed = None if isinstance(seed, Unknown) else run.setting("seed", seed, 0)
    process.op_seeds.seed(process.seed)
    process.lost_track = 0
    if isinstance(seed, Unknown) or run.unsure:
        run.note(Tone.CHANCE, Text("The code doesn't give {name}, so {value} stands in.", name="seed", value=0))
    if objects.called(run).startswith("set_random_seed"):
        for dice in arrays.python_dice, arrays.numpy_dice:
            run.state(dice).seeded = False


@CALLS("random.uniform random.normal random.truncated_normal")
def _random(run: Run, shape: Any = (), *more: Any, seed: Any = None, **_: Any) -> Any:
    process = run.state(Process)
    if run.unsure or len(more) > 3:
        process.lost_track = run.line
    if seed is None:
        process.op_seeds.randint(0, 2**31 - 1)
    return (
        arrays.filled(run, shape)
        if isinstance(shape, list | tuple) and shape and isinstance(shape[0], int)
        else Unknown()
    )


CALLS["tensorflow.data.AUTOTUNE"] = CALLS["tensorflow.data.experimental.AUTOTUNE"] = AUTOTUNE
CALLS.add("data.Options", lambda run: Instance(names={"experimental_optimization": Instance()}))
CALLS.add("data.experimental.cardinality", lambda run, dataset: _dataset(run, dataset).do_cardinality())
CALLS.add("/tensorflow_datasets.as_numpy", lambda run, dataset: dataset)
for _name, _test in {
    "equal": lambda a, b: a == b,
    "not_equal": lambda a, b: a != b,
    "less": lambda a, b: a < b,
    "greater": lambda a, b: a > b,
    "logical_and": lambda a, b: a and b,
    "logical_or": lambda a, b: a or b,
}.items():
    for _module in "tensorflow", "tensorflow.math":
        CALLS[f"{_module}.{_name}"] = Native(lambda run, a, b, test=_test: test(run.known(a), run.known(b)))


class Fitting(ChainSimulation):
    """The engine's model of Keras's fit, over one of the program's datasets."""

    def __init__(self, dataset: Dataset, steps: int | None) -> None:
        super().__init__(ChainScenario(steps_per_epoch=steps), MAX_REQUESTS, False, "lazy")
        self.outputs, self._lengths = {"train": dataset.output()}, {"train": dataset.node.length()}
        self._dataset, self._steps = dataset, steps

    def _records(self) -> int:
        return math.prod(getattr(link.op, "batch_size", 1) for link in self._dataset.path) * (self._steps or 0)

    def epoch(self, name: str, validates: bool) -> None:
        dataset, run, epoch = self._dataset, self._dataset.run, Epoch(0, "train")
        dataset.name = name
        begun = run.begin(dataset)
        begun.validates, begun.facts["steps"] = validates, self._steps
        if self._steps is None and dataset.node.length() == math.inf:
            run.note(Tone.UNREAD, Text("This never ends: the dataset is endless, and no number of steps is given."))
        elif dataset.followed and not (run.aside or run.hurried or self._records() > MAX_REQUESTS // 20):
            if validates:
                self._iterators.clear()  # validation starts afresh, even if validation_steps left some data
            self._fit(epoch)
            run.spend(len(epoch.elements) * 25)
            begun.batches = [dataset.deliver(begun, element) for element in epoch.elements]
            begun.ended = self._steps is None
        elif not run.aside:
            run.skim()


def _written(run: Run, keyword: str, dataset: Dataset) -> str:
    """The same dataset may be given twice, under two names."""
    named = [each.value for each in getattr(run.node, "keywords", []) if each.arg == keyword]
    for node in named or getattr(run.node, "args", [])[: keyword == "x"]:
        if isinstance(node, ast.Name | ast.Attribute):
            return ast.unparse(node)
    return dataset.name


def _fit(
    run: Run, x: Any = None, y: Any = None, batch_size: Any = None, epochs: Any = 1, *_: Any, **options: Any
) -> Unknown:
    if not any(isinstance(likely(each), Dataset) for each in (x, options.get("validation_data"))):
        return Unknown()
    callbacks = options.get("callbacks")
    if callbacks and callbacks is not None if isinstance(callbacks, list) else callbacks is not None:
        run.note(Tone.CHANCE, Text("A callback may stop the training early."))
    for name in {"validation_freq", "class_weight"} & options.keys():
        run.not_modelled(name)
    sides = [(_dataset(run, x), "x", "steps_per_epoch")]
    if options.get("validation_data") is not None and not isinstance(options["validation_data"], tuple):
        sides.append((_dataset(run, options["validation_data"]), "validation_data", "validation_steps"))
    fittings = [
        (
            Fitting(dataset, run.setting(steps, options.get(steps), _ENDLESS_STEPS)),
            _written(run, keyword, dataset),
            keyword != "x",
        )
        for dataset, keyword, steps in sides
    ]
    turns = range(run.setting("initial_epoch", options.get("initial_epoch", 0), 0), run.setting("epochs", epochs, 2))
    loop = Loop(run.node, len(turns))
    run.loops.append(loop)
    try:
        for _turn in run.turns(iter(turns), loop):
            for fitting, name, validates in fittings:
                fitting.epoch(name, validates)
    finally:
        run.loops.remove(loop)
    return Unknown()


def _evaluate(run: Run, x: Any = None, *_: Any, steps: Any = None, **__: Any) -> Unknown:
    if isinstance(likely(x), Dataset):
        dataset = _dataset(run, x)
        Fitting(dataset, run.setting("steps", steps, _ENDLESS_STEPS)).epoch(dataset.name, True)
    return Unknown()


def adopt(run: Run, owner: Any, method: str) -> Native | None:
    """Something unknown that is told to fit is a Keras model, and one that is told to batch is a dataset."""
    if not isinstance(owner, Unknown | Instance) or run.library == "torch":
        return None
    if method in ("fit", "evaluate", "predict"):
        return Native(lambda *given, **named: (_fit if method == "fit" else _evaluate)(run, *given, **named), False)
    begins = method in _BEGINS_A_CHAIN or (
        method in ("take", "skip", "repeat", "shard") and getattr(owner, "foreign", 0)
    )
    if isinstance(owner, Unknown) and begins and owner.record is None:
        return Native(lambda *given, **named: getattr(_dataset(run, owner), f"do_{method}")(*given, **named), False)
    return None


def watch(run: Run, path: str, result: Unknown) -> None:
    draws = path.startswith("tensorflow.") and any(word in path for word in ("random", "dropout", "initializer"))
    if result.foreign or draws:
        run.state(Process).lost_track = run.line
