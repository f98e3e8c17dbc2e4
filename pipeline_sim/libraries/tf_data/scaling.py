"""A chain at another size."""

from typing import Any

from pipeline_sim.core.scaling import share
from pipeline_sim.core.scenario import MAX_WORK, Size
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.ops.op import Flow, Scaling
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
    """Scale each op, and follow how many elements pass it, at both sizes."""
    records, files = (scenario.total, size.total), (len(scenario.files), len(size.files))
    flow = path[0].flow(Flow())
    passing = whole = files if flow.holds == "names" else records
    unbatched: list[tuple[Counts, Counts]] = []
    changed = [path[0]]
    for op in path[1:]:
        new = op.scaled(Scaling(size, flow, passing, whole, (batch_size(scenario), size.batch_size)))
        changed.append(new)
        before, flow = flow, op.flow(flow)
        if before.holds == "names" != flow.holds:
            names = unbatched[0][0] if unbatched else passing
            passing = (names[0] * records[0] // files[0], names[1] * records[1] // files[1])
            whole, unbatched = records, []
        elif len(flow.batch_sizes) < len(unbatched):
            passing, whole = unbatched.pop()
        else:
            unbatched += [(passing, whole)] * (len(flow.batch_sizes) > len(unbatched))
            passing, whole = _after(op, new, passing), whole if op.selects else _after(op, new, whole)
    return tuple(changed), passing


def _after(op: ops.Op, new: ops.Op, counts: Counts) -> Counts:
    """Of an endless op, count one pass."""
    before, after = op.gives(counts[0]), new.gives(counts[1])
    return counts if before is None or after is None else (before, after)
