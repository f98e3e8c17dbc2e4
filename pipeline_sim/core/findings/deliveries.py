"""One table for every loader: a row for each record delivered, in order."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.caching import cached_property

Column = NDArray[np.signedinteger[Any]]
TRAIN, VALIDATION = 0, 1  # a log may have more splits that are held out
UNKNOWN = -1


class Delivered(NamedTuple):
    """One row."""

    epoch: int
    rank: int
    split: int
    batch: int  # counted within its epoch, rank and split
    record: int  # numbered in the order on disk
    label: int = UNKNOWN  # the record's class
    label_from: int = UNKNOWN  # the record whose label came with it
    worker: int = UNKNOWN
    augmentation: int = UNKNOWN  # equal numbers mean equal random draws


@dataclass(frozen=True, eq=False)
class Deliveries:
    """The columns of `Delivered`, and what the program meant to happen, as far as that is known."""

    epoch: Column
    rank: Column
    split: Column
    batch: Column
    record: Column
    label: Column
    label_from: Column
    worker: Column
    augmentation: Column

    records: int | None = None  # in the data
    for_training: bool = False  # `records` leaves out those that are held out, which are numbered after them
    epochs: int | None = None
    ranks: int = 1
    in_step: bool = False  # the ranks wait for each other after each training batch
    padding: int = 0  # records that may come twice to even out the ranks, if that is more than one for each
    workers: int = 0  # on each rank, where each has a share of the data
    batch_size: int | None = None
    steps_per_epoch: int | None = None
    repeating: tuple[int, ...] = ()  # splits whose epochs go over the data several times
    augmented: tuple[int, ...] | None = None  # the splits that a random transform reaches, if there is one
    weighted: tuple[int, ...] = ()  # the size of each class, if a sampler draws from them by weight
    drawable: int | None = None  # how many records such a sampler can reach, if not all
    cut_short: bool = False  # some loop stops before its data ends
    # The records' numbers give their order on a real disk. The stage's few stand for more, so only classes count there.
    on_disk: bool = False
    class_name: Callable[[int], str] = str

    @classmethod
    def of(cls, rows: Iterable[Delivered], **meant: Any) -> Self:
        return cls(*np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, len(Delivered._fields)).T, **meant)

    @classmethod
    def joined(cls, parts: Sequence[Mapping[str, Any]], **meant: Any) -> Self:
        """Join runs of rows. In each, a column is an array, or one number for all, or left out if it is unknown."""
        lengths = [len(part["record"]) for part in parts]

        def column(name: str) -> Column:
            values = [part.get(name, UNKNOWN) for part in parts]
            if all(isinstance(value, int) for value in values) and len(set(values)) == 1:
                return np.broadcast_to(np.int32(values[0]), sum(lengths))  # which takes no memory
            return np.concatenate([*map(np.broadcast_to, values, lengths)], dtype=np.int32)

        columns: dict[str, Any] = {name: column(name) for name in Delivered._fields}
        return cls(**columns, **meant)

    def __len__(self) -> int:
        return len(self.record)

    @cached_property
    def _loops(self) -> dict[int, list[Column]]:
        splits = np.flatnonzero(np.bincount(self.split)).tolist()
        rows = np.arange(len(self), dtype=np.int32)
        return {split: grouped(rows[self.split == split], self.epoch) for split in splits}

    @property
    def splits(self) -> list[int]:
        return list(self._loops)

    def loops(self, split: int) -> Iterator[Column]:
        """Yield the rows of each epoch of a split."""
        return iter(self._loops.get(split, ()))

    def passes(self, split: int) -> Iterator[Column]:
        """Like `loops`, but an epoch that repeats is cut into stretches as long as the data that it brings."""
        loops = list(self.loops(split))
        if loops and self.steps_per_epoch and split == TRAIN and split in self.repeating:
            loops = [np.concatenate(loops)]  # Keras carries on where the last epoch stopped
        for rows in loops:
            if split not in self.repeating:
                yield rows
                continue
            parts = grouped(rows, self.rank)
            sizes = [len(distinct(self.record[part])) for part in parts]
            for number in range(max(-(-len(part) // size) for part, size in zip(parts, sizes, strict=True))):
                yield np.concatenate([part[number * size :][:size] for part, size in zip(parts, sizes, strict=True)])

    def batches(self, rows: Column) -> Column:
        """Number the batches of one loop in the order of training: step by step, and within a step by rank."""
        return self.batch[rows].astype(np.int64) * self.ranks + self.rank[rows]

    def in_training_order(self, rows: Column) -> Column:
        return rows if self.ranks == 1 else rows[np.argsort(self.batches(rows), kind="stable")]


def distinct(numbers: Column) -> Column:
    """`np.unique` for numbers that are not far above their count, and many times faster."""
    return np.flatnonzero(np.bincount(numbers))


def in_several_splits(table: Deliveries) -> Column:
    each = [distinct(table.record[table.split == split]) for split in table.splits]
    return np.flatnonzero(np.bincount(np.concatenate([table.record[:0], *each])) > 1)


def is_first(records: Column) -> NDArray[np.bool_]:
    """Say of each delivery whether it is its record's first."""
    places = np.arange(len(records), dtype=np.int32)
    first = np.full(records.max(initial=0) + 1, len(records), dtype=np.int32)
    np.minimum.at(first, records, places)
    return np.asarray(first[records] == places)


def grouped(rows: Column, column: Column) -> list[Column]:
    """Split rows by their value in a column, keeping their order."""
    keys = column[rows]
    if (keys[1:] < keys[:-1]).any():
        order = np.argsort(keys, kind="stable")
        rows, keys = rows[order], keys[order]
    return np.split(rows, np.flatnonzero(keys[1:] != keys[:-1]) + 1) if len(rows) else []
