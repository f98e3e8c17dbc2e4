"""PyTorch's samplers, on the engine's."""

import ast
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any

from pipeline_sim.core.words import Text
from pipeline_sim.libraries.torch.engine import samplers
from pipeline_sim.libraries.torch.engine.twister import Twister
from pipeline_sim.pasted.libraries.arrays import Array
from pipeline_sim.pasted.libraries.table import CallTable
from pipeline_sim.pasted.libraries.torch.datasets import as_dataset, indices_in, size_of
from pipeline_sim.pasted.libraries.torch.generators import Generator, generator_for
from pipeline_sim.pasted.python.run import MAX_FOLLOWED, RankRun, Tone
from pipeline_sim.pasted.python.values import MAX_ITEMS, LibraryObject, Unknown

CALLS = CallTable("torch.utils.data.", pure=False)


class Sampler(LibraryObject):
    """`kind` is the scenario's name for it, and `order` lists one epoch's indices."""

    weighted = False

    def __init__(
        self, run: RankRun, kind: str, size: int, order: Callable[[], Iterator[Any]], generator: Generator | None = None
    ) -> None:
        self.run, self.call, self.kind, self.size, self.order = run, run.node, kind, size, order
        self.generator = generator
        self.settings: dict[str, Any] = {}
        self.kinds = (
            {"sequential": "SequentialSampler", "subset": "SubsetRandomSampler"}.get(kind, "RandomSampler"),
            "Sampler",
        )

    def items(self) -> Iterator[Any]:
        self.run.spend(min(self.size, 10 * MAX_ITEMS) * 3)
        return self.order()

    def length(self) -> int:
        return self.size


@CALLS("SequentialSampler")
def sequential_sampler(run: RankRun, data_source: Any) -> Sampler:
    size = size_of(run, as_dataset(run, data_source))
    return Sampler(run, "sequential", size, lambda: iter(range(size)))


@CALLS("RandomSampler")
def random_sampler(
    run: RankRun, data_source: Any, replacement: Any = False, num_samples: Any = None, generator: Any = None
) -> Sampler:
    size, line, source = size_of(run, as_dataset(run, data_source)), run.line, generator_for(run, generator)
    replaces, count = (
        bool(run.setting("replacement", replacement, False)),
        run.setting("num_samples", num_samples, size) or size,
    )
    if count != size:
        run.off_stage("num_samples")

    def order() -> Iterator[int]:
        state = source.deciding(line)
        own = Twister(state.seed()) if generator is None else state
        for start in range(0, count + 1, 32 if replaces else size):
            run.spend(0 if replaces else size)
            yield from own.randint(size, min(32, count - start)) if replaces else own.randperm(size)[: count - start]

    return Sampler(run, "replacement" if replaces else "random_sampler", count, order, source)


@CALLS("WeightedRandomSampler")
def _weighted(run: RankRun, weights: Any, num_samples: Any, replacement: Any = True, generator: Any = None) -> Sampler:
    given, line, source = run.settle(weights), run.line, generator_for(run, generator)
    shares: Any = given.values if isinstance(given, Array) else given
    known = isinstance(shares, list | range) and 0 < len(shares) <= MAX_FOLLOWED
    if not (known and replacement is True and all(isinstance(each, int | float) for each in shares) and sum(shares)):
        run.not_modelled("WeightedRandomSampler")
        return random_sampler(run, weights, replacement, None, generator)
    count, sums = run.setting("num_samples", num_samples, len(shares)), list(accumulate(map(float, shares)))
    if count > MAX_ITEMS:
        raise OverflowError
    run.off_stage("WeightedRandomSampler")

    def order() -> Iterator[int]:
        words = source.deciding(line).words(2 * count).tolist()
        for high, low in zip(words[::2], words[1::2], strict=True):  # each pair makes a double below 1
            yield bisect_left(sums, (high << 32 | low) % 2**53 / 2**53 * sums[-1])

    sampler = Sampler(run, "replacement", count, order, source)
    sampler.weighted = True
    return sampler


@CALLS("SubsetRandomSampler")
def _subset(run: RankRun, indices: Any, generator: Any = None) -> Sampler:
    listed, line, source = indices_in(run, indices, run.given.stand_in), run.line, generator_for(run, generator)

    def order() -> Iterator[int]:
        yield from samplers.subset_random_sampler(listed, source.deciding(line))

    sampler = Sampler(run, "subset", len(listed), order, source)
    sampler.settings["indices"] = listed
    return sampler


class DistributedSampler(Sampler):
    def __init__(
        self,
        run: RankRun,
        dataset: Any,
        num_replicas: Any = None,
        rank: Any = None,
        shuffle: Any = True,
        seed: Any = 0,
        drop_last: Any = False,
    ) -> None:
        if not (isinstance(num_replicas, int) and isinstance(rank, int)):
            run.given.asked_rank = run.given.asked_rank or 2
        if isinstance(num_replicas, Unknown) or isinstance(rank, Unknown):
            run.note(Tone.CHANCE, Text("These are taken to be the number of ranks, and this rank."))
            num_replicas = rank = None
        ranks = run.setting("num_replicas", num_replicas, 2) or run.given.world_size
        rank = run.rank if rank is None else run.setting("rank", rank, 0)
        shuffles, seed = bool(run.setting("shuffle", shuffle, True)), run.setting("seed", seed, 0)
        drops, total = bool(run.setting("drop_last", drop_last, False)), size_of(run, as_dataset(run, dataset))
        if not 0 <= rank < ranks <= MAX_FOLLOWED:
            raise ValueError(rank)

        def order() -> Iterator[int]:
            yield from samplers.distributed_sampler(total, rank, ranks, seed + self.epoch if shuffles else None, drops)

        super().__init__(run, "distributed", total // ranks if drops else -(-total // ranks), order)
        self.kinds = ("DistributedSampler", "Sampler")
        self.epoch, self.ranks = 0, ranks
        self.told_at: ast.AST | None = None
        self.settings = {"shuffle": shuffles, "seed": seed, "sampler_drop_last": drops}

    matters = True

    def fields(self) -> dict[str, Any]:
        return {"epoch": self.epoch, "num_replicas": self.ranks, "num_samples": self.size}

    def do_set_epoch(self, epoch: Any) -> None:
        self.run.effect()
        self.epoch, self.told_at = self.run.setting("epoch", epoch, self.epoch + 1), self.run.node


class BatchSampler(LibraryObject):
    def __init__(self, run: RankRun, sampler: Any, batch_size: Any, drop_last: Any) -> None:
        self.run, self.sampler = run, run.settle(sampler)
        self.size, self.drops = (
            run.setting("batch_size", batch_size, 32),
            bool(run.setting("drop_last", drop_last, False)),
        )

    def fields(self) -> dict[str, Any]:
        return {"sampler": self.sampler, "batch_size": self.size}


CALLS.add("DistributedSampler", DistributedSampler)
CALLS.add("BatchSampler", BatchSampler)
