"""The ids and labels that a user points audit(loader) to."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np

from pipeline_sim.auditing.recorder.columns import in_memory, length
from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import t

Picker = Callable[[Any], Any] | Hashable  # a function of the batch, or a key or index into it


def picked(batch: Any, picker: Picker, name: str) -> list[Any]:
    """Return one value for each record."""
    if callable(picker):
        values = picker(batch)
    else:
        is_rows = isinstance(picker, str) and isinstance(batch, list) and all(isinstance(row, Mapping) for row in batch)
        try:
            values = [row[picker] for row in batch] if is_rows else batch[picker]
        except (LookupError, TypeError):
            has = list(batch) if isinstance(batch, Mapping) else type(batch).__name__
            words = {"name": name, "key": quoted(picker), "has": quoted(has, 80)}
            raise InputError(t("{name} is {key}, but a batch has no such part. It is {has}.", **words)) from None
    values = in_memory(values)
    if isinstance(values, np.ndarray) and values.ndim == 2 and name == "labels" and values.shape[1] > 1:
        values = values.argmax(axis=1)  # one-hot
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu" and values.size == len(np.atleast_1d(values)):
        return list(values.ravel().tolist())
    return [_single(value, name) for value in ([values] if length(values) is None else values)]


def _single(value: Any, name: str) -> Any:
    value = in_memory(value)
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if length(value) is not None or isinstance(value, Mapping):
        raise InputError(t("{name} must give one number or text for each record.", name=name))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return int(value) if isinstance(value, int | float) and value % 1 == 0 else str(value)
