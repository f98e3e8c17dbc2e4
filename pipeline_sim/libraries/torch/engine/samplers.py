"""Each sampler lists the indices of one epoch. Like PyTorch's, it draws its random numbers only when first asked."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pipeline_sim.libraries.torch.engine.twister import Twister
from pipeline_sim.libraries.torch.scenario import TorchScenario


def random_sampler(
    length: int, generator: Twister | None, global_generator: Twister, replacement: bool
) -> Iterator[int]:
    generator = generator or Twister(global_generator.seed())
    if replacement:
        yield from generator.randint(length, length)
    else:
        yield from generator.randperm(length)
        generator.randperm(length)  # PyTorch draws a second order, and uses none of it


def subset_random_sampler(indices: Sequence[int], generator: Twister) -> Iterator[int]:
    for place in generator.randperm(len(indices)):
        yield indices[place]


def distributed_sampler(length: int, rank: int, ranks: int, seed: int | None, drop_last: bool) -> Iterator[int]:
    """Every rank makes the same list, and takes every n-th index. With no `seed`, the list is in order."""
    order = range(length) if seed is None else Twister(seed).randperm(length)
    share = length // ranks if drop_last else -(-length // ranks)
    yield from islice(cycle(order), rank, share * ranks, ranks)  # going round again is the padding


def cumulative_weights(scenario: TorchScenario, records: ArrayLike) -> NDArray[np.float64]:
    """Lay the weights end to end, from 0 to 1. `records` are those of the training set."""
    weights = np.array(scenario.class_weights, dtype=np.float64)
    if scenario.weights_for == "records":
        weights = weights.repeat(scenario.files)[np.asarray(records)]
    ends = weights.cumsum()
    ends /= ends[-1]
    return ends


def weighted_random_sampler(ends: NDArray[np.float64], count: int, generator: Twister) -> Iterator[int]:
    """Each draw is a point from 0 to 1, and picks the weight that it falls on."""
    yield from np.searchsorted(ends, generator.uniform(count)).tolist()


def batch_sampler_shard(indices: Iterator[int], rank: int, ranks: int, size: int, drop_last: bool) -> Iterator[int]:
    """Accelerate keeps every n-th batch. Unless drop_last is set, it fills the last round from the start."""
    listed, per_round = list(indices), size * ranks
    rounds = len(listed) // per_round if drop_last else -(-len(listed) // per_round)
    for place, index in enumerate(islice(cycle(listed), rounds * per_round)):
        if place // size % ranks == rank:
            yield index
