"""Arrays and tensors, as rows of records."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from pipeline_sim.core.words import Text
from pipeline_sim.pasted.libraries.table import CallTable
from pipeline_sim.pasted.python import arithmetic, objects
from pipeline_sim.pasted.python.run import MAX_FOLLOWED, RankRun, Tone
from pipeline_sim.pasted.python.values import (
    MAX_ITEMS,
    SCALARS,
    Delivery,
    Dots,
    Guess,
    Identity,
    Imported,
    Instance,
    LibraryObject,
    Native,
    Numbered,
    Shape,
    Unknown,
    identity_of,
)

CALLS = CallTable()
SIZES = {
    "cifar10": (50_000, 10_000),
    "cifar100": (50_000, 10_000),
    "mnist": (60_000, 10_000),
    "fashionmnist": (60_000, 10_000),
}
_SAME_ROWS = ("float", "long", "int", "double", "to", "cpu", "cuda", "numpy", "contiguous", "detach", "type")


class Array(LibraryObject):
    """An array, along its first axis. `values` are its numbers, if it is a column of known ones."""

    kinds = ("ndarray", "Tensor")

    def __init__(
        self, run: RankRun, numbers: Sequence[int], values: Sequence[Any] | None = None, origin: Hashable = None
    ) -> None:
        self.run = run
        self.numbers = numbers
        self.values = values
        self.origin = run.origin(self) if origin is None else origin
        self.views = [self]  # all that share its memory
        len(numbers)  # one that is too long to count is unknown

    def fields(self) -> dict[str, Any]:
        same = Native(lambda *_, **__: self)
        return dict.fromkeys(_SAME_ROWS, same) | {"shape": Shape(len(self.numbers)), "data": self}

    def length(self) -> int:
        return len(self.numbers)

    def items(self) -> Iterator[Any]:
        return map(self.item, range(len(self.numbers)))

    def item(self, key: Any) -> Any:
        if isinstance(key, tuple):  # what follows the first axis stays within each record
            rows = self if isinstance(key[0], Dots) and key[1:] == (None,) else self.item(key[0])
            return (
                rows
                if all(rest is None or isinstance(rest, slice | Unknown) for rest in key[1:])
                else Guess(rows, self.run.line)
            )
        if isinstance(key, int):
            return self._element(key)
        if isinstance(key, Unknown):
            return Unknown()
        if isinstance(key, slice):
            self.run.spend(0 if isinstance(self.numbers, range) else len(self.numbers))
            self.run.given.at_least = max(self.run.given.at_least, abs(key.start or 0), abs(key.stop or 0))
            view = Array(self.run, self.numbers[key], self.values and self.values[key], self.origin)
            view.views = self.views
            self.views.append(view)
            return view
        if isinstance(key, Array) and key.values is None:
            return Guess(self, self.run.line)  # some of them, by a mask or by indices that aren't known
        places = indices(self.run, key)
        if places and isinstance(places[0], bool):
            places = [place for place, kept in enumerate(places) if kept]
        return Array(
            self.run, [self.numbers[n] for n in places], self.values and [self.values[n] for n in places], self.origin
        )

    def _element(self, place: int) -> Any:
        record, value = Identity(self.origin, self.numbers[place]), self.values[place] if self.values else None
        if not isinstance(value, int | float) or isinstance(value, bool) or value % 1 != 0:
            return Unknown(record=record)
        element = Numbered(value)
        element.record = record
        return element

    def operate(self, operation: Callable[[Any, Any], Any], other: Any) -> "Array":
        if not (
            self.values and isinstance(other, int | float) and len(self.values) <= MAX_FOLLOWED and abs(other) < 2**32
        ):
            return Array(self.run, self.numbers, None, self.origin)
        self.run.spend(len(self.values) * 10)
        values = [arithmetic.binary(self.run, operation, value, other) for value in self.values]
        if all(value % 1 == 0 and not isinstance(value, bool) for value in values) and len(set(values)) == len(values):
            return Array(self.run, [*map(int, values)], values)
        return Array(self.run, self.numbers, values, self.origin)

    def do_reshape(self, *shape: Any) -> Any:
        first, *rest = shape[0] if isinstance(shape[0], list | tuple) else shape
        if first == len(self.numbers) or (first == -1 and (self.values is None or all(size == 1 for size in rest))):
            return self
        count = first if first > 0 else len(self.numbers) // int(np.prod(self.run.known(rest)))
        return Guess(Array(self.run, range(count)), self.run.line)

    def do_copy(self, *_: Any, **__: Any) -> "Array":
        return Array(self.run, self.numbers, self.values, self.origin)

    def do_flip(self, dims: Any) -> Any:
        return self.do_copy().item(slice(None, None, -1)) if dims in (0, [0], (0,)) else Guess(self, self.run.line)

    def do_split(self, split_size: Any) -> "tuple[Array, ...]":
        if isinstance(split_size, int):
            cuts = objects.listed(self.run, range(split_size, self.length(), split_size))
        else:
            cuts = [*accumulate(indices(self.run, split_size))][:-1]
        return tuple(_split(self.run, self, cuts))

    def do_chunk(self, chunks: int) -> "tuple[Array, ...]":
        return self.do_split(-(-self.length() // chunks))

    def do_unsqueeze(self, dim: int = 0, axis: int = 0) -> Any:
        return self if dim or axis else Unknown()

    def do_size(self, axis: int | None = None) -> Any:
        return Shape(len(self.numbers)) if axis is None else Shape(len(self.numbers)).item(axis)

    def do_numel(self) -> Any:
        return Unknown() if self.values is None else len(self.values)

    def do_flatten(self) -> Any:
        return Guess(self, self.run.line) if self.values is None else self

    def do_tolist(self) -> list[Any]:
        if len(self.numbers) > MAX_ITEMS:
            raise OverflowError
        self.run.spend(len(self.numbers) * 3)
        return list(self.items())

    do_view = do_reshape
    do_ravel = do_flatten
    do_clone = do_astype = do_copy


def adopt(run: RankRun, owner: Any, method: str) -> Native | None:
    """A batch keeps its length when it is moved or cast."""
    if not isinstance(owner, Delivery) or owner.rows is None:
        return None
    if method == "size":
        return Native(Array(run, range(owner.rows)).do_size)
    return Native(lambda *_, **__: Delivery(rows=owner.rows, tensor=owner.tensor)) if method in _SAME_ROWS else None


CALLS.add("numpy.shape tensorflow.shape", lambda run, rows: objects.value_of(objects.attribute(run, rows, "shape")))


def indices(run: RankRun, value: Any) -> Sequence[int]:
    found = (
        value.values if isinstance(value, Array) else value if isinstance(value, range) else objects.listed(run, value)
    )
    if isinstance(found, range):
        return found
    run.spend(len(found))  # type: ignore[arg-type]
    if not all(isinstance(each, int) for each in found):  # type: ignore[union-attr]
        raise TypeError("unknown")
    return found  # type: ignore[return-value]


def stand_in(run: RankRun) -> Array:
    """Return the rows of data that the code doesn't show."""
    return Array(run, objects.unseen_records(run))


def published(run: RankRun, name: str, training: bool) -> Array:
    name = name.lower().replace("_", "")
    if name not in SIZES:
        return stand_in(run)
    return Array(run, range(SIZES[name][not training]), None, (name, training))


@CALLS("numpy.arange torch.arange tensorflow.range")
def _arange(run: RankRun, *bounds: Any, **named: Any) -> Array:
    given = [*bounds, *(named[name] for name in ("start", "end", "stop", "limit", "step", "delta") if name in named)]
    numbers = range(*(int(bound) if isinstance(bound, float) and bound.is_integer() else bound for bound in given))
    if "step" in named and len(given) == 2:
        numbers = range(0, *given)
    return Array(run, numbers, numbers, (run.node, numbers))  # a helper that is called twice makes the same data


@CALLS(
    "numpy.zeros numpy.ones numpy.empty numpy.full numpy.eye torch.zeros torch.ones torch.empty torch.full torch.eye"
)
@CALLS("tensorflow.zeros tensorflow.ones tensorflow.fill")
def filled(run: RankRun, shape: Any, *_: Any, **__: Any) -> Array:
    return Array(run, range(shape[0] if isinstance(shape, list | tuple) else shape))


@CALLS("numpy.linspace torch.linspace")
def _linspace(run: RankRun, start: Any, stop: Any, num: Any = 50, steps: Any = 0) -> Array:
    count = steps or num
    if count > 1 and isinstance(start, int | float) and isinstance(stop, int | float) and start != stop:
        step = (stop - start) / (count - 1)
        if start % 1 == step % 1 == 0:
            return _arange(run, start, stop + step, step)
    return filled(run, count)


@CALLS("numpy.asarray torch.as_tensor torch.from_numpy torch.Tensor torch.LongTensor torch.FloatTensor")
@CALLS("torch.DoubleTensor torch.IntTensor")
def _array(run: RankRun, value: Any, *_: Any, **__: Any) -> Any:
    if isinstance(value, list | tuple | range) and value and not isinstance(value[0], str):
        return as_rows(run, value)
    if isinstance(value, list | dict):
        return value.copy()
    return value if isinstance(value, Array | int | float | str | Unknown) else Guess(value, run.line)


@CALLS("numpy.array numpy.copy numpy.float32 numpy.int32 numpy.int64 torch.tensor")
@CALLS("tensorflow.constant tensorflow.convert_to_tensor tensorflow.cast tensorflow.identity")
def _copy(run: RankRun, value: Any, *_: Any, **__: Any) -> Any:
    return value.do_copy() if isinstance(value, Array) else _array(run, value)


def _python_copy(run: RankRun, value: Any, depth: int) -> Any:
    """Copy containers and instances down to a depth. One that is in doubt stays so."""
    value = run.changed.get(id(value), value)
    if not depth or isinstance(value, (*SCALARS, Unknown, Imported)):
        return value
    if isinstance(value, Guess):
        return Guess(_python_copy(run, value.value, depth), value.line)
    if isinstance(value, Instance) and id(value.names) not in run.changed:
        return Instance(value.kind, _python_copy(run, value.names, depth))
    if type(value) in (dict, list, tuple):
        run.spend(len(value) * 5)
        if isinstance(value, dict):
            return {key: _python_copy(run, inner, depth - 1) for key, inner in value.items()}
        twin = type(value)(_python_copy(run, inner, depth - 1) for inner in value)
        run.origin(twin, same_as=value)
        return twin
    return _copy(run, value)


CALLS.add("copy.copy", partial(_python_copy, depth=1))
CALLS.add("copy.deepcopy", partial(_python_copy, depth=8))
CALLS.add("dataclasses.asdict", lambda run, instance: _python_copy(run, instance.names, 8))


@CALLS("torch.is_tensor")
def _is_tensor(run: RankRun, value: Any) -> Any:
    return isinstance(value, Array) if type(value) in (int, list, Array) else Unknown()


def as_rows(run: RankRun, value: Any) -> Array:
    """Return a sequence as an array. Its records keep their numbers if they have any, and else go by their places."""
    if isinstance(value, Array):
        return value
    if isinstance(value, range):
        return Array(run, value, value, run.origin(value))
    run.spend(len(value) * 3)
    records = [identity_of(each, run.origin(value)) for each in value]
    values = list(value) if all(isinstance(each, int | float) for each in value) else None
    numbers = [record.number for record in records if record]
    if len(numbers) < len(value) or len({record.origin for record in records if record}) != 1:
        return Array(run, range(len(value)), values, run.origin(value))
    return Array(run, numbers, values, records[0] and records[0].origin)


@CALLS("numpy.concatenate torch.cat tensorflow.concat")
def _concatenate(run: RankRun, arrays: Any, axis: int = 0, dim: int = 0) -> Array:
    if axis or dim:
        return as_rows(run, arrays[0])
    return as_rows(run, [each for array in arrays for each in as_rows(run, array).do_tolist()])


@CALLS("numpy.stack torch.stack tensorflow.stack")
def _stack(run: RankRun, arrays: Any, axis: int = 0, dim: int = 0) -> Array:
    return as_rows(run, arrays[0] if axis or dim else arrays)


@CALLS("numpy.array_split numpy.split torch.tensor_split")
def _split(run: RankRun, array: Any, sections: Any) -> list[Array]:
    rows = as_rows(run, array)
    if isinstance(sections, int):
        each, longer = divmod(rows.length(), sections)
        sections = [part * each + min(part, longer) for part in objects.listed(run, range(1, sections))]
    cuts = [None, *indices(run, sections), None]
    return [rows.item(slice(start, stop)) for start, stop in pairwise(cuts)]


@CALLS("numpy.repeat torch.repeat_interleave tensorflow.repeat")
def _repeat(run: RankRun, array: Any, repeats: Any) -> Array:
    values = indices(run, array)
    if len(values) * repeats > MAX_ITEMS:
        raise OverflowError
    run.spend(len(values) * repeats * 5)
    return as_rows(run, [value for value in values for _ in range(repeats)])


@CALLS("numpy.flatnonzero")
def _places(run: RankRun, mask: Any) -> Array:
    places = [place for place, holds in enumerate(indices(run, mask)) if holds]
    return Array(run, places, places)


def _by_numpy(name: str, run: RankRun, *given: Any) -> Array:
    """NumPy itself works these out, on short columns of small whole numbers."""
    columns = [each if isinstance(each, int) else indices(run, each) for each in given]
    sizes = [1 if isinstance(each, int) else len(each) for each in columns]
    if max(sizes) > MAX_FOLLOWED or any(np.abs(each).max() > MAX_FOLLOWED for each in columns):
        raise OverflowError
    run.spend(sum(sizes) * 5)
    values = getattr(np, name)(*columns).tolist()
    run.spend(len(values))
    return Array(run, values, values) if len(set(values)) == len(values) else Array(run, range(len(values)), values)


for _name in "bincount", "cumsum", "unique", "setdiff1d", "sort", "roll", "delete", "append", "isin":
    CALLS.add(f"numpy.{_name}", partial(_by_numpy, _name))
CALLS["torch.bincount"] = CALLS["numpy.bincount"]
CALLS["numpy.newaxis"] = CALLS["tensorflow.newaxis"] = property(lambda run: None)
CALLS.add("numpy.size torch.numel tensorflow.size", lambda run, rows: rows.do_numel())
CALLS.add("torch.split", lambda run, rows, sizes: rows.do_split(sizes))
CALLS.add("torch.chunk", lambda run, rows, chunks: rows.do_chunk(chunks))
CALLS.add("numpy.where torch.where", lambda run, mask: (_places(run, mask),))
CALLS.add("tensorflow.gather", lambda run, params, indices: as_rows(run, params).item(indices))
CALLS.add("numpy.reshape torch.reshape tensorflow.reshape", lambda run, rows, shape: rows.do_reshape(shape))
CALLS.add("numpy.expand_dims torch.unsqueeze tensorflow.expand_dims", lambda run, rows, axis: rows.do_unsqueeze(axis))
CALLS.add(
    "numpy.zeros_like numpy.ones_like torch.zeros_like torch.ones_like keras.utils.to_categorical",
    lambda run, rows, *_, **__: filled(run, rows.length()),
)
CALLS.add(
    "numpy.loadtxt",
    lambda run, name, **_: as_rows(run, [Unknown(record=x) for x in objects.records_in(run, name + "")]),
)
for _name in "cifar10", "cifar100", "mnist", "fashion_mnist":
    CALLS.add(
        f"keras.datasets.{_name}.load_data",
        lambda run, *_, name=_name, **__: tuple((published(run, name, part),) * 2 for part in (True, False)),
    )


@CALLS("sklearn.model_selection.train_test_split")
def _train_test_split(run: RankRun, *arrays: Any, test_size: Any = 0.25, **_: Any) -> Any:
    run.note(Tone.CHANCE, Text("Which records go to each side isn't modelled."))
    parts = [stand_in(run) if isinstance(each, Unknown) else as_rows(run, each) for each in arrays]
    held_out = test_size if isinstance(test_size, int) else int(np.ceil(test_size * parts[0].length()))
    return [rows.item(side) for rows in parts for side in (slice(None, -held_out), slice(-held_out, None))]
