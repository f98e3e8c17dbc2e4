"""Taking any library's batch apart into columns, by what it can do and not by its type."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

_MOST_COLUMNS = 4  # a longer list of arrays of one shape and type is a list of records
_SCALARS = (int, float, str, bytes, np.generic)


class Column(NamedTuple):
    name: str  # the innermost key that leads to it, if there is one
    values: Any  # an array, a tensor or a list, with an entry for each record


def plain(value: Any) -> Any:
    """Return a tensor or a picture as a NumPy array, without a copy. A tensor that would need one stays as it is."""
    if hasattr(value, "detach"):
        value = value.detach()
        return value.numpy() if value.device.type == "cpu" and "bfloat" not in str(value.dtype) else value
    if hasattr(value, "to_list") and hasattr(value, "ragged_rank"):
        return value.to_list()
    if hasattr(value, "__array__") or hasattr(value, "__array_interface__"):
        return np.asarray(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value


def in_memory(value: Any) -> Any:
    """Return a NumPy array even if that takes a copy."""
    value = plain(value)
    if hasattr(value, "detach"):
        return (value.float() if "bfloat" in str(value.dtype) else value).cpu().numpy()
    return value


def length(value: Any) -> int | None:
    return len(value) if isinstance(value, (list, tuple)) or getattr(value, "ndim", None) else None


def columns(batch: Any, size: int | None = None, most: int | None = None, collated: bool = False) -> list[Column]:
    """`size` is the number of records if that is known, or else `most` may be its limit.

    `collated` says that PyTorch's default_collate made the batch, which turns every list into a list of columns.
    """
    found = list(_leaves("", batch, size, collated))
    lengths = [length(column.values) for column in found]
    if size is None and most:
        size = next((each for each, _ in Counter(lengths).most_common() if each and each <= most), None)
    if size is None and (None in lengths or len(set(lengths)) > 1):  # the loader doesn't batch
        return [Column(name, [values]) for name, values in found]
    return [column for column in found if size in (None, length(column.values))]


def _leaves(name: str, value: Any, size: int | None, collated: bool) -> Iterator[Column]:
    value = plain(value)
    if isinstance(value, Mapping):
        for key in sorted(value, key=str):
            part = value[key]
            is_records = isinstance(part, list) and not collated and size in (None, len(part))
            yield from _of_records(str(key), part) if is_records else _leaves(str(key), part, size, collated)
    elif isinstance(value, (list, tuple)):
        parts = [plain(part) for part in value]
        if _are_records(parts, isinstance(value, list), size, collated):
            yield from _of_records(name, parts)
        else:
            for key, part in zip(getattr(value, "_fields", [name] * len(parts)), parts):
                yield from _leaves(key, part, size, collated)
    elif isinstance(value, _SCALARS) or hasattr(value, "ndim"):
        yield Column(name, value)


def _are_records(parts: list[Any], is_list: bool, size: int | None, collated: bool) -> bool:
    """A sequence is either the batch's records or its columns."""
    if all(isinstance(part, _SCALARS) or getattr(part, "ndim", None) == 0 for part in parts):
        return is_list or collated or len(parts) == size
    if collated or size not in (None, len(parts)) or len(set(map(type, parts))) > 1:
        return False
    if not hasattr(parts[0], "ndim"):
        return is_list
    if len({(part.dtype, part.shape[1:]) for part in parts}) > 1:
        return False
    lengths = set(map(length, parts))
    return lengths != {size} if size else is_list and (len(lengths) > 1 or len(parts) > _MOST_COLUMNS)


def _of_records(name: str, records: list[Any]) -> Iterator[Column]:
    first = records[0] if records else None
    if isinstance(first, Mapping):
        for key in sorted(first, key=str):
            yield from _of_records(str(key), [record.get(key) for record in records])
    elif isinstance(first, tuple) and len(set(map(len, records))) == 1:
        for column in zip(*records):
            yield from _of_records(name, list(column))
    elif isinstance(first, (list, tuple, *_SCALARS)) or hasattr(plain(first), "ndim"):
        yield Column(name, records)
