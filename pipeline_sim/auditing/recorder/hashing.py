"""A number for each record's content. It goes by value, so the type that holds a record makes no difference."""

from __future__ import annotations

import hashlib
import math
from functools import lru_cache
from typing import Any

import numpy as np

from .columns import in_memory, plain

# Of a larger record only so many values are read, evenly spread: reading all would take longer than the step.
MOST_IN_A_ROW, MOST_IN_A_PICTURE = 4096, 512
_WEIGHTS = np.frombuffer(hashlib.shake_128(b"pipeline-sim").digest(8 * MOST_IN_A_ROW), "<u8") | np.uint64(1)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF, _SPARE_BITS = np.uint64(32), np.uint64(11)  # 53 bits are left, which any reader of JSON can hold


def is_numeric(values: Any) -> bool:
    return hasattr(values, "detach") or (hasattr(values, "dtype") and values.dtype.kind not in "OSUMm")


def of_bytes(content: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(content, digest_size=6).digest(), "little")


def of_records(parts: list[Any], rows: Any = None) -> list[int]:
    """Hash each record over all the parts of a batch. With `rows`, hash only those records."""
    total: Any = np.zeros(1, np.uint64)
    for part in parts:
        total = (total + _of_part(part, rows)) * _ODD
        total ^= total >> _HALF
    return list((total >> _SPARE_BITS).tolist())


def _of_part(values: Any, rows: Any) -> Any:
    if not is_numeric(values):
        chosen = values if rows is None else [values[row] for row in rows]
        return np.array([_of_one(value) for value in chosen], np.uint64)
    rows = np.arange(len(values)) if rows is None else np.asarray(rows)
    shape = tuple(values.shape[1:])
    count, places = math.prod(shape), _places(shape)
    if isinstance(values, np.ndarray) and values.flags.c_contiguous:  # several times faster than by axis
        sample = values.reshape(-1).take(rows[:, None] * count + places)
    else:
        sample = in_memory(values[(rows[:, None], *(np.unravel_index(places, shape) if shape else ()))])
    words = np.ascontiguousarray(sample.real, np.float64).view(np.uint64)
    words ^= words >> _HALF
    return words @ _WEIGHTS[: words.shape[1]]  # zeros add nothing, so padding with them changes no hash


@lru_cache(maxsize=16)
def _places(shape: tuple[int, ...]) -> Any:
    count, most = math.prod(shape), MOST_IN_A_PICTURE if len(shape) > 1 else MOST_IN_A_ROW
    # Steps of the golden ratio fall in line with no row, column or channel.
    return np.arange(count) if count <= most else np.sort(np.arange(most) * 0.6180339887 % 1 * count).astype(int)


def _of_one(value: Any) -> int:
    value = plain(value)
    if isinstance(value, np.ndarray) and not is_numeric(value):
        value = value.tolist()
    if isinstance(value, (str, bytes)):
        return of_bytes(value.encode(errors="replace") if isinstance(value, str) else value)
    if isinstance(value, (list, tuple)) and not all(isinstance(each, (int, float)) for each in value):
        return of_bytes(repr([_of_one(each) for each in value]).encode())
    if isinstance(value, (list, tuple, int, float)):
        value = np.asarray(value, np.float64)
    return int(_of_part(value[None], None)[0]) if is_numeric(value) else of_bytes(repr(value).encode())
