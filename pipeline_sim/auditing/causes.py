"""Which mistakes of the catalogue fit a finding and the loader that was seen. The likeliest comes first."""

import numpy as np

from pipeline_sim.auditing.evidence import Evidence
from pipeline_sim.auditing.passes import Loader
from pipeline_sim.core.findings.checks import Finding, Kind
from pipeline_sim.core.findings.deliveries import TRAIN, grouped
from pipeline_sim.core.mistakes import MISTAKES, Mistake, leading_to

_ORDER = (Kind.FROZEN_ORDER, Kind.FROZEN_LATER, Kind.FROZEN_BATCHES, Kind.WEAK_MIXING, Kind.WEAK_SHUFFLE)
_ALWAYS = {
    Kind.NOTHING: "last_batch",
    Kind.UNEVEN_RANKS: "uneven_ranks",
    Kind.SHARED_HELD_OUT: "overlapping_split",
    Kind.UNSEEN_CLASSES: "unseen_classes",
    Kind.SHARED_TRANSFORM: "shared_transform",
    Kind.EARLY_REPEATS: "early_repeats",
    Kind.RAN_OUT: "ran_out",
    Kind.FROZEN_AUGMENTATION: "cached_augmentation",
}


def causes_of(finding: Finding, evidence: Evidence) -> list[Mistake]:
    return [MISTAKES[name] for name in _names(finding, evidence, evidence.loader or Loader())]


def _names(finding: Finding, evidence: Evidence, loader: Loader) -> list[str]:
    kind = finding.kind
    if kind in _ALWAYS:
        return [_ALWAYS[kind]]
    if kind in (Kind.SAME_DRAWS, Kind.NEVER_DRAWN):
        return [mistake.name for mistake in leading_to(kind)]
    if kind == Kind.LEAK:
        return _of_leak(evidence, loader)
    if evidence.restarted and kind != Kind.COUNTED_TWICE:
        return ["new_iterator"]
    if kind in _ORDER:
        return _of_weak(loader) if kind in (Kind.WEAK_MIXING, Kind.WEAK_SHUFFLE) else _of_frozen(kind, evidence, loader)
    if kind == Kind.COUNTED_TWICE:
        if evidence.loader:
            return (
                ["workers_duplicate"]
                if any(each.workers > 1 and not each.sampler for each in evidence.held_out)
                else []
            )
        if evidence.table.ranks == 1:
            return ["workers_duplicate"]
        return ["padded_validation" if finding.figures["most"] == 2 else "ranks_duplicate"]
    if finding.slight:
        return []  # its sentence says enough
    return _of_sharing(kind, evidence, loader)


def _of_leak(evidence: Evidence, loader: Loader) -> list[str]:
    if loader.window:
        return ["leak" if loader.window.reshuffled else "overlapping_split"]
    if loader.library:
        return ["unseeded_split" if _splits_differ(evidence, loader) else "overlapping_split"]
    sizes = {len(np.unique(evidence.table.record[rows])) for rows in evidence.table.loops(TRAIN)}
    in_all = len(np.unique(evidence.table.record[evidence.table.split == TRAIN]))
    return ["leak" if in_all > max(sizes) else "overlapping_split"]


def _of_weak(loader: Loader) -> list[str]:
    if loader.draws == "order" or (loader.ops and "shuffle" not in loader.ops):
        return ["not_shuffled"]
    if _batches_first(loader):
        return ["batch_before_shuffle"]
    if loader.sampler:
        return []
    return ["weak_mixing"] + ["not_shuffled"] * (not loader.ops)


def _batches_first(loader: Loader) -> bool:
    return (
        "batch" in loader.ops and "shuffle" not in loader.ops[: loader.ops.index("batch")] and "shuffle" in loader.ops
    )


def _of_frozen(kind: Kind, evidence: Evidence, loader: Loader) -> list[str]:
    ops = loader.ops
    if loader.cycled and len(list(evidence.table.loops(TRAIN))) == 1:
        return ["cycled"]
    if loader.draws == "order" or (ops and "shuffle" not in ops):
        return ["not_shuffled"]
    if loader.dataset == "arrays":
        return ["keras_frozen_arrays"]
    if kind == Kind.FROZEN_BATCHES and _batches_first(loader):
        return ["batch_before_shuffle"]
    if ops:
        return ["cache_after_shuffle" if "cache" in ops[ops.index("shuffle") :] else "no_reshuffle"]
    if loader.sets_epoch:
        return ["no_set_epoch"]
    if loader.sampler and loader.draws != "custom":
        return ["reseeded"]
    if kind == Kind.FROZEN_BATCHES:
        return ["batch_before_shuffle"]
    if loader.library:
        return ["not_shuffled", "reseeded"]
    if kind == Kind.FROZEN_LATER:
        return ["cache_after_shuffle"]
    return ["no_set_epoch", "reseeded"] if evidence.table.ranks > 1 else ["not_shuffled", "reseeded", "no_reshuffle"]


def _of_sharing(kind: Kind, evidence: Evidence, loader: Loader) -> list[str]:
    """For duplicates and lost records."""
    table = evidence.table
    if loader.draws == "weighted":
        return [mistake.name for mistake in leading_to(Kind.SAME_DRAWS)]
    if loader.draws == "replacement":
        return ["with_replacement"]
    if loader.shared > 1:
        return ["sharded_twice"]
    if _splits_differ(evidence, loader):
        return ["unseeded_split"]
    if _has_gaps_and_overlaps(evidence):
        return ["seeds_differ" if loader.sampler else "shard_after_shuffle"]
    if kind == Kind.LOST:
        if loader.shared:
            return ["sharded_twice"]
        return [] if loader.library else ["leak" if _has(evidence, Kind.LEAK) else _of_lost_in_log(evidence)]
    if not (copies := _copies_within_a_rank(evidence)):
        if loader.shared:
            return ["seeds_differ"]
        return ["stream_not_split_by_rank" if loader.library == "torch" and not loader.sampler else "ranks_duplicate"]
    if loader.sampler or (len(copies) > 2 and loader.workers < 2):
        return ["with_replacement"]
    if loader.library and loader.workers < 2:
        return []
    return ["workers_duplicate" if len(copies) == 1 or table.ranks == 1 else "shard_after_shuffle"]


def _of_lost_in_log(evidence: Evidence) -> str:
    return "with_replacement" if len(_copies_within_a_rank(evidence)) > 2 else "last_batch"


def _splits_differ(evidence: Evidence, loader: Loader) -> bool:
    """Whether the ranks together draw from more records than any one of their datasets has."""
    table = evidence.table
    return bool(loader.shared and loader.length and table.record[table.split == TRAIN].max() >= loader.length)


def _has(evidence: Evidence, kind: Kind) -> bool:
    return any(finding.kind == kind and not finding.slight for finding in evidence.remarks.findings)


def _has_gaps_and_overlaps(evidence: Evidence) -> bool:
    return evidence.table.ranks > 1 and _has(evidence, Kind.LOST) and _has(evidence, Kind.DUPLICATES)


def _copies_within_a_rank(evidence: Evidence) -> set[int]:
    """Return how often records come on the first rank, in the first epoch in which any comes twice there."""
    table = evidence.table
    for rows in table.loops(TRAIN):
        if max(copies := set(np.bincount(table.record[grouped(rows, table.rank)[0]]).tolist()) - {0}) > 1:
            return copies
    return set()
