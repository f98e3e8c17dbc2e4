"""The same set-up on more records or on fewer, so that the stage and the lab can link to each other."""

from dataclasses import replace
from typing import TypeVar

from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.scenario import ChainScenario
from pipeline_sim.libraries.torch.scenario import TorchScenario

S = TypeVar("S", ChainScenario, TorchScenario)


def resized(scenario: S, files: tuple[int, ...], batch_size: int) -> S:
    """Buffers, splits and numbers of steps keep their share of the data."""
    growth = sum(files) / max(1, scenario.total)
    if isinstance(scenario, TorchScenario):
        held_out = min(_scaled(scenario.validation, growth), sum(files) - 1)
        return replace(scenario, files=files, batch_size=batch_size, validation=held_out, indices=())
    trunk, after_trunk = _chain(scenario.ops, [growth], batch_size)
    chains = {"ops": trunk, "labels": _chain(scenario.labels, [growth], batch_size)[0]}
    steps = growth
    for name, branch in reversed(scenario.branches.items()):
        chains[name], (*_, steps) = _chain(branch, after_trunk, batch_size)
    return replace(
        scenario,
        files=files,
        max_batches=_scaled(scenario.max_batches, steps),
        steps_per_epoch=scenario.steps_per_epoch and _scaled(scenario.steps_per_epoch, steps),
        **chains,  # type: ignore[arg-type]
    )


def _scaled(count: int, growth: float) -> int:
    return count and min(max(1, round(count * growth)), ops.LARGEST)


def _chain(chain: ops.Chain, growths: list[float], batch_size: int) -> tuple[ops.Chain, list[float]]:
    """`growths` says how many times as many records there are, and then batches at each depth."""
    changed = []
    for op in chain:
        match op:
            case ops.ListFiles():
                growths = [*growths, 1]
            case ops.Interleave():
                growths = growths[:1]
            case ops.Batch() if len(growths) == 1:
                growths, op = [*growths, growths[0] * op.batch_size / batch_size], replace(op, batch_size=batch_size)
            case ops.Batch():
                growths = [*growths, growths[-1]]
            case ops.Unbatch():
                growths = growths[:-1]
            case ops.Shuffle() if op.buffer_size > 1:
                op = replace(op, buffer_size=max(2, _scaled(op.buffer_size, growths[-1])))
            case ops.Take() | ops.Skip():
                op = replace(op, count=_scaled(op.count, growths[-1]))
        changed.append(op)
    return tuple(changed), growths
