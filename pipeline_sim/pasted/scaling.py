"""A description, made small enough to watch. What decides its faults keeps its proportions."""

import math
from dataclasses import replace
from typing import Any

from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.scenario import CHAINS, ChainScenario
from pipeline_sim.pasted.describing.description import Description

MOST_AS_IT_IS = 120  # records
RECORDS = 24  # it divides evenly among up to four files, ranks or workers
BATCH = 4
_MOST = {"epochs": 2, "num_epochs": 2, "max_batches": 12, "num_threads": 4, "num_readers": 4, "producer_capacity": 32}
_MOST |= {"world_size": 4, "num_workers": 4, "prefetch_factor": 4, "batch_size": BATCH}


def shortened(values: dict[str, Any]) -> dict[str, Any]:
    """Keep the sizes, and only stop sooner."""
    most = {"epochs": 3, "max_batches": 30}
    return values | {name: min(values[name], high) for name, high in most.items() if values.get(name)}


def scaled(description: Description, real_size: bool) -> dict[str, Any]:
    """With a `real_size`, a short last batch is kept, and so is a last batch of one."""
    real = description.values
    total, count = max(1, sum(real["files"])), min(4, len(real["files"])) or 1
    values: dict[str, Any] = real | {name: min(real[name], most) for name, most in _MOST.items() if real.get(name)}
    values["files"] = (RECORDS // count,) * count

    def part(amount: int, least: int = 1) -> int:
        """As large a share of the small data as `amount` is of the real."""
        return RECORDS if amount >= total else min(RECORDS - 1, max(least, round(amount * RECORDS / total)))

    if description.kind is QueueScenario:
        values["min_after_dequeue"] = level = real["min_after_dequeue"] and part(real["min_after_dequeue"], 2)
        values["capacity"] = min(real["capacity"], level + 2 * values["batch_size"])
    elif description.kind is ChainScenario:
        batch = 1
        for name in (name for name in CHAINS if real.get(name)):
            values[name], last = _chain(
                real[name], part, batch if name not in ("ops", "labels") else 1, len(real["files"])
            )
            batch = last if name == "ops" else batch
        if steps := real["steps_per_epoch"]:
            size = math.prod(getattr(op, "batch_size", 1) for op in (*real["ops"], *real.get("train", ())))
            repeats = any(isinstance(op, ops.Repeat) for op in (*real["ops"], *real.get("train", ())))
            too_many = steps * size >= total + size and not repeats
            values["steps_per_epoch"] = RECORDS // min(size, BATCH) + 2 * too_many
    else:
        values["indices"] = ()
        values["validation"] = held = 12 * bool(real.get("validation"))
        left_over = (total - real.get("validation", 0)) % real["batch_size"]
        extra = min(left_over, 2, values["batch_size"] - 1) * (
            real_size and real["world_size"] == 1 and real["dataset"] == "map"
        )
        values["files"] = (*values["files"][1:], values["files"][0] + held + extra)
    return values


def _chain(chain: ops.Chain, part: Any, batch: int, files: int) -> tuple[ops.Chain, int]:
    """`batch` is how many of the real records one element holds."""
    small: list[ops.Op] = []
    names = isinstance(chain[0], ops.ListFiles)
    for op in chain:
        each = min(batch, BATCH)
        match op:
            case ops.Shuffle() if names:
                op = replace(op, buffer_size=min(op.buffer_size, 4))
            case ops.Take() | ops.Skip() if names:
                op = replace(op, count=min(4, math.ceil(op.count * min(4, files) / files)))
            case ops.Shuffle():
                op = replace(op, buffer_size=min(op.buffer_size, max(2, part(op.buffer_size * batch) // each)))
            case ops.Take() | ops.Skip() if op.count:
                op = replace(op, count=max(1, part(op.count * batch) // each))
            case ops.Batch():
                batch, op = batch * op.batch_size, replace(op, batch_size=min(op.batch_size, BATCH))
            case ops.Unbatch():
                batch = 1
            case ops.Interleave():
                names, op = False, ops.Interleave(min(op.cycle_length, 4), min(op.block_length, 2))
            case ops.Repeat(count=int(times)):
                op = ops.Repeat(min(times, 2))
            case ops.Prefetch():
                op = ops.Prefetch(min(op.buffer_size, 2))
        small.append(op)
    return tuple(small), batch


def changes(real: dict[str, Any], small: dict[str, Any]) -> list[str]:
    """Return each thing that differs, as "before → after"."""
    listed = []
    for name, before in real.items():
        after = small[name]
        if name == "files" and before != after:
            listed += [f"records {sum(before):,} → {sum(after):,}"] * (sum(before) != sum(after))
            listed += [f"files {len(before):,} → {len(after)}"] * (len(before) != len(after))
        elif name in CHAINS and isinstance(before, tuple):
            listed += [f"{old} → {new}" for old, new in zip(before, after, strict=True) if old != new]
        elif before != after and name != "indices":
            listed.append(f"{name} {before} → {after}")
    return list(dict.fromkeys(listed))
