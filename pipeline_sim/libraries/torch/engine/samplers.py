"""Each sampler lists the indices of one epoch. Like PyTorch's, it draws its random numbers only when first asked."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from pipeline_sim.libraries.torch.engine.twister import Twister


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
