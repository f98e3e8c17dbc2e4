"""Labels survive augmentation, so a long run of equal labels gives away a run of equal records."""

import zlib
from collections.abc import Sequence

import numpy as np

from pipeline_sim.auditing.judge.rows import READER, Numbers, Rows, column, parts

_FEWEST_BITS = 40
_COMPARED = 4000


def tells_order(labels: Numbers) -> bool:
    """Whether other records would have these labels in this order by neither chance nor design, as sorted ones do."""
    labels = np.unique(labels[:_COMPARED], return_inverse=True)[1]
    if not len(labels) or _bits(labels) < _FEWEST_BITS:
        return False
    shuffled = np.random.default_rng(0).permutation(labels)
    packed, by_chance = (len(zlib.compress(each.astype(np.uint8).tobytes())) for each in (labels, shuffled))
    return packed > 0.8 * by_chance


def _bits(labels: Numbers) -> float:
    counts = np.unique(labels, return_counts=True)[1]
    return float(-(counts * np.log2(counts / len(labels))).sum())


def follow_labels(rows: Rows, record: Numbers, knows: Sequence[str]) -> None:
    """Give one number to the records of readers that give the same labels, and of epochs with the same batches.

    Equal shares of sorted data have the same labels too, so readers that know their worker or rank are kept apart.
    """
    labels = column(rows, "label")
    earlier: dict[object, list[Numbers]] = {}
    for part in parts(rows, ["epoch", *READER]):
        if not tells_order(labels[part]):
            continue
        reader = [column(rows, name)[part[0]] for name in READER if name in knows]
        alike = earlier.setdefault((labels[part[:20]].tobytes(), *reader), [])
        for other in alike:
            if np.array_equal(labels[part[: len(other)]], labels[other[: len(part)]]):
                record[part[: len(other)]] = record[other[: len(part)]]
                break
        else:
            alike.append(part)
    first, *later = parts(rows, ["epoch"])
    known = _by_batch(rows, first)
    for epoch in later if _batches_differ(rows, first) else ():
        mine = _by_batch(rows, epoch)
        if np.array_equal(labels[mine], labels[known]) and not np.array_equal(record[epoch], record[first]):
            record[mine] = record[known]


def _batches(rows: Rows, epoch: Numbers) -> list[Numbers]:
    return np.split(epoch, np.flatnonzero(np.diff(column(rows, "batch")[epoch])) + 1)


def _by_batch(rows: Rows, epoch: Numbers) -> Numbers:
    """Return an epoch's rows with its batches sorted by their labels, which undoes a shuffle of whole batches."""
    labels = column(rows, "label")
    return np.concatenate(sorted(_batches(rows, epoch), key=lambda batch: labels[batch].tobytes()))


def _batches_differ(rows: Rows, epoch: Numbers) -> bool:
    """Whether batches are large enough to be told apart by their labels."""
    labels, batches = column(rows, "label"), _batches(rows, epoch)
    return tells_order(labels[epoch]) and len({labels[batch].tobytes() for batch in batches}) > len(batches) / 2
