"""What a DataLoader is meant to do, read from its sampler and its settings."""

from __future__ import annotations

import os
import sys
from typing import Any

from .journal import Event, Journal

_WRAPPERS = ("BatchSampler", "BatchSamplerShard", "SkipBatchSampler", "DistributedSamplerWrapper")
_SHARING = ("DistributedSampler", "BatchSamplerShard", "DistributedSamplerWrapper")
_DRAWS = {
    "SequentialSampler": "order",
    "RandomSampler": "shuffle",
    "SeedableRandomSampler": "shuffle",
    "DistributedSampler": "shuffle",
    "SubsetRandomSampler": "shuffle",
    "WeightedRandomSampler": "weighted",
}


def rank_and_ranks() -> tuple[int, int]:
    distributed = sys.modules.get("torch.distributed")
    if distributed and distributed.is_available() and distributed.is_initialized():
        return distributed.get_rank(), distributed.get_world_size()
    rank, ranks = os.environ.get("RANK", ""), os.environ.get("WORLD_SIZE", "")
    if not rank.isdecimal():
        return 0, 1
    return int(rank), max(int(rank) + 1, int(ranks) if ranks.isdecimal() else 1)


def size_of(thing: Any) -> int | None:
    try:
        return len(thing)
    except (TypeError, NotImplementedError, ValueError):
        return None


def describe(loader: Any, is_stream: bool, journal: Journal) -> Event:
    dataset = loader.dataset
    rank, ranks = rank_and_ranks()
    described = {
        "library": "torch",
        "number": journal.number(loader),
        "data": journal.number(dataset),
        "dataset": type(dataset).__name__,
        "batch_size": loader.batch_size,
        "workers": loader.num_workers,
        "drop_last": bool(loader.drop_last),
        "rank": rank,
        "ranks": ranks,
        "sets_epoch": hasattr(dataset, "set_epoch"),
    }
    # A stream's length is never asked for: it may count by reading, and DataLoader warns once it has been asked.
    return {**described, **(_splitting(loader) if is_stream else _sampling(loader, ranks, journal))}


def _splitting(loader: Any) -> Event:
    """Say whether a stream's code so much as mentions its worker or its rank."""
    classes = [each for each in type(loader.dataset).__mro__ if not each.__module__.startswith("torch.")]
    methods = [each for owner in classes for each in vars(owner).values() if hasattr(each, "__code__")]
    words = " ".join(str((each.__code__.co_names, each.__code__.co_varnames)) for each in methods).lower()
    words += " worker" * bool(loader.worker_init_fn) + " rank" * ("environ" in words or "node" in words)
    return {"knows": [word for word in ("rank", "worker") if word in words]}


def _sampling(loader: Any, ranks: int, journal: Journal) -> Event:
    chain = [loader.sampler if loader.batch_sampler is None else loader.batch_sampler]
    while type(outer := chain[-1]).__name__ in _WRAPPERS:
        inner = getattr(outer, "batch_sampler", getattr(outer, "sampler", None))
        chain.append(outer.dataset._sampler if inner is None else inner)
    names, sampler = [type(each).__name__ for each in chain], chain[-1]
    draws, records = _DRAWS.get(names[-1], "custom"), len(loader.dataset)
    if getattr(sampler, "shuffle", True) is False and draws == "shuffle":
        draws = "order"
    elif getattr(sampler, "replacement", False) and draws == "shuffle":
        draws = "replacement"
    is_subset = names[-1] == "SubsetRandomSampler"
    meant = len(sampler) if is_subset else records
    is_partial = "SkipBatchSampler" in names or (names[-1].endswith("RandomSampler") and len(sampler) < meant)
    described = {
        "sampler": names[-1],
        "draws": draws,
        "shared": sum(name in _SHARING for name in names),
        "records": records,
        "length": None if is_partial or draws == "weighted" else meant,
        "batches": None if draws == "custom" else size_of(chain[0]),
        "sets_epoch": any(hasattr(each, "set_epoch") for each in (*chain, loader.dataset)),
    }
    if draws == "weighted" and len(sampler.weights) < records:
        described["drawable"] = len(sampler.weights)
    if is_subset or draws == "custom":
        described["data"] = journal.number(sampler)
    for each, name in zip(chain, names):
        if name == "BatchSampler":
            described.update(batch_size=each.batch_size, drop_last=bool(each.drop_last))
        elif name == "BatchSamplerShard":
            described.update(pads_batches=True, rank=int(each.process_index), ranks=int(each.num_processes))
        elif name == "DistributedSampler" and ranks == 1 and "pads_batches" not in described:
            described.update(rank=int(each.rank), ranks=int(each.num_replicas))
    return described
