"""About how much memory a result takes, found quickly by sampling."""

import sys
from collections.abc import Collection
from itertools import islice

import numpy as np

_ALL_UP_TO = 40  # fields of a record, which are not alike
_SAMPLES = 5  # of a list, whose items are
_DEEPEST = 8


def weigh(value: object) -> int:
    seen: set[int] = set()

    def size(value: object, depth: int) -> float:
        if id(value) in seen or callable(value):
            return 0
        seen.add(id(value))
        if isinstance(value, np.ndarray):
            return value.nbytes
        own = sys.getsizeof(value)
        parts: Collection[object]
        if isinstance(value, dict):
            parts, most = value.values(), _ALL_UP_TO if isinstance(next(iter(value), ""), str) else _SAMPLES
        elif isinstance(value, list | tuple | set | frozenset):
            parts, most = value, _SAMPLES
        elif type(value).__module__.startswith("pipeline_sim"):  # pandas counts its own contents
            parts, most = getattr(value, "__dict__", {}).values(), _ALL_UP_TO
        else:
            return own
        if not parts or depth == _DEEPEST:
            return own
        every = -(-len(parts) // most)
        sizes = [size(part, depth + 1) for part in islice(parts, every // 2, None, every)]
        return own + sum(sizes) * len(parts) / len(sizes)

    return round(size(value, 0))
