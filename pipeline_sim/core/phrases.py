"""Words that every library's story uses."""

from collections.abc import Sequence

from pipeline_sim.core.words import Text, t

MOST_LISTED = 8
_DOUBTS = {
    "threads": Text("Several threads work at once, and any of them may be first."),
    "pace": Text("The trainer doesn't wait for a full queue, so its batches depend on how far the reader has got."),
    "seed": Text("A shuffle has no seed."),
    "ahead": Text("Background threads read ahead, not always equally far, and that changes the order later on."),
}


def how_many(count: int) -> str:
    return t("1 record") if count == 1 else t("{count} records", count=count)


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:MOST_LISTED]) + (", …" if len(names) > MOST_LISTED else "")


def one_possible_order(doubts: Sequence[str]) -> tuple[str, str]:
    """Return the verdict on an order that real runs don't keep to, and its reason."""
    reasons = [str(_DOUBTS[doubt]) for doubt in doubts]
    return t("One possible order"), " ".join([*reasons, t("So the real library may give another order each time.")])
