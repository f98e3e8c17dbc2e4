"""torch.Generator on the CPU: the Mersenne Twister, and the ways in which PyTorch spends its 32-bit words."""

import copy

import numpy as np
from numpy.typing import NDArray


class Twister:
    def __init__(self, seed: int) -> None:
        self.manual_seed(seed)

    def manual_seed(self, seed: int) -> None:
        self._seed = seed % 2**32
        self._state: np.random.RandomState | None = None  # slow to make, and most workers never draw

    def words(self, count: int) -> NDArray[np.uint32]:
        self._state = self._state or np.random.RandomState(self._seed)
        return self._state.randint(0, 2**32, size=count, dtype=np.uint32)

    def seed(self) -> int:
        """Draw a 64-bit seed, and return the low half: seeding keeps no more than that."""
        return int(self.words(2)[1])

    def uniform(self, count: int) -> NDArray[np.float64]:
        """Draw from 0 up to 1. Each takes two words, the high one first, and keeps 53 bits of them."""
        words = self.words(2 * count)
        drawn: NDArray[np.float64] = (words[::2] & (2**21 - 1)) * 2.0**-21 + words[1::2] * 2.0**-53
        return drawn

    def get_state(self) -> tuple[int, np.random.RandomState | None]:
        return self._seed, copy.deepcopy(self._state)

    def set_state(self, state: tuple[int, np.random.RandomState | None]) -> None:
        self._seed, self._state = copy.deepcopy(state)

    def randint(self, high: int, count: int) -> list[int]:
        return [word % high for word in self.words(count).tolist()]

    def randperm(self, count: int) -> list[int]:
        order = list(range(count))
        for here, word in enumerate(self.words(max(0, count - 1)).tolist()):
            there = here + word % (count - here)
            order[here], order[there] = order[there], order[here]
        return order
