"""Each check looks at the table for one kind of fault."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

import numpy as np

from pipeline_sim.core.findings.deliveries import (
    TRAIN,
    UNKNOWN,
    VALIDATION,
    Column,
    Deliveries,
    distinct,
    grouped,
    in_several_splits,
    is_first,
)
from pipeline_sim.core.findings.mixing import Mixing, judge
from pipeline_sim.core.words import Text

MOST_LOST_NAMED = 30
_FEWEST_DRAWS = 4  # equal on every rank, before it stops being chance
_SHARES_NAMED = 6
_CLASSES_NAMED = 8
_BY_LUCK = 1e-5
_FEWEST_CROPS = 3  # equal in a row, before it stops being chance: 1 in 81 each


class Kind(StrEnum):
    """The gravest comes first."""

    NOTHING = "nothing"
    UNEVEN_RANKS = "uneven_ranks"
    MISLABELLED = "mislabelled"
    LEAK = "leak"
    SHARED_HELD_OUT = "shared_held_out"
    UNSEEN_CLASSES = "unseen_classes"
    NOT_AUGMENTED = "not_augmented"
    DUPLICATES = "duplicates"
    SAME_DRAWS = "same_draws"
    NEVER_DRAWN = "never_drawn"
    EARLY_REPEATS = "early_repeats"
    COUNTED_TWICE = "counted_twice"
    RAN_OUT = "ran_out"
    LOST = "lost"
    SAME_AUGMENTATION = "same_augmentation"
    SHARED_TRANSFORM = "shared_transform"
    IDLE_WORKERS = "idle_workers"
    FROZEN_ORDER = "frozen_order"
    FROZEN_LATER = "frozen_later"
    FROZEN_AUGMENTATION = "frozen_augmentation"
    FROZEN_BATCHES = "frozen_batches"
    WEAK_MIXING = "weak_mixing"
    WEAK_SHUFFLE = "weak_shuffle"
    BATCH_OF_ONE = "batch_of_one"
    SHORT_BATCHES = "short_batches"
    DRAWN_BY_WEIGHT = "drawn_by_weight"


class Lacking(NamedTuple):
    """The records that an epoch lacks, which may be millions in a run that delivers ten."""

    first: list[int]
    total: int


@dataclass(frozen=True, eq=False)
class Finding:
    kind: Kind
    figures: dict[str, object] = field(default_factory=dict)  # for its sentence
    rows: Column = field(default_factory=lambda: np.zeros(0, np.int64))  # those to mark
    lost: dict[int, Lacking] = field(default_factory=dict)  # by epoch
    slight: bool = False  # sound loaders do this too, as when they pad or drop a last batch


def find(table: Deliveries, mixing: Mixing | None = None) -> list[Finding]:
    """Give `mixing` if it has been worked out already."""
    found = [*faults(table), *_mixing(mixing or mixing_of(table))]
    return sorted(found, key=_gravity)


def faults(table: Deliveries) -> list[Finding]:
    """Return every finding but those about mixing."""
    if not len(table):
        return [Finding(Kind.NOTHING)]
    checks = (
        _ranks,
        _labels,
        _leak,
        _unseen_classes,
        _transforms,
        _duplicates,
        _ran_out,
        _lost,
        _workers,
        _frozen,
        _batch_sizes,
        _weighted,
    )
    return sorted((found for check in checks for found in check(table)), key=_gravity)


def _gravity(finding: Finding) -> int:
    return list(Kind).index(finding.kind)


def _batch_counts(table: Deliveries, rows: Column) -> list[int]:
    counts: list[int] = np.bincount(distinct(table.batches(rows)) % table.ranks, minlength=table.ranks).tolist()
    return counts


def _ranks(table: Deliveries) -> Iterator[Finding]:
    for rows in table.loops(TRAIN) if table.in_step else ():
        if len(set(counts := _batch_counts(table, rows))) > 1:
            yield Finding(Kind.UNEVEN_RANKS, {"counts": ", ".join(map(str, counts))})
            return


def _labels(table: Deliveries) -> Iterator[Finding]:
    rows = np.flatnonzero((table.label_from != UNKNOWN) & (table.label_from != table.record))
    if len(rows):
        yield Finding(Kind.MISLABELLED, {"count": len(rows), "total": len(table)}, rows)


def _leak(table: Deliveries) -> Iterator[Finding]:
    if len(table.splits) < 2 or not len(shared := in_several_splits(table)):
        return
    held_out = table.split != TRAIN
    trained_on = shared[np.isin(shared, table.record[~held_out], kind="table")]
    if len(trained_on):
        figures: dict[str, object] = {"count": len(trained_on), "total": len(distinct(table.record[held_out]))}
        yield Finding(Kind.LEAK, figures, np.flatnonzero(held_out & np.isin(table.record, trained_on)))
    if len(trained_on) < len(shared):
        yield Finding(Kind.SHARED_HELD_OUT, {"count": len(shared) - len(trained_on)})


def _unseen_classes(table: Deliveries) -> Iterator[Finding]:
    """Find classes that are held out too often for luck to explain that none of their records is trained on."""
    if len(table.splits) < 2:
        return
    trained = table.label[table.split == TRAIN]
    if table.cut_short or not len(trained) or trained.min() == UNKNOWN:
        return
    for split in table.splits[1:]:
        labels = table.label[next(table.loops(split))]
        classes, counts = np.unique(labels[labels != UNKNOWN], return_counts=True)
        share = len(labels) / (len(labels) + len(next(table.loops(TRAIN))))
        unseen = ~np.isin(classes, trained) & (len(classes) * share**counts < _BY_LUCK)
        if unseen.any():
            names = ", ".join(table.class_name(int(label)) for label in classes[unseen][:_CLASSES_NAMED])
            yield Finding(Kind.UNSEEN_CLASSES, {"names": names + ", …" * bool(unseen.sum() > _CLASSES_NAMED)})
            return


def _transforms(table: Deliveries) -> Iterator[Finding]:
    if table.augmented is not None and VALIDATION in table.augmented:
        yield Finding(Kind.SHARED_TRANSFORM)
    elif table.augmented == ():
        yield Finding(Kind.NOT_AUGMENTED)


def _duplicates(table: Deliveries) -> Iterator[Finding]:
    for split in (split for split in table.splits if split != TRAIN or not table.weighted):
        kind = Kind.DUPLICATES if split == TRAIN else Kind.COUNTED_TWICE
        again = [rows[~is_first(table.record[rows])] for rows in table.passes(split)]
        if (first := next((rows for rows in again if len(rows)), None)) is not None:
            extra = np.bincount(table.record[first])
            figures = {
                "count": int((extra > 0).sum()),
                "most": int(extra.max()) + 1,
                "epoch": int(table.epoch[first[0]]) + 1,
            }
            early = split in table.repeating
            padding = split == TRAIN and max(map(len, again)) <= max(table.ranks - 1, table.padding)
            yield Finding(Kind.EARLY_REPEATS if early else kind, dict(figures), np.concatenate(again), slight=padding)


def _ran_out(table: Deliveries) -> Iterator[Finding]:
    if table.steps_per_epoch and table.epochs:
        steps = {int(table.epoch[rows[0]]): max(_batch_counts(table, rows)) for rows in table.loops(TRAIN)}
        for epoch in range(table.epochs):
            if steps.get(epoch, 0) < table.steps_per_epoch:
                figures = {"epoch": epoch + 1, "count": steps.get(epoch, 0), "total": table.steps_per_epoch}
                yield Finding(Kind.RAN_OUT, dict(figures))
                return


def _lost(table: Deliveries) -> Iterator[Finding]:
    if table.records is None or table.cut_short or table.weighted:
        return
    epochs = table.loops(TRAIN) if table.for_training else grouped(np.arange(len(table), dtype=np.int32), table.epoch)
    delivered = {int(table.epoch[rows[0]]): rows for rows in epochs}
    lost = {}
    for epoch in range(table.epochs or max(delivered) + 1):
        came = np.bincount(table.record[delivered.get(epoch, slice(0))])
        everything = max(table.records, len(came))
        if count := everything - int(np.count_nonzero(came)):
            gaps = np.flatnonzero(came == 0)[:MOST_LOST_NAMED].tolist()
            lost[epoch] = Lacking([*gaps, *range(len(came), everything)[: MOST_LOST_NAMED - len(gaps)]], count)
    if lost:
        epoch, most = min(lost), max(lacking.total for lacking in lost.values())
        figures: dict[str, object] = {"count": lost[epoch].total, "total": table.records, "epoch": epoch + 1}
        yield Finding(Kind.LOST, figures, lost=lost, slight=most < _last_batches(table))


def _last_batches(table: Deliveries) -> int:
    """Return how many records one batch from every worker of every rank holds, if every batch is full."""
    for rows in table.loops(TRAIN):
        sizes = np.bincount(table.batches(rows))
        if set(sizes.tolist()) <= {0, sizes.max()}:
            return int(sizes.max()) * table.ranks * max(1, table.workers)
        break
    return table.ranks


def _workers(table: Deliveries) -> Iterator[Finding]:
    first = next(table.loops(TRAIN), np.zeros(0, np.int64))
    busy = distinct(table.worker[first].clip(0) * table.ranks + table.rank[first])
    if (total := table.workers * table.ranks) > len(busy):
        yield Finding(Kind.IDLE_WORKERS, {"count": total - len(busy), "total": total})
    drawn = first[(table.rank[first] == 0) & (table.augmentation[first] != UNKNOWN)]
    streams = grouped(drawn, table.worker)
    length = min(map(len, streams), default=0)
    if len(streams) > 1 and length >= _FEWEST_CROPS:
        draws = np.array([table.augmentation[rows[:length]] for rows in streams])
        if (draws == draws[0]).all():
            yield Finding(Kind.SAME_AUGMENTATION, {}, np.concatenate([rows[:length] for rows in streams[1:]]))
    epochs = [table.augmentation[rows[table.rank[rows] == 0]] for rows in islice(table.loops(TRAIN), 2)]
    if len(drawn) >= _FEWEST_CROPS and len(epochs) == 2 and np.array_equal(*epochs):
        yield Finding(Kind.FROZEN_AUGMENTATION)


def _frozen(table: Deliveries) -> Iterator[Finding]:
    passes = [np.concatenate(grouped(rows, table.rank)) for rows in table.passes(TRAIN)]
    if table.cut_short or table.repeating:
        passes = [rows for rows in passes if len(rows) >= len(passes[0])]
    if len(passes) < 2 or len(passes[0]) < 2:
        return
    if all(np.array_equal(table.record[rows], table.record[passes[0]]) for rows in passes[1:]):
        yield Finding(Kind.FROZEN_ORDER)
        return
    if len(passes) > 2 and all(np.array_equal(table.record[rows], table.record[passes[1]]) for rows in passes[2:]):
        yield Finding(Kind.FROZEN_LATER)
        return
    first = _company(table, passes[0])
    if 1 < len(distinct(first & 0xFFFFFFFF)) < len(passes[0]) and all(
        np.array_equal(_company(table, rows), first) for rows in passes[1:]
    ):
        yield Finding(Kind.FROZEN_BATCHES)


def _company(table: Deliveries, rows: Column) -> Column:
    """Return each record and the lowest record of its batch, as the two halves of one number, in order."""
    batches, records = table.batches(rows), table.record[rows].astype(np.int64)
    lowest = np.full(batches.max() + 1, records.max())
    np.minimum.at(lowest, batches, records)
    return np.sort(records << 32 | lowest[batches])


def mixing_of(table: Deliveries, after: int = 0) -> Mixing:
    """Grade the first pass of training, or the one that comes after so many."""
    for rows in map(table.in_training_order, islice(table.passes(TRAIN), after, None)):
        return judge(table.record[rows], table.batches(rows), table.label[rows], table.on_disk, table.class_name)
    return Mixing("unknown", Text("Nothing is delivered for training."))


def _mixing(mixing: Mixing) -> Iterator[Finding]:
    if mixing.grade in ("partly", "poorly"):
        yield Finding(Kind.WEAK_MIXING if mixing.of_classes else Kind.WEAK_SHUFFLE, {"reason": mixing.reason})


def _batch_sizes(table: Deliveries) -> Iterator[Finding]:
    if not table.batch_size:
        return
    short = []
    most = 0
    for rows in table.loops(TRAIN):
        batches = table.batches(rows)
        sizes = np.bincount(batches)[batches]
        is_short = sizes < table.batch_size
        short.append((rows[is_short], sizes[is_short]))
        most = max(most, int(np.bincount(distinct(batches[is_short]) % table.ranks).max(initial=0)))
    if most > 1:
        yield Finding(Kind.SHORT_BATCHES, {"count": most}, np.concatenate([rows for rows, _ in short]), slight=True)
    elif any(1 in sizes for _, sizes in short):
        yield Finding(Kind.BATCH_OF_ONE, {}, np.concatenate([rows[sizes == 1] for rows, sizes in short]), slight=True)


def _weighted(table: Deliveries) -> Iterator[Finding]:
    """A weighted sampler is meant to repeat some records and pass over others, so its faults are different ones."""
    if not table.weighted or not len(rows := np.flatnonzero(table.split == TRAIN)):
        return
    first, *others = (table.record[own] for own in grouped(rows, table.rank))
    if others and len(first) >= _FEWEST_DRAWS and all(np.array_equal(first, other) for other in others):
        yield Finding(Kind.SAME_DRAWS, {}, rows[table.rank[rows] > 0])
    if table.drawable:
        yield Finding(Kind.NEVER_DRAWN, {"count": table.drawable})
    sizes = np.array(table.weighted)
    drawn = np.bincount(np.arange(len(sizes)).repeat(sizes)[table.record[rows]], minlength=len(sizes))
    shares = {"before": _shares(sizes), "after": _shares(drawn)}
    yield Finding(Kind.DRAWN_BY_WEIGHT, dict(shares), slight=True)


def _shares(counts: Column) -> str:
    named = " : ".join(f"{count / counts.sum():.0%}" for count in counts[:_SHARES_NAMED])
    return named + " : …" * (len(counts) > _SHARES_NAMED)
