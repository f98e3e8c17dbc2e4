"""What is kept of a batch: its size, and each record's hash and class. Never the data."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import hashing
from .columns import Column, columns, in_memory, length

LABEL_KEYS = ("label", "labels", "cls", "target", "targets", "y", "class", "class_id", "category")
_LONGEST_LABEL = 40  # longer text is data


class Reader:
    """Reads the batches of one pass. The first decides which part holds the classes."""

    def __init__(self) -> None:
        self.most: int | None = None
        self.collated = False
        self._label_at: int | None = None
        self._chosen = False

    def read(self, batch: Any, positions: list[int] | None = None) -> dict[str, Any]:
        size = None if positions is None else len(positions)
        try:
            return self._read(columns(batch, size, self.most, self.collated), positions)
        except Exception:  # a batch can be anything, and its indices are still worth having
            return {"size": size or 1}

    def _read(self, parts: list[Column], positions: list[int] | None) -> dict[str, Any]:
        size = len(parts[0].values)
        if not self._chosen:
            self._label_at, self._chosen = _label_place(parts, positions), True
        # Without its label and its index, a record is the same in a test set that has others or none.
        inputs = [
            part
            for place, part in enumerate(parts)
            if place != self._label_at and part.name not in LABEL_KEYS and not _is_index(part, positions)
        ]
        inputs = [part for part in inputs if getattr(part.values, "ndim", 0) > 2] or inputs or parts  # pictures suffice
        kept: dict[str, Any] = {"size": size, "hash": hashing.of_records(_unpadded(inputs))}
        # Only measurements are augmented, so only they get a width. Tokens are masked at random by design.
        if any(_is_measured(part.values) for part in inputs):
            kept["width"] = sum(_width(part.values) for part in inputs)
        if self._label_at is not None and (labels := classes(parts[self._label_at].values)):
            kept["label"] = labels
        return kept


def classes(values: Any) -> list[Any] | None:
    """Return a whole number or a short text for each record, or None if these values are no classes."""
    if isinstance(values, (list, tuple)):
        if len({length(value) for value in values}) > 1 or _width(values) > 10_000:
            return None
        values = np.array([in_memory(value) for value in values])
    if values.ndim > 2:
        return None
    values = in_memory(values)
    if not hashing.is_numeric(values):
        texts = [each.decode(errors="replace") if isinstance(each, bytes) else each for each in values.ravel().tolist()]
        are_names = all(isinstance(text, str) and len(text) <= _LONGEST_LABEL for text in texts)
        return texts if are_names and len(texts) == len(values) else None
    if values.size > len(values):
        is_one_hot = ((values == 0) | (values == 1)).all() and (values.sum(axis=1) == 1).all()
        return list(values.argmax(axis=1).tolist()) if is_one_hot else None
    is_whole = np.isfinite(values).all() and (values.astype(np.float64) % 1 == 0).all()
    return list(values.ravel().astype(np.int64).tolist()) if is_whole else None


def _label_place(parts: list[Column], positions: list[int] | None) -> int | None:
    named = [place for place, part in enumerate(parts) if part.name in LABEL_KEYS]
    unnamed = [place for place, part in enumerate(parts) if place and not part.name]
    ranked = []
    for place in named or unnamed:
        part = parts[place]
        labels = classes(part.values)
        if not labels or (not named and _is_index(part, positions)):
            continue
        all_differ = len(set(labels)) == len(labels)
        if not named and all_differ and isinstance(labels[0], str):  # names of files, or captions
            continue
        are_lengths = any(other.values.shape[1] == max(labels) for other in parts if _is_padded(other.values))
        if named or not are_lengths or len(unnamed) == 1:
            ranked.append((_width(part.values) > 1, all_differ, place))
    return min(ranked)[-1] if ranked else None


def _is_index(part: Column, positions: list[int] | None) -> bool:
    values = part.values
    return bool(positions and len(positions) > 2 and getattr(values, "ndim", 0) == 1 and values.tolist() == positions)


def _width(values: Any) -> int:
    if hasattr(values, "shape"):
        return int(np.prod(tuple(values.shape[1:])))
    first = in_memory(values[0])
    return int(first.size) if hasattr(first, "ndim") else 1


def _is_padded(values: Any) -> bool:
    """Whether these may be sequences, with zeros at the end of the shorter ones."""
    is_rows = isinstance(values, np.ndarray) and values.ndim > 1
    return bool(is_rows and values[:, -1].any() and not values[:, -1].all())


def _is_measured(values: Any) -> bool:
    kind = str(getattr(values if hasattr(values, "dtype") else in_memory(values[0]), "dtype", ""))
    return "float" in kind or "uint8" in kind


def _unpadded(parts: list[Column]) -> list[Any]:
    """Turn padding into zeros, so that a record's hash doesn't depend on the longest in its batch."""
    mask = next((part.values for part in parts if part.name == "attention_mask"), None)
    shape = getattr(mask, "shape", ())
    return [values * mask if getattr(values, "shape", None) == shape else values for _, values in parts]
