"""A chain at another size."""

from dataclasses import replace
from typing import Any

from pipeline_sim.core.scaling import share
from pipeline_sim.core.scenario import MAX_WORK, Size
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.scenario import ChainScenario

Counts = tuple[int, int]  # of the elements in one pass, before and after scaling


def batch_size(scenario: ChainScenario) -> int:
    """Return that of the first batch of records, on the way to training if there is one."""
    for branch in scenario.branches.values():
        path = scenario.ops + branch
        opened = next((place for place, op in enumerate(path) if isinstance(op, ops.Interleave)), 0)
        for op in path[opened:]:
            if isinstance(op, ops.Batch):
                return op.batch_size
    return 1


def scaled(scenario: ChainScenario, size: Size) -> dict[str, Any]:
    values: dict[str, Any] = {"epochs": min(scenario.epochs, size.most_epochs)}
    for name, chain in reversed(scenario.chains.items()):
        trunk = () if name in ("ops", "labels") else scenario.ops
        path, counts = _path(scenario, trunk + chain, size)
        values[name] = path[len(trunk) :]
        if name in ("train", "worker0"):
            most = min(max(1, counts[1]) * size.most_epochs, MAX_WORK)
            if scenario.steps_per_epoch:
                values["steps_per_epoch"] = min(share(scenario.steps_per_epoch, *counts), most)
            if any(map(scenario.bounded, scenario.branches)):
                values["max_batches"] = min(share(scenario.max_batches, *counts), most)
    return values


def remainders(scenario: ChainScenario) -> tuple[int, ...]:
    return (min(scenario.total % batch_size(scenario), 2),)


def _path(scenario: ChainScenario, path: ops.Chain, size: Size) -> tuple[ops.Chain, Counts]:
    records, files = (scenario.total, size.total), (len(scenario.files), len(size.files))
    names = isinstance(path[0], ops.ListFiles)
    counts = whole = files if names else records
    unbatched: list[tuple[Counts, Counts]] = []
    changed = []
    for op in path:
        new = op
        match op:
            case ops.Interleave():
                counts = (counts[0] * records[0] // files[0], counts[1] * records[1] // files[1])
                names, whole, unbatched = False, records, []
                if size.small:
                    new = ops.Interleave(
                        min(op.cycle_length, share(op.cycle_length, *files), 4), min(op.block_length, 2)
                    )
            case ops.Batch():
                if not (names or unbatched):
                    new = replace(op, batch_size=share(op.batch_size, batch_size(scenario), size.batch_size))
                assert isinstance(new, ops.Batch)
                unbatched.append((counts, whole))
                counts, whole = (
                    (-(-old // op.batch_size), -(-now // new.batch_size))
                    if not op.drop_remainder
                    else (old // op.batch_size, now // new.batch_size)
                    for old, now in (counts, whole)
                )
            case ops.Unbatch():
                counts, whole = unbatched.pop()
            case ops.Shuffle() if op.buffer_size > 1:
                new = replace(op, buffer_size=min(max(2, share(op.buffer_size, *counts)), ops.LARGEST))
            case ops.Take() | ops.Skip():
                count = min(share(op.count, *(counts if op.count >= counts[0] else whole)), ops.LARGEST)
                new = replace(op, count=count)
                taken = isinstance(op, ops.Take)
                counts = (op.count, count) if taken else (max(0, counts[0] - op.count), max(0, counts[1] - count))
            case ops.Shard():
                counts = (-((op.index - counts[0]) // op.num_shards), -((op.index - counts[1]) // op.num_shards))
            case ops.Repeat(count=int(times)):
                new = ops.Repeat(min(times, size.most_epochs))
                counts = whole = (counts[0] * times, counts[1] * min(times, size.most_epochs))
            case ops.Prefetch() if size.small:
                new = ops.Prefetch(min(op.buffer_size, 2))
        changed.append(new)
    return tuple(changed), counts
