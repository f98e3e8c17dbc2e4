"""How well an order is mixed, and what that cost."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.errors import InputError
from pipeline_sim.findings import Finding, Kind, find
from pipeline_sim.findings.deliveries import TRAIN
from pipeline_sim.shuffle import limits
from pipeline_sim.shuffle.buffers import Integers
from pipeline_sim.shuffle.dataset import Dataset
from pipeline_sim.shuffle.loaders import Delivery, Loader, PerfectShuffle, TfChain
from pipeline_sim.words import t

WELL_MIXED = 0.9
PARTLY_MIXED = 0.5
# Small data is shuffled perfectly several times over, so that the yardstick is not one lucky draw.
YARDSTICK_RECORDS = 50_000
# Any order looks mixed in batches of one record, so tiny batches are judged several at a time.
SMALLEST_JUDGED = 4
# A single batch holds the same records in any order.
FEWEST_BATCHES = 2
# How far below its mean a perfect shuffle may fall by luck, in standard deviations.
LUCK = 3

Grade = Literal["well", "partly", "poorly"]


@dataclass(frozen=True)
class Measures:
    """All are taken over the first epoch's worth of output."""

    correlation: float  # Pearson's, between a record's place in the files and its place in the output
    classes_per_batch: float
    class_variety: float  # effective classes in a batch, as a share of a perfect shuffle's
    neighbours_parted: float  # neighbours on disk that land in different batches, as a share of a perfect shuffle's
    repeats: int
    memory: int  # bytes
    read_first: int
    well_from: float  # the mixing that counts as well mixed: lower on small data, where luck plays a part
    full_shuffle: bool  # every order was equally likely, so a low figure is only bad luck
    too_little: bool  # there are too few batches for the grade to mean anything

    @property
    def mixing(self) -> float:
        """From 0 to 1. A batch must have both a fair mix of classes and other company than it had on disk."""
        return min(self.class_variety, self.neighbours_parted)

    @property
    def grade(self) -> Grade:
        if self.full_shuffle or self.mixing >= self.well_from:
            return "well"
        return "partly" if self.mixing >= PARTLY_MIXED else "poorly"


@dataclass(frozen=True, eq=False)
class Run:
    """One loader's output on one dataset."""

    data: Dataset
    loader: Loader
    delivery: Delivery

    @property
    def order(self) -> Integers:
        return self.delivery.records

    @property
    def first_epoch(self) -> Integers:
        """As many outputs as there are records. Where epochs overlap, some are from later epochs."""
        if self.delivery.table is not None:
            return self.order[: np.searchsorted(self.delivery.epochs, 1)]
        if self.loader.epochs_overlap:
            return self.order[: self.data.records]
        return self.order[: len(self.order) // self.loader.epochs]

    @cached_property
    def batch_size(self) -> int:
        """That of the largest batch. A chain has its own, unless it doesn't batch."""
        table = self.delivery.table
        if table is None or not isinstance(self.loader, TfChain):
            return self.loader.batch_size
        largest = int(np.bincount(table.batches(next(table.loops(TRAIN)))).max())
        return largest if largest > 1 else self.loader.batch_size

    @cached_property
    def findings(self) -> list[Finding]:
        """What is wrong, apart from the mixing."""
        if self.delivery.table is not None:
            return find(self.delivery.table)
        first = self.first_epoch
        return [Finding(Kind.FROZEN_ORDER)] * np.array_equal(first, self.order[len(first) : 2 * len(first)])

    @cached_property
    def measures(self) -> Measures:
        first, batch_size = self.first_epoch, self.batch_size
        labels = self.data.labels[first]
        distinct, effective = _classes_in_batches(labels, batch_size)
        if batch_size < SMALLEST_JUDGED:
            batch_size = SMALLEST_JUDGED
            effective = _classes_in_batches(labels, batch_size)[1]
        best_effective, best_parted, well_from = _perfect(self.data, batch_size)
        batch_of = _batch_of(first, self.data.records, batch_size)
        return Measures(
            correlation=correlation(first),
            classes_per_batch=distinct,
            class_variety=min(1.0, effective / best_effective),
            neighbours_parted=min(1.0, _parted(batch_of) / best_parted) if best_parted else 1.0,
            repeats=len(first) - int(np.count_nonzero(batch_of >= 0)),
            memory=self.loader.memory(self.data.records, self.data.record_bytes),
            read_first=self.delivery.read_first,
            well_from=well_from,
            full_shuffle=self.loader.is_full_shuffle(self.data.records),
            too_little=self.data.records < FEWEST_BATCHES * batch_size,
        )


def run(data: Dataset, loader: Loader) -> Run:
    delivery = loader.deliver(data.files)
    if not len(delivery.records):
        if isinstance(loader, TfChain):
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


def _classes_in_batches(labels: NDArray[np.int16], batch_size: int) -> tuple[float, float]:
    """Return the mean number of distinct classes in a batch, and the mean effective number.

    The effective number, 1 / sum(share ** 2), counts a class with a token presence as next to nothing.
    """
    batches = np.sort(full_batches(labels, batch_size).astype(np.int32), axis=1)
    count, size = batches.shape
    starts = np.flatnonzero(np.diff(batches, axis=1, prepend=np.int32(-1)))
    squares = np.bincount(starts // size, weights=np.diff(starts, append=batches.size) ** 2)
    return len(starts) / count, float(np.mean(size**2 / squares))


def _batch_of(order: Integers, records: int, batch_size: int) -> Integers:
    """Return each record's batch, or -1 if it has not come out."""
    batch_of = np.full(records, -1, dtype=np.int32)
    batch_of[order] = np.arange(len(order), dtype=np.int32) // batch_size
    return batch_of


def _parted(batch_of: Integers) -> float:
    delivered = batch_of[:-1] >= 0
    together = delivered & (batch_of[:-1] == batch_of[1:])
    return 1 - int(np.count_nonzero(together)) / max(1, int(np.count_nonzero(delivered)))


@lru_cache(maxsize=4)
def _perfect(data: Dataset, batch_size: int) -> tuple[float, float, float]:
    """Return a perfect shuffle's effective classes in a batch, the share of neighbours parted, and the pass mark."""
    epochs = min(limits.EPOCHS, max(1, YARDSTICK_RECORDS // data.records))
    orders = PerfectShuffle(epochs=epochs).deliver(data.files).records.reshape(epochs, -1)
    effective = np.array([_classes_in_batches(data.labels[order], batch_size)[1] for order in orders])
    parted = np.array([_parted(_batch_of(order, data.records, batch_size)) for order in orders])
    noise = max(float(draws.std() / draws.mean()) for draws in (effective, parted) if draws.any())
    # A whole percentage, so that the mark that is shown is the one that is used.
    well_from = min(WELL_MIXED, max(PARTLY_MIXED, round(1 - LUCK * noise, 2)))
    return float(effective.mean()), float(parted.mean()), well_from
