"""Each check looks at the table for one kind of fault."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from pipeline_sim.findings.deliveries import TRAIN, UNKNOWN, VALIDATION, Column, Deliveries

_RARE = 3.09  # standard deviations that a full shuffle exceeds once in a thousand times
_FEWEST_CROPS = 3  # equal in a row, before it stops being chance: 1 in 81 each


class Kind(StrEnum):
    """The gravest comes first."""

    NOTHING = "nothing"
    UNEVEN_RANKS = "uneven_ranks"
    MISLABELLED = "mislabelled"
    LEAK = "leak"
    DUPLICATES = "duplicates"
    EARLY_REPEATS = "early_repeats"
    COUNTED_TWICE = "counted_twice"
    RAN_OUT = "ran_out"
    LOST = "lost"
    SAME_AUGMENTATION = "same_augmentation"
    IDLE_WORKERS = "idle_workers"
    FROZEN_ORDER = "frozen_order"
    FROZEN_BATCHES = "frozen_batches"
    WEAK_MIXING = "weak_mixing"
    BATCH_OF_ONE = "batch_of_one"
    SHORT_BATCHES = "short_batches"


@dataclass(frozen=True, eq=False)
class Finding:
    kind: Kind
    figures: dict[str, object] = field(default_factory=dict)  # for its sentence
    rows: Column = field(default_factory=lambda: np.zeros(0, np.int64))  # those to mark
    lost: dict[int, Column] = field(default_factory=dict)  # the records that each epoch lacks


def find(table: Deliveries) -> list[Finding]:
    if not len(table):
        return [Finding(Kind.NOTHING)]
    checks = (_ranks, _labels, _leak, _duplicates, _ran_out, _lost, _workers, _frozen, _mixing, _batch_sizes)
    return sorted((found for check in checks for found in check(table)), key=lambda found: list(Kind).index(found.kind))


def _batch_counts(table: Deliveries, rows: Column) -> list[int]:
    return [len(np.unique(table.batch[rows][table.rank[rows] == rank])) for rank in range(table.ranks)]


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
    validated = table.split == VALIDATION
    shared = np.intersect1d(table.record[table.split == TRAIN], table.record[validated])
    if len(shared):
        figures: dict[str, object] = {"count": len(shared), "total": len(np.unique(table.record[validated]))}
        yield Finding(Kind.LEAK, figures, np.flatnonzero(validated & np.isin(table.record, shared)))


def _duplicates(table: Deliveries) -> Iterator[Finding]:
    for split, kind in (TRAIN, Kind.DUPLICATES), (VALIDATION, Kind.COUNTED_TWICE):
        again = [np.delete(rows, np.unique(table.record[rows], return_index=True)[1]) for rows in table.passes(split)]
        if first := next((rows.tolist() for rows in again if len(rows)), None):
            records, extra = np.unique(table.record[first], return_counts=True)
            figures = {"count": len(records), "most": int(extra.max()) + 1, "epoch": int(table.epoch[first[0]]) + 1}
            yield Finding(
                Kind.EARLY_REPEATS if split in table.repeating else kind, dict(figures), np.concatenate(again)
            )


def _ran_out(table: Deliveries) -> Iterator[Finding]:
    if table.steps_per_epoch and table.epochs:
        steps = {int(table.epoch[rows[0]]): max(_batch_counts(table, rows)) for rows in table.loops(TRAIN)}
        for epoch in range(table.epochs):
            if steps.get(epoch, 0) < table.steps_per_epoch:
                figures = {"epoch": epoch + 1, "count": steps.get(epoch, 0), "total": table.steps_per_epoch}
                yield Finding(Kind.RAN_OUT, dict(figures))
                return


def _lost(table: Deliveries) -> Iterator[Finding]:
    if table.records is None or table.cut_short:
        return
    everything = np.arange(table.records)
    epochs = range(table.epochs or int(table.epoch.max()) + 1)
    lacking = {epoch: np.setdiff1d(everything, table.record[table.epoch == epoch]) for epoch in epochs}
    if lost := {epoch: records for epoch, records in lacking.items() if len(records)}:
        epoch = min(lost)
        yield Finding(Kind.LOST, {"count": len(lost[epoch]), "total": table.records, "epoch": epoch + 1}, lost=lost)


def _workers(table: Deliveries) -> Iterator[Finding]:
    first = next(table.loops(TRAIN), np.zeros(0, np.int64))
    busy = set(zip(table.rank[first].tolist(), table.worker[first].tolist(), strict=True))
    if (total := table.workers * table.ranks) > len(busy):
        yield Finding(Kind.IDLE_WORKERS, {"count": total - len(busy), "total": total})
    drawn = first[(table.rank[first] == 0) & (table.augmentation[first] != UNKNOWN)]
    streams = [drawn[table.worker[drawn] == worker] for worker in np.unique(table.worker[drawn])]
    length = min(map(len, streams), default=0)
    if len(streams) > 1 and length >= _FEWEST_CROPS:
        draws = np.array([table.augmentation[rows[:length]] for rows in streams])
        if (draws == draws[0]).all():
            yield Finding(Kind.SAME_AUGMENTATION, {}, np.concatenate([rows[:length] for rows in streams[1:]]))


def _frozen(table: Deliveries) -> Iterator[Finding]:
    passes = [rows[np.argsort(table.rank[rows], kind="stable")] for rows in table.passes(TRAIN)]
    if passes and len(passes[-1]) < len(passes[0]) and (table.cut_short or table.repeating):
        passes.pop()
    if len(passes) < 2 or len(passes[0]) < 2:
        return
    if all(np.array_equal(table.record[rows], table.record[passes[0]]) for rows in passes[1:]):
        yield Finding(Kind.FROZEN_ORDER)
        return
    first = _company(table, passes[0])
    if 1 < len(np.unique(first[1])) < len(passes[0]) and all(
        np.array_equal(_company(table, rows), first) for rows in passes[1:]
    ):
        yield Finding(Kind.FROZEN_BATCHES)


def _company(table: Deliveries, rows: Column) -> Column:
    """Return the records in order, and under each the lowest record of its batch."""
    batches, records = table.batch[rows] * table.ranks + table.rank[rows], table.record[rows]
    lowest = np.full(batches.max() + 1, records.max())
    np.minimum.at(lowest, batches, records)
    return np.stack([records, lowest[batches]])[:, np.lexsort([lowest[batches], records])]


def _mixing(table: Deliveries) -> Iterator[Finding]:
    """Ask whether a record's class tells how late it comes, by Kruskal and Wallis's test. Passing proves little."""
    rows = next(table.passes(TRAIN), np.zeros(0, np.int64))
    classes, label = np.unique(table.label[rows], return_inverse=True)
    if len(classes) < 2 or UNKNOWN in classes:
        return
    lateness = table.batch[rows] - table.batch[rows].mean()
    between = (np.bincount(label, lateness) ** 2 / np.bincount(label)).sum()
    spread = 2 / (9 * (len(classes) - 1))
    limit = (len(classes) - 1) * (1 - spread + _RARE * spread**0.5) ** 3  # Wilson and Hilferty's chi-squared
    if (len(rows) - 1) * between > limit * (lateness**2).sum():
        yield Finding(Kind.WEAK_MIXING)


def _batch_sizes(table: Deliveries) -> Iterator[Finding]:
    if not table.batch_size:
        return
    short = []
    for rows in table.loops(TRAIN, by_rank=True):
        sizes = np.bincount(table.batch[rows])[table.batch[rows]]
        short.append((rows[sizes < table.batch_size], sizes[sizes < table.batch_size]))
    most = max((len(np.unique(table.batch[rows])) for rows, _ in short), default=0)
    if most > 1:
        yield Finding(Kind.SHORT_BATCHES, {"count": most}, np.concatenate([rows for rows, _ in short]))
    elif any(1 in sizes for _, sizes in short):
        yield Finding(Kind.BATCH_OF_ONE, {}, np.concatenate([rows[sizes == 1] for rows, sizes in short]))
