"""PyTorch's own datasets. Anything else with a length and items will do as one too."""

import ast
import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from pipeline_sim.core.words import Text
from pipeline_sim.pasted.libraries import arrays, standard
from pipeline_sim.pasted.libraries.table import CallTable
from pipeline_sim.pasted.libraries.torch.generators import Generator, TorchState, generator_for, permutation
from pipeline_sim.pasted.python import objects
from pipeline_sim.pasted.python.run import RankRun, Tone
from pipeline_sim.pasted.python.values import (
    Class,
    Function,
    Identity,
    Imported,
    Instance,
    LibraryObject,
    Numbered,
    Unknown,
    first_part,
    identity_of,
    likely,
)

CALLS = CallTable("torch.utils.data.", pure=False)


class MapDataset(LibraryObject):
    kinds = ("Dataset",)
    run: RankRun

    def operate(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        return ConcatDataset(self.run, operation([self], [other]))


class TensorDataset(MapDataset):
    def __init__(self, run: RankRun, *tensors: Any) -> None:
        self.run, first = run, run.settle(tensors[0])
        self.rows = arrays.stand_in(run) if isinstance(first, Unknown) else arrays.as_rows(run, first)
        self._others = tensors[1:]
        self.unseen = False  # it stands in for a dataset whose code isn't shown
        run.held[id(first)] = first

    def fields(self) -> dict[str, Any]:
        return {"tensors": (self.rows, *self._others)}

    def length(self) -> int:
        return self.rows.length()

    def item(self, key: Any) -> Any:
        return (self.rows.item(key), *(Unknown() for _ in self._others))


class Subset(MapDataset):
    def __init__(self, run: RankRun, dataset: Any, indices: Any) -> None:
        self.run, self.dataset = run, as_dataset(run, dataset)
        self.split: tuple[ast.AST, Generator] | None = None  # the random_split that made it
        self.indices = indices_in(run, indices, size_of(run, self.dataset))

    def fields(self) -> dict[str, Any]:
        return {"dataset": self.dataset, "indices": self.indices}

    def length(self) -> int:
        return len(self.indices)

    def item(self, key: Any) -> Any:
        return _passed_on(self.run, self.dataset, self.indices[key])


class ConcatDataset(MapDataset):
    def __init__(self, run: RankRun, datasets: Any) -> None:
        self.run, self.parts = run, [as_dataset(run, each) for each in objects.listed(run, run.settle(datasets))]
        self.starts = [0, *accumulate(size_of(run, part) for part in self.parts)]

    def length(self) -> int:
        return self.starts[-1]

    def item(self, key: Any) -> Any:
        part = bisect_right(self.starts, key) - 1
        return _passed_on(self.run, self.parts[part], key - self.starts[part])


def indices_in(run: RankRun, given: Any, size: int) -> Sequence[int]:
    run.held[id(likely(given))] = likely(given)
    try:
        return arrays.indices(run, run.settle(given))
    except (TypeError, OverflowError):
        run.unknown_records()
        return range(size)


def as_dataset(run: RankRun, given: Any) -> Any:
    dataset = run.settle(given)
    if isinstance(dataset, Unknown | Imported):
        made = run.state(_stand_ins)
        if dataset not in made:
            run.note(Tone.CHANCE, Text("The dataset isn't shown. It is taken to be map-style: dataset[i]."))
            made[dataset] = TensorDataset(run, Unknown())
            made[dataset].unseen = True
        return made[dataset]
    return dataset


def _stand_ins(run: RankRun) -> dict[Any, TensorDataset]:
    return {}


def size_of(run: RankRun, dataset: Any) -> int:
    try:
        size = run.settle(objects.length(run, dataset))
    except TypeError:
        size = None
    return int(size) if isinstance(size, int) else len(objects.unseen_records(run))


def _passed_on(run: RankRun, dataset: Any, index: int) -> Any:
    """Return another dataset's example, marked with the record that it is there."""
    record, example = example_at(run, dataset, index)
    if isinstance(example, tuple):
        return (Unknown(record=record), *example[1:])
    if isinstance(example, int):
        example = Numbered(example)
        example.record = record
        return example
    return Unknown(record=record)


def example_at(run: RankRun, dataset: Any, index: int) -> tuple[Identity, Any]:
    try:
        example = objects.item(run, dataset, index)
    except LookupError:
        run.unknown_records()
        example = None
    first = run.settle(first_part(run.settle(example)))
    identity = identity_of(first, run.origin(dataset))
    if identity is None and not isinstance(first, str):
        run.note(Tone.CHANCE, Text("dataset[i] is taken to be record i."), 0)
    return identity or Identity(run.origin(dataset), index), example


def is_iterable(dataset: Any) -> bool:
    return isinstance(dataset, Instance) and (
        dataset.kind.extends("IterableDataset")
        or (bool(dataset.kind.find("__iter__")) and not dataset.kind.find("__getitem__"))
    )


def listed_records(dataset: Any, indices: Sequence[int]) -> set[Identity]:
    """Return the records at some indices, where only the library's own datasets lie between."""
    if isinstance(dataset, Subset):
        return listed_records(dataset.dataset, [dataset.indices[index] for index in indices])
    if isinstance(dataset, TensorDataset) and dataset.rows.values is None:
        return {Identity(dataset.rows.origin, dataset.rows.numbers[index]) for index in indices}
    return set()


CALLS.add("TensorDataset", TensorDataset)
CALLS.add("Subset", Subset)
CALLS.add("ConcatDataset", ConcatDataset)


@CALLS("ChainDataset")
def _chained(run: RankRun, datasets: Any) -> Instance:
    """It is an instance, so that each worker gets its own copy of the parts. The first part lends it its lines."""

    def one_after_another(_: Function, names: dict[str, Any]) -> Any:
        [own] = names.values()
        return standard.chain(run, *own.names["datasets"])

    parts = objects.listed(run, run.settle(datasets))
    first = parts[0].kind
    method = replace(first.find("__iter__"), enter=one_after_another)
    return Instance(Class(first.node, first.outside_bases(), {"__iter__": method}), {"datasets": parts})


def _published(name: str) -> Callable[..., Any]:
    def load(run: RankRun, root: Any = None, train: Any = True, *_: Any, **__: Any) -> TensorDataset:
        rows = arrays.published(run, name, likely(train) is not False)
        if name == "ImageFolder" and isinstance(root, str):
            rows.origin = name, root
        if run.state(TorchState).random_layers and run.can_follow(rows.length()):
            run.note(Tone.CHANCE, Text("This may draw random numbers, and so change the shuffles after it."))
        return TensorDataset(run, rows, Unknown())

    return load


for _name in "CIFAR10", "CIFAR100", "MNIST", "FashionMNIST", "ImageFolder", "ImageNet", "SVHN", "DatasetFolder":
    CALLS.add(f"/torchvision.datasets.{_name}", _published(_name))


@CALLS("random_split")
def _random_split(run: RankRun, dataset: Any, lengths: Any, generator: Any = None) -> list[Subset]:
    dataset, source = as_dataset(run, dataset), generator_for(run, generator)
    size, shares = size_of(run, dataset), [run.settle(each) for each in objects.listed(run, run.settle(lengths))]
    if not all(isinstance(share, int | float) for share in shares):
        run.note(Tone.CHANCE, Text("The code doesn't give {name}, so {value} stands in.", name="lengths", value="80%"))
        shares = [0.8, *[0.2 / (len(shares) - 1)] * (len(shares) - 1)]
    if math.isclose(sum(shares), 1) and sum(shares) <= 1:
        shares = [math.floor(size * share) for share in shares]
        for extra in range(size - sum(shares)):
            shares[extra % len(shares)] += 1
    elif sum(shares) != size:
        run.given.exactly = sum(shares)
        run.note(Tone.UNREAD, Text("These lengths don't add up to the {count:,} records.", count=size))
    order = permutation(run, size, source)
    parts = [
        Subset(run, dataset, order[end - share : end]) for share, end in zip(shares, accumulate(shares), strict=True)
    ]
    for part in parts:
        part.split = run.node, source
    return parts
