"""Philox4x32-10, the counter-based generator behind TensorFlow's shuffles."""

from collections.abc import Iterator
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

SeedPair = tuple[int, int]
Counter = TypeVar("Counter", int, NDArray[Any])

DEFAULT_GRAPH_SEED = 87654321
WORDS_PER_BLOCK = 4
_LARGEST_SEED = 2**31 - 1
_LOW = 0xFFFFFFFF
_BLOCKS_IN_CACHE = 8192  # the ten rounds run several times faster on arrays that fit the processor's cache


def op_seed(seed: int, global_seed: int | None = None) -> SeedPair:
    """Return the pair that TensorFlow makes of an op's `seed` and that of tf.random.set_seed."""
    pair = (DEFAULT_GRAPH_SEED if global_seed is None else global_seed) % _LARGEST_SEED, seed % _LARGEST_SEED
    return (0, _LARGEST_SEED) if pair == (0, 0) else pair  # two zeros would mean "no seed"


def pass_seed(pair: SeedPair, number: int, reshuffle: bool) -> SeedPair:
    """Return the pair for one pass of a tf.data shuffle: two words of its own stream, if it reshuffles."""
    if not reshuffle:
        return pair
    block = _block(pair, number // 2)
    return block[2:] if number % 2 else block[:2]


def words(pair: SeedPair, how_many: int, first_block: int = 0) -> NDArray[np.uint32]:
    """Return 32-bit words of a pair's stream, starting at a block of four."""
    blocks = np.empty((-(-how_many // WORDS_PER_BLOCK), WORDS_PER_BLOCK), dtype=np.uint32)
    for start in range(0, len(blocks), _BLOCKS_IN_CACHE):
        part = blocks[start : start + _BLOCKS_IN_CACHE]
        numbers = np.arange(first_block + start, first_block + start + len(part), dtype=np.uint64)
        for column, word in enumerate(_block(pair, numbers)):
            part[:, column] = word
    return blocks.ravel()[:how_many]


def _block(pair: SeedPair, number: Counter) -> tuple[Counter, Counter, Counter, Counter]:
    """Return the four words of one block, or of an array of blocks."""
    key, stream = pair
    c0, c1, c2, c3 = number & _LOW, number >> 32, number * 0 + (stream & _LOW), number * 0 + (stream >> 32)
    k0, k1 = key & _LOW, key >> 32
    for _ in range(10):
        p, q = c0 * 0xD2511F53, c2 * 0xCD9E8D57
        c0, c1, c2, c3 = (q >> 32) ^ c1 ^ k0, q & _LOW, (p >> 32) ^ c3 ^ k1, p & _LOW
        k0, k1 = (k0 + 0x9E3779B9) & _LOW, (k1 + 0xBB67AE85) & _LOW
    return c0, c1, c2, c3


def stream(pair: SeedPair) -> Iterator[int]:
    """Yield a pair's words one by one, for ever. Arrays pay off only if more than a few are wanted."""
    few, many = 16, 256
    for number in range(few):
        yield from _block(pair, number)
    for first_block in count(few, many):
        yield from words(pair, many * WORDS_PER_BLOCK, first_block).tolist()
