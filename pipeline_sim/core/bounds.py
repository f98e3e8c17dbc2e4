"""How early and how late a record can first come, in the words that every library uses."""

from collections.abc import Sequence

from pipeline_sim.core.phrases import how_many
from pipeline_sim.core.words import t

Bound = tuple[int | None, str]  # a batch, from 1, and the reason. None if it never comes, or if there is no latest


def settled(batches: Sequence[Sequence[int]], record: int) -> Bound:
    """Return a record's first batch in a run that no seed can change, and say so."""
    number = next((number for number, batch in enumerate(batches, 1) if record in batch), None)
    return number, t("Nothing is random here, so every seed gives the same order.")


def read_early() -> Bound:
    return 1, t("It can be read early enough for the first batch.")


def not_before(batch: int, read: int, reason: str) -> Bound:
    words = {"batch": batch, "records": how_many(read), "reason": reason}
    return batch, t("It can't come before batch {batch}, because {records} must be read before it. {reason}", **words)


def not_after(batch: int, reason: str) -> Bound:
    return batch, t("It can't come after batch {batch}. {reason}", batch=batch, reason=reason)


def file_last(after: int) -> str:
    if not after:
        return t("Its file may be read last.")
    return t("Even if its file is opened last, it is followed by {records}.", records=how_many(after))
