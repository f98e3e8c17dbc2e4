"""The calls that begin a dataset, and TensorFlow's global seed."""

import operator
from collections.abc import Callable
from typing import Any

from pipeline_sim.core.words import Text
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.engine.elements import Elements, Name, Record
from pipeline_sim.pasted.libraries import arrays, dice
from pipeline_sim.pasted.libraries.standard import FilePath
from pipeline_sim.pasted.libraries.table import CallTable
from pipeline_sim.pasted.libraries.tf_data.dataset import (
    AUTOTUNE,
    READERS,
    PastedDataset,
    ProgramNode,
    TensorFlowState,
    WrittenOp,
    records_of,
)
from pipeline_sim.pasted.python import arithmetic, objects
from pipeline_sim.pasted.python.run import RankRun, Tone
from pipeline_sim.pasted.python.values import (
    Function,
    Identity,
    Imported,
    Instance,
    Native,
    Partial,
    PastedIterator,
    Unknown,
    first_part,
    identity_of,
    likely,
)

CALLS = CallTable("tensorflow.", pure=False)


def _source(
    run: RankRun, op: ops.Op, make: Callable[[], Elements], count: int | None, files: tuple[int, ...], names: Any = None
) -> PastedDataset:
    node = ProgramNode("source", ops.Map(), [], run.state(TensorFlowState).runtime, make=make, count=lambda: count)
    return PastedDataset(run, node, (WrittenOp(op, run.node),), files, names)


def file_names(run: RankRun, value: Any) -> list[str]:
    value = run.settle(value)
    if isinstance(value, PastedIterator):  # Python 2's map gave a list
        value = objects.listed(run, value)
    listed = [run.settle(each) for each in value] if isinstance(value, list | tuple) else [value]
    names = [each.path if isinstance(each, FilePath) else each for each in listed]
    if not all(isinstance(name, str) for name in names):
        run.note(Tone.CHANCE, Text("The code doesn't say which files these are."))
        return objects.matching(run, "*")
    objects.stand_in_records(run)
    for name in names:
        run.given.file_number(name)
    return names


def _counts(run: RankRun, names: list[str]) -> tuple[int, ...]:
    run.spend(len(names) * 25)
    counts = run.given.counts
    return tuple(counts[run.given.file_number(name)] for name in names)


def _names(run: RankRun, names: list[str]) -> PastedDataset:
    return _source(
        run, ops.ListFiles(False), lambda: map(Name, range(len(names))), len(names), _counts(run, names), names
    )


@CALLS("data.Dataset.list_files")
def _list_files(
    run: RankRun, file_pattern: Any, shuffle: Any = None, seed: Any = None, name: Any = None
) -> PastedDataset:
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
        listed.path = (WrittenOp(ops.ListFiles(True, run.setting("seed", seed, 0)), run.node),)
    elif isinstance(likely(seed), int):
        listed.path = (WrittenOp(ops.ListFiles(False, likely(seed)), run.node),)
    return listed


def _reader(run: RankRun, filenames: Any, *options: Any, num_parallel_reads: Any = None, **_: Any) -> PastedDataset:
    width = run.setting("num_parallel_reads", num_parallel_reads, 2) or 1
    if width == AUTOTUNE:
        run.note(Tone.CHANCE, Text("cycle_length is left to the number of cores, so 2 stands in."))
    if isinstance(likely(filenames), PastedDataset):
        opened: PastedDataset = run.settle(filenames)._opened(ops.Interleave(abs(width) + (width < 0)))
        return opened
    names = file_names(run, filenames)
    if width != 1:
        return _names(run, names)._opened(ops.Interleave(abs(width) + (width < 0)))
    made = _source(run, ops.Files(), lambda: records_of(run, names), None, _counts(run, names))
    made.read = names
    return made


CALLS.add(" ".join(f"data.{name}" for name in READERS), _reader)


@CALLS("data.Dataset.from_tensor_slices")
def _from_tensor_slices(run: RankRun, tensors: Any, name: Any = None) -> PastedDataset:
    def as_rows(part: Any, depth: int = 0) -> Any:
        part = run.settle(part) if depth == 0 or not firsts else likely(part)
        if isinstance(part, tuple | dict) and depth < 3:
            keys = sorted(part, key=lambda key: key != "id") if isinstance(part, dict) else range(len(part))
            made = {key: as_rows(part[key], depth + 1) for key in keys}
            return made if isinstance(part, dict) else tuple(made.values())
        unknown = isinstance(part, Unknown | Imported)
        rows = (firsts[0] if firsts else arrays.stand_in(run)) if unknown else arrays.as_rows(run, part).do_copy()
        firsts.append(rows)
        return arrays.Array(run, rows.numbers, None, rows.origin) if unknown else rows

    def row(part: Any, place: int) -> Any:
        if isinstance(part, dict):
            return {key: row(inner, place) for key, inner in part.items()}
        return tuple(row(inner, place) for inner in part) if isinstance(part, tuple) else part.item(place)

    given = likely(tensors)
    first = given[0] if isinstance(given, list) and given else None
    if isinstance(first, str) and ("." in first or "/" in first or first.isdigit()):
        return _names(run, file_names(run, tensors))
    firsts: list[arrays.Array] = []
    nest, process, records = as_rows(tensors), run.state(TensorFlowState), list[Record]()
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
def _range(run: RankRun, *bounds: Any, **_: Any) -> PastedDataset:
    if isinstance(bounds[0], Unknown):
        return _from_tensor_slices(run, bounds[0])
    return _from_tensor_slices(run, range(*(run.setting("range", bound, 24) for bound in bounds)))


@CALLS("data.Dataset.from_generator")
def _from_generator(run: RankRun, generator: Any, *_: Any, args: Any = (), **__: Any) -> PastedDataset:
    process, call = run.state(TensorFlowState), run.node

    def make() -> Elements:
        for place, each in enumerate(objects.iterate(run, objects.call(run, generator, *args))):
            run.spend()
            value = run.settle(each)
            run.settle(first_part(value))
            if not (identity := identity_of(value, run.origin(generator))):
                run.unknown_records(getattr(call, "lineno", 0))
            yield process.record(identity or Identity(run.origin(generator), place), value)

    if not (
        isinstance(generator, Function | Partial)
        or (isinstance(generator, Instance) and generator.kind.find("__call__"))
    ):
        return _unknown_source(run)
    run.off_stage("from_generator")
    return _source(run, ops.FromTensorSlices(), make, None, (run.given.stand_in,))


@CALLS("data.Dataset.zip")
def _zip(run: RankRun, *datasets: Any, **named: Any) -> PastedDataset:
    sides = run.settle(datasets[0] if len(datasets) == 1 else datasets or named["datasets"])
    if isinstance(sides, dict):
        sides = [sides[key] for key in sorted(sides, key=lambda key: key != "id")]
    first, *rest = (as_dataset(run, side) for side in sides)
    return first._then(ops.Zip(), labels=_zip(run, rest) if len(rest) > 1 else rest[0])


@CALLS("data.Dataset.sample_from_datasets data.experimental.sample_from_datasets data.Dataset.choose_from_datasets")
@CALLS("data.experimental.make_csv_dataset data.experimental.CsvDataset data.Dataset.load data.Dataset.from_tensors")
def _unknown_source(run: RankRun, *_: Any, **__: Any) -> PastedDataset:
    run.note(Tone.UNREAD, Text("What this dataset already does isn't known. It is taken to give its records in order."))
    return _from_tensor_slices(run, Unknown())


@CALLS("/keras.utils.image_dataset_from_directory /keras.preprocessing.image_dataset_from_directory")
def _from_directory(
    run: RankRun, *_: Any, batch_size: Any = 32, shuffle: Any = True, seed: Any = None, **__: Any
) -> Any:
    dataset = _unknown_source(run)
    if run.setting("shuffle", shuffle, True):
        dataset = dataset.do_shuffle(sum(dataset.files), seed)
    return dataset if batch_size is None else dataset.do_batch(batch_size)


def as_dataset(run: RankRun, value: Any) -> PastedDataset:
    value = run.settle(value)
    if isinstance(value, Unknown):
        adopted = run.state(TensorFlowState).adopted
        if value not in adopted:
            adopted[value] = _unknown_source(run)
        return adopted[value]
    if not isinstance(value, PastedDataset):
        raise TypeError("not a dataset")
    return value


@CALLS("random.set_seed set_random_seed random.set_random_seed /keras.utils.set_random_seed")
def _set_seed(run: RankRun, seed: Any) -> None:
    process = run.state(TensorFlowState)
    process.seed = None if isinstance(seed, Unknown) else run.setting("seed", seed, 0)
    process.op_seeds.seed(process.seed)
    process.lost_track = 0
    if isinstance(seed, Unknown) or run.unsure:
        run.note(Tone.CHANCE, Text("The code doesn't give {name}, so {value} stands in.", name="seed", value=0))
    if objects.called(run).startswith("set_random_seed"):
        for each in dice.GLOBAL_DICE:
            run.state(each).seeded = False


@CALLS("random.uniform random.normal random.truncated_normal")
def _random(run: RankRun, shape: Any = (), *more: Any, seed: Any = None, **_: Any) -> Any:
    process = run.state(TensorFlowState)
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
CALLS.add(
    "data.experimental.assert_cardinality", lambda run, count: Partial(Native(lambda dataset: dataset.counted(count)))
)
CALLS.add("distribute.get_strategy", lambda run: Instance(names={"num_replicas_in_sync": 1}))
CALLS.add("data.Dataset.concatenate", lambda run, first, second: as_dataset(run, first).do_concatenate(second))
CALLS.add("data.Options", lambda run: Instance(names={"experimental_optimization": Instance()}))
CALLS.add("data.experimental.cardinality", lambda run, dataset: as_dataset(run, dataset).do_cardinality())
CALLS.add("/tensorflow_datasets.as_numpy", lambda run, dataset: dataset)
CALLS["tensorflow.logical_not"] = CALLS["tensorflow.math.logical_not"] = Native(lambda run, a: not run.known(a))
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "equal": operator.eq, "not_equal": operator.ne, "less": operator.lt, "less_equal": operator.le,
    "greater": operator.gt, "greater_equal": operator.ge, "floormod": operator.mod, "mod": operator.mod,
    "floordiv": operator.floordiv, "logical_and": operator.and_, "logical_or": operator.or_,
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "minimum": min, "maximum": max,
}  # fmt: skip
for _name, _operator in _OPERATORS.items():
    CALLS[f"tensorflow.{_name}"] = CALLS[f"tensorflow.math.{_name}"] = Native(
        lambda run, a, b, operation=_operator: arithmetic.binary(run, operation, run.known(a), run.known(b))
    )
