"""The grade: how an order differs from a full shuffle of the same records, and the one reason that matters most."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pipeline_sim.core.findings import flaws
from pipeline_sim.core.findings.deliveries import UNKNOWN, Column, is_first
from pipeline_sim.core.findings.flaws import Cells, Flaw, Namer, Neighbours, share
from pipeline_sim.core.words import Text

WELL_MIXED = 0.9
PARTLY_MIXED = 0.5
SMALLEST_JUDGED = 4  # any order looks mixed in batches of one record, so tiny batches are judged several at a time
FEWEST_BATCHES = 2  # a single batch holds the same records in any order
FEWEST_RECORDS = 12  # with fewer, even a sorted order could be luck
MOST_COUNTED = 2_000_000  # records of one pass whose classes are counted
FEWEST_OTHERS = 6  # records outside the commonest class, for classes to tell anything

Grade = Literal["well", "partly", "poorly", "unknown"]
GRADES = {
    "well": Text("Well mixed"),
    "partly": Text("Partly mixed"),
    "poorly": Text("Poorly mixed"),
    "unknown": Text("Can't tell"),
}
TOO_LITTLE = Text(
    "Judging an order takes at least {records} records, in {batches} batches of {size} or more. "
    "Add records, or lower the batch size.",
    records=FEWEST_RECORDS,
    batches=FEWEST_BATCHES,
    size=SMALLEST_JUDGED,
)


@dataclass(frozen=True)
class Mixing:
    grade: Grade
    reason: Text
    score: float = 1.0  # the lowest of the two below, and of every flaw that luck can't explain
    class_variety: float = 1.0  # effective classes in a batch, as a share of a full shuffle's
    neighbours_parted: float = 1.0  # neighbours on disk that land in different batches, likewise
    well_from: float = WELL_MIXED  # the mark for class variety: lower on small data, where luck plays a part
    of_classes: bool = False  # the reason is about classes

    @property
    def too_little(self) -> bool:
        return self.reason == TOO_LITTLE


def judge(records: Column, batches: Column, labels: Column, on_disk: bool = True, name: Namer = str) -> Mixing:
    """Grade one pass, given in the order of training. `on_disk` says that records are numbered as they lie on disk."""
    batches = np.cumsum(np.append(False, batches[1:] != batches[:-1]), dtype=np.int32)
    if (size := int(np.bincount(batches).max())) < SMALLEST_JUDGED:
        batches, size = np.arange(len(records), dtype=np.int32) // SMALLEST_JUDGED, SMALLEST_JUDGED
    # A batch's classes are those of all its records, but a copy has no place of its own on disk.
    first = slice(None) if (is_new := is_first(records)).all() else is_new
    neighbours = Neighbours(records[first], batches[first]) if on_disk else None
    labels, batches = _sampled(labels, batches)
    classes, labels = _numbered(labels)
    cells = Cells(labels, batches)
    variety, by_luck = flaws.variety(cells)
    mark, parted = min(WELL_MIXED, by_luck), neighbours.parted if neighbours else 1.0
    if len(records) < max(FEWEST_BATCHES * size, FEWEST_RECORDS):
        return Mixing("unknown", TOO_LITTLE, min(variety, parted), variety, parted, mark)

    of_classes = _class_flaws(cells, lambda label: name(int(classes[label]))) if len(classes) > 1 else []
    if variety < mark:
        reason = Text("A batch has {share} of a perfect shuffle's variety of classes.", share=share(variety))
        of_classes.append(Flaw(variety, reason))
    found = [*of_classes, *(neighbours.flaws() if neighbours else ())]
    score = min([variety, parted, *(flaw.score for flaw in found)])
    if serious := [flaw for flaw in found if flaw.score < WELL_MIXED]:
        grade: Grade = "partly" if min(flaw.score for flaw in serious) >= PARTLY_MIXED else "poorly"
        # They are listed with the easiest to see first.
        flaw = next(flaw for flaw in serious if grade == "partly" or flaw.score < PARTLY_MIXED)
        return Mixing(grade, flaw.reason, score, variety, parted, mark, flaw in of_classes)
    grade, reason = _all_clear(cells, records[first], on_disk)
    if grade == "well" and score < WELL_MIXED:
        reason = Text(
            "It scores {share}, but on so little data a perfect shuffle can score that by luck.", share=share(score)
        )
    return Mixing(grade, reason, score, variety, parted, mark)


def _sampled(labels: Column, batches: Column) -> tuple[Column, Column]:
    """Keep whole batches, chosen at random, so that the largest logs fit in memory."""
    if len(labels) <= MOST_COUNTED:
        return labels, batches
    chosen = np.random.default_rng(0).random(batches[-1] + 1) < MOST_COUNTED / len(labels)
    chosen[0] = True
    kept = chosen[batches]
    return labels[kept], (np.cumsum(chosen, dtype=np.int32) - 1)[batches[kept]]


def _numbered(labels: Column) -> tuple[Column, Column]:
    """Return the classes, and each record's place among them. If some labels are unknown, none is used."""
    if (labels == UNKNOWN).any():
        labels = np.zeros_like(labels)
    if labels.min() < 0 or labels.max() > len(labels):
        return np.unique(labels, return_inverse=True)
    present = np.bincount(labels) > 0
    return np.flatnonzero(present), (np.cumsum(present, dtype=np.int32) - 1)[labels]


def _class_flaws(cells: Cells, name: Namer) -> list[Flaw]:
    return [*flaws.absence(cells, name), *flaws.drift(cells, name), *flaws.resemblance(cells)]


def _all_clear(cells: Cells, records: Column, on_disk: bool) -> tuple[Grade, Text]:
    """No flaw was found, which means little unless there was something to find it by."""
    others = np.sort(cells.totals)[:-1]
    if others[others > 2].sum() >= max(FEWEST_OTHERS, others.sum() / 2):
        return "well", Text(
            "Every class is spread through the epoch, and batches are as varied as after a full shuffle."
        )
    if not on_disk:
        return "unknown", Text(
            "With no classes to go by, and no ids that give the order on disk, nothing shows mixing."
        )
    if flaws.follows_the_disk(records):
        return "unknown", Text(
            "This is not a full shuffle, and there are no classes to show whether that matters. "
            "It does if the files are sorted."
        )
    return "well", Text("There are no classes to go by, but the order itself looks like a full shuffle.")
