"""One table for every loader: a row for each record delivered, in order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.int64]
TRAIN, VALIDATION = 0, 1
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
    epochs: int | None = None
    ranks: int = 1
    in_step: bool = False  # the ranks wait for each other after each training batch
    workers: int = 0  # on each rank, where each has a share of the data
    batch_size: int | None = None
    steps_per_epoch: int | None = None
    repeating: tuple[int, ...] = ()  # splits whose epochs go over the data several times
    cut_short: bool = False  # some loop stops before its data ends

    @classmethod
    def of(cls, rows: Sequence[Delivered], **meant: Any) -> Self:
        return cls(*np.array(rows, dtype=np.int64).reshape(len(rows), len(Delivered._fields)).T, **meant)

    def __len__(self) -> int:
        return len(self.record)

    def loops(self, split: int, by_rank: bool = False) -> Iterator[Column]:
        """Yield the rows of each epoch of a split, or of each rank's part of it."""
        rows = np.flatnonzero(self.split == split)
        keys = self.epoch[rows] * self.ranks + self.rank[rows] * by_rank
        order = np.argsort(keys, kind="stable")
        yield from np.split(rows[order], np.flatnonzero(np.diff(keys[order])) + 1) if len(rows) else ()

    def passes(self, split: int) -> Iterator[Column]:
        """Like `loops`, but an epoch that repeats is cut into stretches as long as the data that it brings."""
        for rows in self.loops(split):
            if split not in self.repeating:
                yield rows
                continue
            parts = [rows[self.rank[rows] == rank] for rank in np.unique(self.rank[rows])]
            sizes = [len(np.unique(self.record[part])) for part in parts]
            for number in range(max(-(-len(part) // size) for part, size in zip(parts, sizes, strict=True))):
                yield np.concatenate([part[number * size :][:size] for part, size in zip(parts, sizes, strict=True)])
