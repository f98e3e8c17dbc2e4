"""How well an order is mixed, and what that cost."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.buffers import Indices, Integers, count_to
from pipeline_sim.core.caching import cached_property
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.findings.checks import Finding, Kind, faults
from pipeline_sim.core.findings.deliveries import TRAIN, Column, distinct
from pipeline_sim.core.findings.flaws import Cells
from pipeline_sim.core.findings.mixing import Grade, judge
from pipeline_sim.core.loader import Loader, Order
from pipeline_sim.core.words import Text, t
from pipeline_sim.shuffle.lab_data import Dataset

_FULL_SHUFFLE = Text("This is a full shuffle: every order is equally likely.")


@dataclass(frozen=True)
class Measures:
    """All are taken over the first epoch's worth of output. `findings/mixing.py` explains those that grade it."""

    correlation: float  # Pearson's, between a record's place in the files and its place in the output
    classes_per_batch: float
    class_variety: float
    neighbours_parted: float
    repeats: int
    memory: int  # bytes
    read_first: int
    well_from: float
    full_shuffle: bool  # every order was equally likely, so a low figure is only bad luck
    too_little: bool  # there are too few batches for the grade to mean anything
    mixing: float  # from 0 to 1
    grade: Grade
    reason: Text


@dataclass(frozen=True, eq=False)
class Run:
    """One loader's output on one dataset."""

    data: Dataset
    loader: Loader
    delivery: Order

    @property
    def order(self) -> Integers:
        return self.delivery.records

    @property
    def first_epoch(self) -> Integers:
        """As many outputs as there are records. Where epochs overlap, some are from later epochs."""
        if self.loader.epochs_overlap:
            return self.order[: self.data.records]
        if self.delivery.table is not None:
            return self.order[: np.searchsorted(self.delivery.epochs, 1)]
        return self.order[: len(self.order) // self.loader.epochs]

    @cached_property
    def batch_size(self) -> int:
        """That of the largest batch. A chain has its own, unless it doesn't batch."""
        table = self.delivery.table
        if table is None or not self.loader.own_batches:
            return self.loader.batch_size
        largest = int(np.bincount(table.batches(next(table.loops(TRAIN)))).max())
        return largest if largest > 1 else self.loader.batch_size

    @cached_property
    def batches(self) -> Column:
        """The batch of each record of the first epoch, numbered from 0."""
        if (table := self.delivery.table) is not None and not self.loader.epochs_overlap:
            batches = table.batches(table.in_training_order(next(table.passes(TRAIN))))
            if (same := batches[1:] == batches[:-1]).any():
                return np.cumsum(np.append(False, ~same), dtype=np.int32)
        return count_to(len(self.first_epoch)) // self.batch_size

    @property
    def fullest_batches(self) -> tuple[Indices, int]:
        """Where each of the first epoch's largest batches starts, and their size."""
        sizes = np.bincount(self.batches)
        return (np.cumsum(sizes) - sizes)[sizes == sizes.max()], int(sizes.max())

    @cached_property
    def findings(self) -> list[Finding]:
        """What is wrong, apart from the mixing."""
        if (table := self.delivery.table) is not None:
            if len(table.splits) > 1:  # only then do the classes matter here
                name = self.data.names.__getitem__ if self.data.names else str
                table = replace(table, label=self.data.labels[table.record], class_name=name)
            return faults(table)
        first = self.first_epoch
        return [Finding(Kind.FROZEN_ORDER)] * np.array_equal(first, self.order[len(first) : 2 * len(first)])

    @cached_property
    def measures(self) -> Measures:
        first, labels = self.first_epoch, self.data.labels[self.first_epoch]
        name = self.data.names.__getitem__ if self.data.names else str
        mixing, cells = judge(first, self.batches, labels, name=name), Cells(labels, self.batches)
        is_full = self.loader.is_full_shuffle(self.data.records)
        return Measures(
            correlation=correlation(first),
            classes_per_batch=cells.per_batch(np.bincount(cells.batch)),
            class_variety=mixing.class_variety,
            neighbours_parted=mixing.neighbours_parted,
            repeats=len(first) - len(distinct(first)),
            memory=self.loader.memory(self.data.records, self.data.record_bytes),
            read_first=self.delivery.read_first,
            well_from=mixing.well_from,
            full_shuffle=is_full,
            too_little=mixing.too_little,
            mixing=mixing.score,
            grade="well" if is_full else mixing.grade,
            reason=_FULL_SHUFFLE if is_full and not mixing.too_little else mixing.reason,
        )


def run(data: Dataset, loader: Loader) -> Run:
    delivery = loader.deliver(data.files, data.labels.take)
    if not len(delivery.records):
        if loader.own_batches:
            raise InputError(t("Nothing is delivered at all."))
        words = {"size": loader.batch_size, "count": data.records}
        raise InputError(t("batch_size is {size:,}, so {count:,} records never fill a batch.", **words))
    return Run(data, loader, delivery)


def measure(data: Dataset, loader: Loader) -> Measures:
    """Return the measures alone, without running later epochs that can't change them."""
    return run(data, loader if loader.epochs_overlap else loader.changed(epochs=1)).measures


def correlation(order: Integers) -> float:
    positions, records = np.arange(len(order)) - (len(order) - 1) / 2, order - order.mean()
    # einsum rather than a dot product, whose threads cost more than they save on a busy server
    together, *apart = (np.einsum("i,i", *pair) for pair in [(positions, records), (positions,) * 2, (records,) * 2])
    return float(together / np.sqrt(np.prod(apart))) if all(apart) else 1.0


def full_batches(values: NDArray[np.integer], batch_size: int) -> NDArray[np.integer]:
    """Return a row for each full batch, or one short row if there is none."""
    size = min(batch_size, len(values))
    return values[: len(values) - len(values) % size].reshape(-1, size)
