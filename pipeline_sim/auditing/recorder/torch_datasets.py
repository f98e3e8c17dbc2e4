"""From a position in a map-style dataset to the record beneath, through Subsets, ConcatDatasets and wrappers."""

from __future__ import annotations

import os
from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from . import hashing
from .columns import in_memory, length, plain
from .journal import Event, Journal

_DEEPEST = 8
_LOOKED_AT = 200
_INDEX_NAMES = ("indices", "indexes", "idxs", "idx", "index", "ids")


class Sources:
    """The datasets that hold the records. A record's index counts through them, end to end."""

    def __init__(self, dataset: Any, journal: Journal, dataset_class: type) -> None:
        self._journal, self._dataset_class = journal, dataset_class
        self.described: list[Event] = []
        self._stores: list[Any] = []
        self._starts = [0]
        self.index_of = self._follow(dataset, _DEEPEST)

    def _follow(self, dataset: Any, depth: int) -> Callable[[int], int]:
        attributes = _attributes(dataset)
        if depth and "cumulative_sizes" in attributes:
            starts = [0, *dataset.cumulative_sizes]
            parts = [self._follow(part, depth - 1) for part in dataset.datasets]

            def in_its_part(at: int) -> int:
                part = bisect_right(starts, at) - 1
                return parts[part](at - starts[part])

            return in_its_part
        inner = [value for value in attributes.values() if isinstance(value, self._dataset_class)]
        inner = [dataset.dataset] if type(dataset).__name__ == "Subset" else inner
        if depth and len(inner) == 1 and hasattr(inner[0], "__len__"):
            for indices in (attributes[name] for name in _INDEX_NAMES if name in attributes):
                if _are_whole(indices) and len(indices) == len(dataset):
                    beneath, count = self._follow(inner[0], depth - 1), len(inner[0])
                    return lambda at: beneath(int(indices[at]) % count)
            if len(inner[0]) == len(dataset):  # a wrapper, as for a transform
                return self._follow(inner[0], depth - 1)
        start = self._starts[-1]
        self._starts.append(start + len(dataset))
        stores, store = _store(dataset)
        self._stores.append(store)
        source = {"number": self._journal.number(dataset), "dataset": type(dataset).__name__, "records": len(dataset)}
        self.described.append({**source, "fingerprint": _fingerprint(dataset), "stores": stores})
        return lambda at: start + at

    def stored(self, indices: list[int]) -> list[int] | None:
        """Hash the records as their dataset holds them, before any augmentation, if that can be seen."""
        if any(store is None for store in self._stores):
            return None
        hashes: dict[int, int] = {}
        for start, end, store in zip(self._starts, self._starts[1:], self._stores):
            if mine := [index for index in indices if start <= index < end]:
                hashes.update(zip(mine, hashing.of_records([store], [index - start for index in mine])))
        return [hashes[index] for index in indices] if len(hashes) == len(set(indices)) else None


def state(dataset: Any) -> int:
    """Return a number that changes when the script switches the dataset's transform, or a flag in it."""
    while type(dataset).__name__ == "Subset":
        dataset = dataset.dataset
    values = list(_attributes(dataset).values())
    values += [inner for value in values for inner in _attributes(value).values()]
    return hashing.of_bytes(repr([id(dataset), *map(id, values)]).encode())


def _attributes(thing: Any) -> dict[str, Any]:
    return dict(getattr(thing, "__dict__", {}))


def _are_whole(values: Any) -> bool:
    if isinstance(values, (list, tuple, range)):
        return len(values) > 0 and hasattr(values[0], "__index__") and not length(values[0])
    return type(values).__name__ in ("ndarray", "Tensor") and values.ndim == 1 and "int" in str(values.dtype)


def _store(dataset: Any) -> tuple[str, Any]:
    """Return the dataset's files, its largest array with a row for each record, or the numbers of its rows."""
    values = [*_attributes(dataset).values(), *_attributes(dataset).get("tensors", ())]
    arrays = [value for value in values if type(value).__name__ in ("ndarray", "Tensor") and value.ndim > 1]
    arrays = [plain(array) for array in arrays if len(array) == len(dataset) and not getattr(array, "is_sparse", 0)]
    for files in (value for value in values if isinstance(value, list) and value and len(value) == len(dataset)):
        first = files[0][0] if isinstance(files[0], tuple) and files[0] else files[0]
        if isinstance(first, (str, os.PathLike)) and os.path.isfile(first):  # noqa: PTH113, as any text may be there
            return "content", files
    if arrays and len(dataset):
        return "content", max(arrays, key=lambda array: array[0].nbytes)
    for rows in (value for value in values if _are_whole(value) and len(value) == len(dataset)):
        if len(set(first := [int(row) for row in rows[:_LOOKED_AT]])) == len(first):  # so they are no labels
            return "counting" if first == list(range(len(first))) else "rows", rows
    return "", None


def _fingerprint(dataset: Any) -> int:
    """Hash a dataset's settings and the start of its data, but not its transform. Two over the same data agree."""
    seen: list[Any] = []
    for value in [dataset, *_attributes(dataset).values(), *_attributes(dataset).get("tensors", ())]:
        if isinstance(value, (int, str, range, os.PathLike)) and not isinstance(value, bool):
            seen.append(str(value))
        elif type(value).__name__ in ("ndarray", "Tensor") and length(value) and not getattr(value, "is_sparse", 0):
            seen.append(hashing.of_records([in_memory(value[:4])]))
        elif isinstance(value, list) and value and isinstance(value[0], (int, str, tuple, os.PathLike)):
            seen.append(hashing.of_records([value[:4]]))
    return hashing.of_bytes(repr(seen).encode())
