"""What a program consumed, as the table that findings are measured on."""

from itertools import count
from typing import Any, cast

from pipeline_sim.core.findings.deliveries import TRAIN, UNKNOWN, VALIDATION, Delivered, Deliveries
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.pasted.libraries import tf_data, torch
from pipeline_sim.pasted.loops import loops_of, records
from pipeline_sim.pasted.python.run import Pass, TooLong
from pipeline_sim.pasted.python.values import MISHAPS, Identity, Raised
from pipeline_sim.pasted.reading import Transcript


def deliveries(reading: Transcript) -> Deliveries:
    numbering: dict[Identity, int] = {}
    rows, every = [], [loops_of(run) for run in reading.runs if run.passes]
    first = every[0]
    sides = [(TRAIN, first.training), (VALIDATION, first.validation)]
    for rank, loops in enumerate(every):
        for split, passes in (TRAIN, loops.training), (VALIDATION, loops.validation):
            steps = count()
            for epoch, each in enumerate(passes):
                labels = each.facts.get("labels") or [[]] * len(each.batches)
                comparable = "labels" in each.facts and _numbered_alike(each)
                for place_in_epoch, (batch, paired) in enumerate(zip(each.batches, labels, strict=False)):
                    where = (0, rank, split, next(steps)) if _carries_on(each) else (epoch, rank, split, place_in_epoch)
                    label_of = [label.number for label in records(paired)] if comparable else []
                    for place, record in enumerate(records(batch)):
                        own = numbering.setdefault(record, len(numbering))
                        label_from = own + (label_of[place] != record.number) if label_of else UNKNOWN
                        rows.append(Delivered(*where, own, label_from=label_from))
    feed = first.training[0].feed
    whole = all(each.ended for loops in every for each in loops.training + loops.validation)
    meant: dict[str, Any] = {"ranks": len(every), "epochs": len(first.training), "cut_short": not whole}
    meant["repeating"] = tuple(split for split, passes in sides if passes and _repeats(passes[0]))
    meant["steps_per_epoch"] = None if _carries_on(first.training[0]) else first.training[0].facts.get("steps")
    if isinstance(feed, torch.PastedLoader):
        meant |= {
            "in_step": True,
            "batch_size": feed.settings.batch_size if feed.batched and not feed.grouped else None,
        }
    return Deliveries.of(rows, **meant)


def never_delivered(reading: Transcript) -> tuple[str, int, int] | None:
    """Return a loader whose first whole pass leaves some of its dataset out, how many records, and of how many."""
    every = [loops_of(run) for run in reading.runs if run.passes]
    for side in "training", "validation":
        passes = [getattr(loops, side)[0] for loops in every if getattr(loops, side)]
        if not passes or not all(each.ended and isinstance(each.feed, torch.PastedLoader) for each in passes):
            continue
        got = {record for each in passes for batch in each.batches for record in records(batch)}
        try:
            wanted = {record for each in passes for record in cast(torch.PastedLoader, each.feed).all_records()}
        except (TooLong, Raised, *MISHAPS):
            continue
        if got < wanted:
            return passes[0].name, len(wanted - got), len(wanted)
    return None


def _repeats(each: Pass) -> bool:
    path = each.feed.path if isinstance(each.feed, tf_data.PastedDataset) else ()
    return any(isinstance(link.op, ops.Repeat) and link.op.count != 1 for link in path)


def _carries_on(each: Pass) -> bool:
    """Keras's epochs over an endless dataset are stretches of one stream."""
    return (
        bool(each.facts.get("steps"))
        and not each.validates
        and cast(tf_data.PastedDataset, each.feed).repeats_for_ever()
    )


def _numbered_alike(each: Pass) -> bool:
    """Two sides of a zip can be compared only if they number their records alike."""
    labels = {label.number for batch in each.facts["labels"] for label in records(batch)}
    return each.ended and labels == {record.number for batch in each.batches for record in records(batch)}
