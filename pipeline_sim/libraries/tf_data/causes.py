"""What in a chain may lie behind each finding, and the change that would mend it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.verdict import Cause, chance
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.ops import Chain, Op
from pipeline_sim.libraries.tf_data.scenario import ChainScenario

O = TypeVar("O", bound=Op)  # noqa: E741


def causes(scenario: ChainScenario, kind: Kind) -> Iterator[Cause]:
    match kind:
        case Kind.FROZEN_BATCHES:
            because = t("shuffle comes after batch, so it only reorders whole batches.")
            yield from _swaps(scenario, ops.Batch, because, t("Shuffle before batch"))
            yield from _frozen_order(scenario)
            yield from chance("global_seed", scenario.global_seed)
        case Kind.EARLY_REPEATS:
            because = t("shuffle comes after repeat, so its buffer mixes one pass with the next.")
            yield from _swaps(scenario, ops.Repeat, because, t("Shuffle before repeat"))
            yield from _lost(scenario, kind)
        case Kind.FROZEN_ORDER | Kind.FROZEN_LATER:
            yield from _frozen_order(scenario)
            yield from chance("global_seed", scenario.global_seed)
        case Kind.LEAK:
            yield from _leak(scenario)
        case Kind.WEAK_MIXING:
            yield from _weak_mixing(scenario)
        case Kind.DUPLICATES if scenario.has_workers:
            yield from _shards(scenario)
        case Kind.MISLABELLED:
            yield from _shuffled_apart(scenario)
        case Kind.LOST | Kind.NOTHING:
            yield from _lost(scenario, kind)
        case Kind.RAN_OUT:
            because = t("steps_per_epoch asks for more batches than the dataset has left.")
            yield Cause(because, {"steps_per_epoch": None}, t("Leave steps_per_epoch out"), tuple(Kind))


def _find(scenario: ChainScenario, kind: type[O]) -> Iterator[tuple[str, int, O]]:
    for name, chain in scenario.chains.items():
        yield from ((name, place, op) for place, op in enumerate(chain) if isinstance(op, kind))


def _put(scenario: ChainScenario, name: str, place: int, *new: Op) -> dict[str, Any]:
    """Return the change that puts some ops, or none, in the place of one."""
    chain = scenario.chains[name]
    return {name: (*chain[:place], *new, *chain[place + 1 :])}


def _without(chain: Chain, kind: type[Op]) -> Chain:
    return tuple(op for op in chain if not isinstance(op, kind))


def _swaps(scenario: ChainScenario, kind: type[Op], because: str, remedy: str) -> Iterator[Cause]:
    """Move a shuffle to just before an op that it follows. A buffer of batches becomes one of as many records."""
    for name, place, shuffle in _find(scenario, ops.Shuffle):
        chain = scenario.chains[name]
        for earlier, op in enumerate(chain[:place]):
            if isinstance(op, kind):
                size = min(shuffle.buffer_size * getattr(op, "batch_size", 1), ops.LARGEST)
                moved = replace(shuffle, buffer_size=size)
                changed = (*chain[:earlier], moved, *chain[earlier:place], *chain[place + 1 :])
                yield Cause(because, {name: changed}, remedy)


def _full_shuffle(scenario: ChainScenario) -> ops.Shuffle:
    return ops.Shuffle(scenario.total, seed=1)


def _shuffled(scenario: ChainScenario, chain: Chain) -> Chain:
    """Put a full shuffle before the first batch or repeat, or else at the end."""
    place = next((place for place, op in enumerate(chain) if isinstance(op, ops.Batch | ops.Repeat)), len(chain))
    return (*chain[:place], _full_shuffle(scenario), *chain[place:])


def _frozen_order(scenario: ChainScenario) -> Iterator[Cause]:
    shuffles = list(_find(scenario, ops.Shuffle))
    for name, place, shuffle in shuffles:
        if not shuffle.reshuffle_each_iteration:
            because = t("With reshuffle_each_iteration=False, shuffle draws the same random numbers in every pass.")
            changes = _put(scenario, name, place, replace(shuffle, reshuffle_each_iteration=True))
            yield Cause(because, changes, t("Reshuffle each epoch"))
        chain = scenario.chains[name]
        if ops.Cache() in chain[place:]:
            because = t("cache comes after shuffle, so it replays the first order for ever.")
            changed = (*chain[:place], ops.Cache(), *_without(chain[place:], ops.Cache))
            yield Cause(because, {name: changed}, t("Cache before shuffle"))
        if shuffle.buffer_size == 1:
            changes = _put(scenario, name, place, replace(shuffle, buffer_size=scenario.total))
            yield Cause(
                t("A buffer of 1 leaves nothing to choose from."), changes, t("Make the buffer as large as the data")
            )
    for name, place, cache in _find(scenario, ops.Cache) if shuffles else ():
        because = t("cache comes after shuffle, so it replays the first order for ever.")
        yield Cause(
            because, _put(scenario, name, place, cache, _full_shuffle(scenario)), t("Shuffle again after cache")
        )
    if not shuffles:
        yield Cause(t("Nothing shuffles the records."), {"ops": _shuffled(scenario, scenario.ops)})


def _leak(scenario: ChainScenario) -> Iterator[Cause]:
    reshuffling = [op for op in scenario.ops if isinstance(op, ops.Shuffle) and op.reshuffle_each_iteration]
    fixed = tuple(
        replace(op, reshuffle_each_iteration=False) if isinstance(op, ops.Shuffle) else op for op in scenario.ops
    )
    if reshuffling:
        because = t("Both branches pull from one shuffle, which gives each of them a new order, in every epoch.")
        changes = {"ops": fixed, "train": _shuffled(scenario, scenario.train)}
        yield Cause(because, changes, t("Split one fixed order, then shuffle"), (Kind.FROZEN_BATCHES,))
    if any(isinstance(op, ops.ListFiles) and op.shuffle for op in scenario.ops):
        because = t("list_files shuffles the names anew for each branch, in every epoch.")
        changes = {"ops": (ops.ListFiles(shuffle=False), *fixed[1:]), "train": _shuffled(scenario, scenario.train)}
        yield Cause(because, changes, t("Split one fixed order, then shuffle"), (Kind.FROZEN_BATCHES,))
    skipped = [op.count for op in scenario.train if isinstance(op, ops.Skip)]
    for name, place, take in _find(scenario, ops.Take):
        if name == "validation" and skipped and take.count > skipped[0]:
            because = t(
                "Validation takes {taken}, but training skips only {skipped}.", taken=take.count, skipped=skipped[0]
            )
            yield Cause(because, _put(scenario, name, place, ops.Take(skipped[0])), t("Take as many as are skipped"))


def _weak_mixing(scenario: ChainScenario) -> Iterator[Cause]:
    shuffles = list(_find(scenario, ops.Shuffle))
    for name, place, shuffle in shuffles:
        because = t(
            "The files are sorted by class, and a buffer of {size} mixes only records that lie close together.",
            size=shuffle.buffer_size,
        )
        changes = _put(scenario, name, place, replace(shuffle, buffer_size=scenario.total))
        yield Cause(because, changes, t("Make the buffer as large as the data"))
    because = t("shuffle comes after batch, so it only reorders whole batches.")
    yield from _swaps(scenario, ops.Batch, because, t("Shuffle before batch"))
    if not shuffles:
        because = t("The files are sorted by class, and nothing shuffles the records.")
        yield Cause(because, {"ops": _shuffled(scenario, scenario.ops)}, t("Add a shuffle"))


def _shards(scenario: ChainScenario) -> Iterator[Cause]:
    changes = {
        name: (*(op for op in chain if isinstance(op, ops.Shard)), *_without(chain, ops.Shard))
        for name, chain in scenario.branches.items()
    }
    because = t("Each worker shards a different order, so the shares overlap and leave gaps.")
    yield Cause(because, changes, t("Shard before shuffle"))
    changes = {name: (ops.Shard(2, index), *chain) for index, (name, chain) in enumerate(scenario.branches.items())}
    yield Cause(t("Nothing gives each worker a share of its own."), changes, t("Add shard"))


def _shuffled_apart(scenario: ChainScenario) -> Iterator[Cause]:
    place = scenario.ops.index(ops.Zip())
    pictures, rest = scenario.ops[:place], scenario.ops[place + 1 :]
    shuffles = [op for op in pictures + scenario.labels if isinstance(op, ops.Shuffle)]
    changes = {
        "ops": (*_without(pictures, ops.Shuffle), ops.Zip(), *shuffles[:1], *rest),
        "labels": _without(scenario.labels, ops.Shuffle),
    }
    because = t("Pictures and labels are shuffled apart, and zip just pairs whatever comes next.")
    yield Cause(because, changes, t("Zip first, then shuffle"))


def _lost(scenario: ChainScenario, kind: Kind) -> Iterator[Cause]:
    for name, place, batch in _find(scenario, ops.Batch):
        if batch.drop_remainder:
            changes = _put(scenario, name, place, replace(batch, drop_remainder=False))
            if name == "validation":
                because = t(
                    "drop_remainder throws away validation's last batch, so the score leaves those records out."
                )
                yield Cause(because, changes, t("Keep the last batch"))
            else:
                remedy = t("Keep the last batch") if kind is Kind.NOTHING else ""
                yield Cause(t("drop_remainder leaves out the last, short batch."), changes, remedy, tuple(Kind))
    for cutting in ops.Take, ops.Skip, ops.Shard:
        for name, place, op in _find(scenario, cutting):
            yield Cause(t("{op} leaves records out.", op=op), _put(scenario, name, place), costs=tuple(Kind))
