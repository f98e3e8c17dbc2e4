"""Which deliveries are of the same record. Repeats that are meant, and equal rows, get numbers of their own."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pipeline_sim.auditing.evidence import Check, Remarks
from pipeline_sim.auditing.judge.epochs import is_restarted
from pipeline_sim.auditing.judge.labels import follow_labels, tells_order
from pipeline_sim.auditing.judge.rows import READER, Numbers, Rows, column, is_measured, parts
from pipeline_sim.auditing.passes import Loader, Pass
from pipeline_sim.core.findings.checks import Finding, Kind
from pipeline_sim.core.words import Text

_FEW = 0.01  # real data has some equal rows
_STEADY = 0.9


def add_records(rows: Rows, passes: Sequence[Pass], remarks: Remarks) -> int:
    """Give the rows their record's number. Return how many of the first epoch may be equal rows or duplicates."""
    if "key" in rows:
        rows["record"] = _by_key(rows, passes, remarks)
        return 0
    if "hash" not in rows:
        remarks.doubt(Check.DUPLICATES, Text("The batches have no indices, and are of a kind that can't be read."))
        rows["record"] = np.arange(len(rows), dtype=np.int32)
        return 0
    record, equal = _by_content(rows, passes, remarks)
    if not is_steady(rows):
        if "label" in rows:
            follow_labels(rows, record, passes[0].loader.knows)
        if is_measured(passes):
            _doubt_augmented(rows, passes[0].loader, remarks)
    rows["record"] = pd.factorize(record)[0].astype(np.int32)
    return equal


def is_steady(rows: Rows) -> bool:
    """Whether the second epoch shows that a record's content stays the same."""
    first, second = (rows[column(rows, "epoch") == epoch] for epoch in (0, 1))
    return "hash" in rows and len(second) > 0 and bool(second["hash"].isin(first["hash"]).mean() >= _STEADY)


def repeats_early(loader: Loader) -> bool:
    return "repeat" in loader.ops and "shuffle" in loader.ops[loader.ops.index("repeat") :]


def _apart(rows: Rows, record: Numbers, within: list[str]) -> Numbers:
    """Count a record's second delivery as another record, wherever the rows agree in some columns."""
    copy = rows[within].assign(record=record).groupby([*within, "record"], sort=False).cumcount().to_numpy()
    return np.asarray(pd.factorize(copy << 32 | record, sort=True)[0], np.int32)


def _again(rows: Rows, record: Numbers, within: list[str]) -> Numbers:
    again = np.zeros(len(rows), bool)
    for part in parts(rows, within):
        again[part] = pd.Series(record[part]).duplicated()
    return again


def _by_key(rows: Rows, passes: Sequence[Pass], remarks: Remarks) -> Numbers:
    loader, record = passes[0].loader, pd.factorize(column(rows, "key"), sort=True)[0].astype(np.int32)
    if loader.draws == "weighted":
        remarks.notes.append(Text("The sampler is weighted, so records are meant to come unequally often."))
        draws = [record[part[:100]].tobytes() for part in parts(rows, ["rank"])]
        if loader.drawable:  # as when it has a weight for each class
            remarks.findings.append(Finding(Kind.NEVER_DRAWN, {"count": loader.drawable}))
        if len(set(draws)) == len(draws):
            return _apart(rows, record, ["epoch"])
        remarks.findings.append(Finding(Kind.SAME_DRAWS))
        return _apart(rows, record, ["epoch", "rank"])
    again = _again(rows, record, ["epoch", "rank"])
    is_padding = again.sum() <= padding(loader) * (rows["epoch"].max() + 1)
    if (
        not loader.sampler
        or is_padding
        or loader.draws == "replacement"
        or (is_restarted(passes) and loader.draws != "custom")
    ):
        return record
    if "label" in rows and _evens_out(column(rows, "label"), again):
        remarks.notes.append(Text("Rare classes are drawn more often, so their records are meant to repeat."))
    elif loader.draws == "custom":
        because = Text(
            "{sampler} draws some records more than once, which may be what it is for.", sampler=loader.sampler
        )
        remarks.doubt(Check.DUPLICATES, because)
    else:
        return record
    return _apart(rows, record, ["epoch", "rank"])


def padding(loader: Loader) -> int:
    """Return how many records may be repeated to give the ranks equal shares."""
    whole_batches = loader.pads_batches or (loader.ranks > 1 and "accelerate" in loader.through)
    return loader.ranks * ((loader.batch_size or 1) if whole_batches else 1) - 1


def _evens_out(labels: Numbers, again: Numbers) -> bool:
    """Whether the repeats bring the classes much nearer to equal sizes."""
    before, after = np.bincount(labels[~again]), np.bincount(labels)
    present = before > 0
    ratios = [counts[present].max() / counts[present].min() for counts in (before, after)]
    return bool(ratios[0] > 1.4 * ratios[1])


def _by_content(rows: Rows, passes: Sequence[Pass], remarks: Remarks) -> tuple[Numbers, int]:
    loader, content = passes[0].loader, pd.factorize(column(rows, "hash"))[0].astype(np.int32)
    if is_restarted(passes) or repeats_early(loader):
        return content, 0
    again, within = _again(rows, content, ["epoch"]), _again(rows, content, ["epoch", *READER])
    epochs, others = int(rows["epoch"].max()) + 1, len(parts(rows, READER)) - 1
    allowed = _FEW * len(rows) + padding(loader) * epochs
    # Equal rows would meet within a reader as they do between two.
    if (again & ~within).sum() > max(allowed, 2 * others * (within.sum() + 3 * epochs)):
        return _apart(rows, content, ["epoch", *READER]), 0
    equal = int(again[column(rows, "epoch") == 0].sum())
    if again.sum() <= allowed or (loader.once and not others) or loader.draws == "weighted":
        return _apart(rows, content, ["epoch"]), 0
    because = Text(
        "Some deliveries have the same content as earlier ones: {count:,} in all. "
        "With no indices, those may be duplicates or equal rows.",
        count=int(again.sum()),
    )
    remarks.doubt(Check.DUPLICATES, because)
    return _apart(rows, content, ["epoch"]), equal


def _doubt_augmented(rows: Rows, loader: Loader, remarks: Remarks) -> None:
    several_epochs = bool(rows["epoch"].max())
    augmented = Text("The records have no indices, and they look new in every epoch, as after random augmentation.")
    unsure = Text("The records have no indices, and one epoch doesn't show whether augmentation makes copies look new.")
    if not loader.once:
        remarks.doubt(Check.DUPLICATES, augmented if several_epochs else unsure)
    if several_epochs and not ("label" in rows and tells_order(column(rows, "label")[column(rows, "epoch") == 0])):
        remarks.doubt(Check.ORDER, augmented)
