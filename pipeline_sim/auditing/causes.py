"""What most often lies behind each finding, and the mistake on the stage that shows it. A log can't prove a cause."""

from typing import NamedTuple

from pipeline_sim.core.findings.checks import Finding, Kind
from pipeline_sim.core.findings.deliveries import TRAIN, Deliveries, distinct, grouped
from pipeline_sim.core.words import Text


class LikelyCause(NamedTuple):
    because: Text
    library: str
    preset: str

    @property
    def query(self) -> dict[str, str]:
        return {"library": self.library, "preset": self.preset}


CAUSES = {
    preset: LikelyCause(because, library, preset)
    for library, causes in {
        "torch": {
            "unsplit": Text("Every worker reads the whole IterableDataset. Split it by get_worker_info()."),
            "no_sampler": Text("Every rank reads the same records. Use DistributedSampler, or split by rank."),
            "padding": Text("DistributedSampler pads its list to equal shares. That matters only in validation."),
            "uneven": Text("The files don't divide evenly among the ranks. Stop every rank at the smallest share."),
            "no_set_epoch": Text("set_epoch is not called before each epoch."),
            "reseeded": Text("Nothing shuffles, or the seed is set again in each epoch."),
        },
        "tf.data": {
            "no_reshuffle": Text("reshuffle_each_iteration is False, or cache comes after shuffle."),
            "batch_first": Text("shuffle comes after batch, so it only reorders whole batches."),
            "repeat_first": Text("shuffle comes after repeat, so its buffer mixes one pass with the next."),
            "leak": Text("The data is split after a shuffle that changes. Split first, and shuffle after."),
            "shard_last": Text("Each worker shards a different order, so the shares overlap and leave gaps."),
            "dropped_evaluation": Text("drop_last or drop_remainder drops a batch, or the loop stops early."),
            "small_buffer": Text("Nothing shuffles, or the buffer is too small for the order on disk."),
            "too_many_steps": Text("The loader has no data left. A generator can be gone through only once."),
        },
    }.items()
    for preset, because in causes.items()
}


def likely_causes(finding: Finding, table: Deliveries, kinds: set[Kind]) -> list[LikelyCause]:
    """`kinds` are all that were found, since one finding can tell which cause another has."""
    several_ranks = table.ranks > 1
    gaps_and_overlaps = several_ranks and {Kind.LOST, Kind.DUPLICATES} <= kinds and not finding.slight
    match finding.kind:
        case Kind.DUPLICATES if finding.slight:
            presets = ["padding"]
        case Kind.DUPLICATES | Kind.LOST if gaps_and_overlaps:
            presets = ["shard_last"]
        case Kind.DUPLICATES:
            presets = ["unsplit" if _repeats_within_a_rank(table) else "no_sampler"]
        case Kind.COUNTED_TWICE:
            presets = (
                ["unsplit"] if not several_ranks else ["padding" if finding.figures["most"] == 2 else "no_sampler"]
            )
        case Kind.LOST:
            presets = ["leak" if Kind.LEAK in kinds else "dropped_evaluation"]
        case Kind.FROZEN_ORDER:
            presets = ["no_set_epoch", "reseeded", *["no_reshuffle"] * (not several_ranks)]
        case kind:
            presets = [_USUAL[kind]]
    return [CAUSES[preset] for preset in presets]


_USUAL = {
    Kind.NOTHING: "dropped_evaluation",
    Kind.UNEVEN_RANKS: "uneven",
    Kind.LEAK: "leak",
    Kind.SHARED_HELD_OUT: "leak",
    Kind.EARLY_REPEATS: "repeat_first",
    Kind.RAN_OUT: "too_many_steps",
    Kind.FROZEN_LATER: "no_reshuffle",
    Kind.FROZEN_BATCHES: "batch_first",
    Kind.WEAK_MIXING: "small_buffer",
    Kind.WEAK_SHUFFLE: "small_buffer",
}


def _repeats_within_a_rank(table: Deliveries) -> bool:
    parts = (part for rows in table.loops(TRAIN) for part in grouped(rows, table.rank))
    return any(len(distinct(table.record[part])) < len(part) for part in parts)
