"""Which mistakes in a chain may lie behind each finding, and the changes that would mend them."""

from collections.abc import Iterator
from dataclasses import replace
from types import UnionType
from typing import Any, TypeVar

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.verdict import ANYTHING, Innocent, Suspect, chance
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.ops import Chain, Op
from pipeline_sim.libraries.tf_data.scenario import ChainScenario

O = TypeVar("O", bound=Op)  # noqa: E741
_CUTS = ops.Take | ops.Skip | ops.Shard


def suspects(scenario: ChainScenario, kind: Kind) -> Iterator[Suspect | Innocent]:
    match kind:
        case Kind.FROZEN_BATCHES:
            yield from _swaps(scenario, ops.Batch, "batch_before_shuffle")
            yield from _frozen_order(scenario)
            yield from chance("global_seed", scenario.global_seed)
        case Kind.EARLY_REPEATS:
            yield from _swaps(scenario, ops.Repeat, "early_repeats")
            yield from _lost(scenario, kind)
        case Kind.FROZEN_ORDER | Kind.FROZEN_LATER:
            yield from _frozen_order(scenario)
            yield from chance("global_seed", scenario.global_seed)
        case Kind.LEAK:
            yield from _leak(scenario)
        case Kind.UNSEEN_CLASSES:
            yield Suspect("unseen_classes", {"ops": _in_one_order(_shuffled(scenario, scenario.ops))})
        case Kind.WEAK_MIXING:
            yield from _weak_mixing(scenario)
        case Kind.DUPLICATES if scenario.has_workers:
            yield from _shards(scenario)
        case Kind.MISLABELLED:
            yield from _shuffled_apart(scenario)
        case Kind.LOST | Kind.NOTHING:
            yield from _lost(scenario, kind)
        case Kind.RAN_OUT:
            yield Suspect("ran_out", {"steps_per_epoch": None}, may_bring=ANYTHING)


def certain(scenario: ChainScenario, failed: bool) -> Iterator[tuple[str, list[Suspect]]]:
    """Yield what is seen of each mistake that needs no finding, with its fixes. `failed` says that batch failed."""
    if failed:
        dropping = {
            name: tuple(replace(op, drop_remainder=True) if isinstance(op, ops.Batch) else op for op in chain)
            for name, chain in scenario.chains.items()
        }
        fixes = [Suspect("batched_twice", _batched_once(scenario)), Suspect("batched_twice", dropping, "drop")]
        yield t("batch fails."), fixes
    elif _shuffles_only_batches(scenario):
        yield t("Only whole batches are shuffled."), list(_swaps(scenario, ops.Batch, "batch_before_shuffle"))[:1]


def _find(scenario: ChainScenario, kind: type[O]) -> Iterator[tuple[str, int, O]]:
    for name, chain in scenario.chains.items():
        yield from ((name, place, op) for place, op in enumerate(chain) if isinstance(op, kind))


def _put(scenario: ChainScenario, name: str, place: int, *new: Op) -> dict[str, Any]:
    """Return the change that puts some ops, or none, in the place of one."""
    chain = scenario.chains[name]
    return {name: (*chain[:place], *new, *chain[place + 1 :])}


def _without(chain: Chain, kind: type[Op] | UnionType) -> Chain:
    return tuple(op for op in chain if not isinstance(op, kind))


def _reading(chain: Chain) -> int:
    """Return how many ops it takes to read the records and pair them with their labels."""
    return 1 + max(place for place, op in enumerate(chain) if not place or isinstance(op, ops.Interleave | ops.Zip))


def _depths(chain: Chain) -> list[int]:
    """Return how many times each op's input has been batched."""
    depths = [0]
    for op in chain[:-1]:
        change = isinstance(op, ops.Batch) - isinstance(op, ops.Unbatch)
        depths.append(0 if isinstance(op, ops.Interleave) else depths[-1] + change)
    return depths


def _shuffles_only_batches(scenario: ChainScenario) -> bool:
    path = scenario.ops + next(iter(scenario.branches.values()))
    start = next((place for place, op in enumerate(path) if isinstance(op, ops.Interleave)), 0)
    records = path[start:]
    shuffled = [depth for op, depth in zip(records, _depths(records), strict=True) if isinstance(op, ops.Shuffle)]
    return bool(shuffled) and all(shuffled) and all(op.batch_size > 1 for op in records if isinstance(op, ops.Batch))


def _batched_once(scenario: ChainScenario) -> dict[str, Any]:
    changes = {}
    for name, chain in scenario.chains.items():
        before = scenario.ops if name in scenario.branches else ()
        changes[name] = tuple(
            op
            for op, depth in zip(chain, _depths(before + chain)[len(before) :], strict=True)
            if not ((isinstance(op, ops.Batch) and depth) or (isinstance(op, ops.Unbatch) and depth > 1))
        )
    return changes


def _swaps(scenario: ChainScenario, kind: type[Op], mistake: str) -> Iterator[Suspect]:
    """Move a shuffle to just before an op that it follows. A buffer of batches becomes one of as many records."""
    for name, place, shuffle in _find(scenario, ops.Shuffle):
        chain = scenario.chains[name]
        for earlier, op in enumerate(chain[:place]):
            if isinstance(op, kind):
                size = min(shuffle.buffer_size * getattr(op, "batch_size", 1), ops.LARGEST)
                moved = replace(shuffle, buffer_size=size)
                yield Suspect(mistake, {name: (*chain[:earlier], moved, *chain[earlier:place], *chain[place + 1 :])})


def _full_shuffle(scenario: ChainScenario) -> ops.Shuffle:
    return ops.Shuffle(scenario.total, seed=1)


def _shuffled(scenario: ChainScenario, chain: Chain) -> Chain:
    """Put a full shuffle before the first batch or repeat, or else at the end."""
    place = next((place for place, op in enumerate(chain) if isinstance(op, ops.Batch | ops.Repeat)), len(chain))
    return (*chain[:place], _full_shuffle(scenario), *chain[place:])


def _frozen_order(scenario: ChainScenario) -> Iterator[Suspect | Innocent]:
    shuffles = list(_find(scenario, ops.Shuffle))
    for name, place, shuffle in shuffles:
        chain = scenario.chains[name]
        if not shuffle.reshuffle_each_iteration and name == "ops" and scenario.validation is not None:
            yield Suspect("no_reshuffle", {"train": _shuffled(scenario, scenario.train)}, "again")
        elif not shuffle.reshuffle_each_iteration:
            yield Suspect("no_reshuffle", _put(scenario, name, place, replace(shuffle, reshuffle_each_iteration=True)))
        if ops.Cache() in chain[place:]:
            changed = (*chain[:place], ops.Cache(), *_without(chain[place:], ops.Cache))
            yield Suspect("cache_after_shuffle", {name: changed})
        if shuffle.buffer_size == 1:
            yield Suspect("weak_mixing", _put(scenario, name, place, replace(shuffle, buffer_size=scenario.total)))
    for name, place, cache in _find(scenario, ops.Cache) if shuffles else ():
        yield Suspect("cache_after_shuffle", _put(scenario, name, place, cache, _full_shuffle(scenario)), "again")
    if not shuffles:
        yield Innocent(t("Nothing shuffles the records."), {"ops": _shuffled(scenario, scenario.ops)})


def _reshuffles(op: Op) -> bool:
    return op.shuffle if isinstance(op, ops.ListFiles) else isinstance(op, ops.Shuffle) and op.reshuffle_each_iteration


def _in_one_order(chain: Chain) -> Chain:
    def fixed(op: Op) -> Op:
        if isinstance(op, ops.Shuffle):
            return replace(op, reshuffle_each_iteration=False)
        return ops.ListFiles(shuffle=False) if isinstance(op, ops.ListFiles) else op

    return tuple(map(fixed, chain))


def _leak(scenario: ChainScenario) -> Iterator[Suspect]:
    """Try the smallest changes first. The last one mends any leak, by building the split anew."""
    paths = [scenario.ops + branch for branch in scenario.branches.values()]
    cuts = [[place for place, op in enumerate(path) if isinstance(op, _CUTS)] for path in paths]
    reshuffled = all(cuts) and any(any(map(_reshuffles, path[: at[-1]])) for path, at in zip(paths, cuts, strict=True))
    if reshuffled:
        changes = {"ops": _in_one_order(scenario.ops), "train": _shuffled(scenario, scenario.train)}
        yield Suspect("leak", changes, may_bring=(Kind.FROZEN_BATCHES,))
    skipped = [op.count for op in scenario.train if isinstance(op, ops.Skip)]
    for name, place, take in _find(scenario, ops.Take):
        if name == "validation" and skipped and take.count > skipped[0] > 0:
            yield Suspect("overlapping_split", _put(scenario, name, place, ops.Take(skipped[0])), "take")
    yield Suspect("leak" if reshuffled else "overlapping_split", _split_anew(scenario), may_bring=ANYTHING)


def _split_anew(scenario: ChainScenario) -> dict[str, Any]:
    """Split the records as soon as they have been read, and keep the other ops after that."""
    read, reordering = _reading(scenario.ops), _CUTS | ops.Shuffle | ops.Repeat
    rest, validation = scenario.ops[read:], scenario.validation or ()
    taken = [op.count for op in validation if isinstance(op, ops.Take) and 0 < op.count < scenario.total]
    held_out = taken[0] if taken else max(1, scenario.total // 4)
    trunk = (*_without(scenario.ops[:read], reordering), _full_shuffle(scenario))
    return {
        "ops": _in_one_order(trunk),
        "labels": _in_one_order(_without(scenario.labels, reordering)),
        "train": (ops.Skip(held_out), *_shuffled(scenario, _without(rest + scenario.train, _CUTS | ops.Shuffle))),
        "validation": (ops.Take(held_out), *_without(rest + validation, reordering)),
    }


def _weak_mixing(scenario: ChainScenario) -> Iterator[Suspect]:
    shuffles = list(_find(scenario, ops.Shuffle))
    for name, place, shuffle in shuffles:
        yield Suspect("weak_mixing", _put(scenario, name, place, replace(shuffle, buffer_size=scenario.total)))
    yield from _swaps(scenario, ops.Batch, "batch_before_shuffle")
    if not shuffles and scenario.validation is None:
        yield Suspect("not_shuffled", {"ops": _shuffled(scenario, scenario.ops)})
    elif not shuffles:
        yield Suspect("not_shuffled", {"train": _shuffled(scenario, scenario.train)})


def _shards(scenario: ChainScenario) -> Iterator[Suspect]:
    changes = {
        name: (*(op for op in chain if isinstance(op, ops.Shard)), *_without(chain, ops.Shard))
        for name, chain in scenario.branches.items()
    }
    yield Suspect("shard_after_shuffle", changes)
    changes = {name: (ops.Shard(2, index), *chain) for index, (name, chain) in enumerate(scenario.branches.items())}
    yield Suspect("ranks_duplicate", changes)


def _shuffled_apart(scenario: ChainScenario) -> Iterator[Suspect]:
    place = scenario.ops.index(ops.Zip())
    pictures, rest = scenario.ops[:place], scenario.ops[place + 1 :]
    shuffles = [op for op in pictures + scenario.labels if isinstance(op, ops.Shuffle)]
    changes = {
        "ops": (*_without(pictures, ops.Shuffle), ops.Zip(), *shuffles[:1], *rest),
        "labels": _without(scenario.labels, ops.Shuffle),
    }
    yield Suspect("shuffled_apart", changes)


def _lost(scenario: ChainScenario, kind: Kind) -> Iterator[Suspect | Innocent]:
    for name, place, batch in _find(scenario, ops.Batch):
        if batch.drop_remainder:
            changes = _put(scenario, name, place, replace(batch, drop_remainder=False))
            if name == "validation" or kind is Kind.NOTHING:
                yield Suspect("last_batch", changes, may_bring=ANYTHING if kind is Kind.NOTHING else ())
            else:
                yield Innocent(t("drop_remainder leaves out the last, short batch."), changes)
    for name, chain in scenario.chains.items():
        for place, op in enumerate(chain):
            if op.selects:
                yield Innocent(t("{op} leaves records out.", op=op), _put(scenario, name, place))
