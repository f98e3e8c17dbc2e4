"""Philox4x32-10, the counter-based generator behind TensorFlow's shuffles."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

SeedPair = tuple[int, int]

DEFAULT_GRAPH_SEED = 87654321
WORDS_PER_BLOCK = 4
_LOW = 0xFFFFFFFF
_BLOCKS_IN_CACHE = 8192  # the ten rounds run several times faster on arrays that fit the processor's cache


def op_seed(seed: int) -> SeedPair:
    """Return the pair that TensorFlow makes of an op's `seed` when no graph-level seed is set."""
    return DEFAULT_GRAPH_SEED, seed % (2**31 - 1)


def words(pair: SeedPair, how_many: int, first_block: int = 0) -> NDArray[np.uint32]:
    """Return 32-bit words of a pair's stream, starting at a block of four."""
    blocks = np.empty((-(-how_many // WORDS_PER_BLOCK), WORDS_PER_BLOCK), dtype=np.uint32)
    for start in range(0, len(blocks), _BLOCKS_IN_CACHE):
        _fill(blocks[start : start + _BLOCKS_IN_CACHE], pair, first_block + start)
    return blocks.ravel()[:how_many]


def _fill(blocks: NDArray[np.uint32], pair: SeedPair, first_block: int) -> None:
    key, stream = pair
    numbers = np.arange(first_block, first_block + len(blocks), dtype=np.uint64)
    streams = np.full_like(numbers, stream)
    c0, c1, c2, c3 = numbers & _LOW, numbers >> 32, streams & _LOW, streams >> 32
    k0, k1 = key & _LOW, key >> 32
    for _ in range(10):
        p, q = c0 * 0xD2511F53, c2 * 0xCD9E8D57
        c0, c1, c2, c3 = (q >> 32) ^ c1 ^ k0, q & _LOW, (p >> 32) ^ c3 ^ k1, p & _LOW
        k0, k1 = (k0 + 0x9E3779B9) & _LOW, (k1 + 0xBB67AE85) & _LOW
    for column, word in enumerate((c0, c1, c2, c3)):
        blocks[:, column] = word


def stream(pair: SeedPair) -> Iterator[int]:
    """Yield a pair's words one by one, for ever."""
    blocks_at_once = 256
    for first_block in count(0, blocks_at_once):
        yield from words(pair, blocks_at_once * WORDS_PER_BLOCK, first_block).tolist()
