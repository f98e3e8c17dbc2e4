"""Turning one loop into two branches and back, without making a mistake on the way."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.ops import Chain

_NO_BRANCHES = {"train": (), "validation": None, "worker0": None, "worker1": None}


def rebranched(values: Mapping[str, Any], kind: str) -> dict[str, Any]:
    """Return the changes that give a scenario "one" loop, a "split" or two "workers"."""
    first: Chain = values["train"] if values["worker0"] is None else values["worker0"]
    was_divided = values["validation"] is not None or values["worker0"] is not None
    whole = values["ops"] + tuple(op for op in first if not (was_divided and isinstance(op, ops.Skip | ops.Shard)))
    if kind == "one" or not whole:
        return _NO_BRANCHES | {"ops": whole}
    # The data is divided as soon as it has been read, while its order is still the same for both sides.
    read = 1 + max(place for place, op in enumerate(whole) if not place or isinstance(op, ops.Interleave | ops.Zip))
    trunk = tuple(ops.ListFiles(shuffle=False) if isinstance(op, ops.ListFiles) else op for op in whole[:read])
    rest = whole[read:]
    if kind == "workers":
        shares = {f"worker{index}": (ops.Shard(2, index), *rest) for index in range(2)}
        return _NO_BRANCHES | {"ops": trunk, "steps_per_epoch": None, **shares}
    held_out = max(1, sum(values["files"]) // 4)
    evaluation = tuple(op for op in rest if not isinstance(op, ops.Shuffle | ops.Repeat))
    return _NO_BRANCHES | {
        "ops": trunk,
        "train": (ops.Skip(held_out), *rest),
        "validation": (ops.Take(held_out), *evaluation),
    }
