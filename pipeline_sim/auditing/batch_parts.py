"""Taking any library's batch apart, by what it can do and not by its type."""

import hashlib
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any

import numpy as np

from pipeline_sim.auditing.log_table import CONTENT
from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import t

Picker = Callable[[Any], Any] | Hashable  # a function of the batch, or a key or index into it
_LABEL_KEYS = ("label", "labels", "cls", "target")
_MOST_COLUMNS = 4  # a longer list of arrays of one shape is a list of records


def _plain(value: Any) -> Any:
    """Return a tensor or a picture as a NumPy array, and anything else as it is."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        return (value.float() if "bfloat" in str(value.dtype) else value).numpy()
    if hasattr(value, "to_list"):  # a ragged tensor
        return value.to_list()
    return np.asarray(value) if hasattr(value, "__array__") or hasattr(value, "__array_interface__") else value


def _is_many(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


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
    values = _plain(values)
    if isinstance(values, np.ndarray) and values.ndim == 2 and name == "labels" and values.shape[1] > 1:
        values = values.argmax(axis=1)  # one-hot
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu" and values.size == len(np.atleast_1d(values)):
        return values.ravel().tolist()
    return [_single(value, name) for value in (values if _is_many(values) else [values])]


def _single(value: Any, name: str) -> Any:
    value = _plain(value)
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if _is_many(value) or isinstance(value, Mapping):
        raise InputError(t("{name} must give one number or text for each record.", name=name))
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else value


def target_key(batch: Any) -> Picker | None:
    """Return where a batch keeps its targets, if it is in a usual place."""
    sample = batch[0] if isinstance(batch, list) and batch and isinstance(batch[0], Mapping) else batch
    if isinstance(sample, Mapping):
        return next((key for key in _LABEL_KEYS if key in sample), None)
    return 1 if isinstance(batch, list | tuple) and len(batch) == 2 and _is_many(_plain(batch[0])) else None


def label_picker(batch: Any) -> Picker | None:
    """Return the same, if the targets are classes."""
    key = target_key(batch)
    try:
        values = [] if key is None else picked(batch, key, "label")
    except InputError:
        return None
    return key if values and all(isinstance(value, int | str) for value in values) else None


def content_ids(batch: Any) -> list[str]:
    return [
        CONTENT + hashlib.blake2b(b"".join(_bytes(record)), digest_size=8).hexdigest() for record in _records(batch)
    ]


def _records(batch: Any) -> list[Any]:
    batch = _plain(batch)
    if isinstance(batch, np.ndarray):
        return list(np.atleast_1d(batch))
    if not isinstance(batch, Mapping | list | tuple):
        return [batch]
    if not isinstance(batch, Mapping) and _is_rows([_plain(part) for part in batch], isinstance(batch, list)):
        return list(batch)
    columns = list(_columns(batch.values() if isinstance(batch, Mapping) else batch))
    if not all(map(_is_many, columns)):
        return [batch]  # the loader doesn't batch
    if len(set(map(len, columns))) > 1:
        raise InputError(t("The parts of a batch differ in length, so its records can't be told apart. Give ids."))
    return list(zip(*columns, strict=True))


def _is_rows(parts: list[Any], is_list: bool) -> bool:
    """DataLoader gives a list of columns, and other loaders a list of records."""
    if not is_list:
        return False
    if not any(map(_is_many, parts)) or all(isinstance(part, tuple) for part in parts):
        return True
    return len(parts) > _MOST_COLUMNS and len({(type(part), getattr(part, "shape", ())[1:]) for part in parts}) == 1


def _columns(parts: Any) -> Iterator[Any]:
    for part in parts:
        yield from _columns(part.values()) if isinstance(part, Mapping) else [_plain(part)]


def _bytes(value: Any) -> Iterator[bytes]:
    value = _plain(value)
    if isinstance(value, np.ndarray) and value.size == 1 and value.dtype.kind in "biuf":
        value = value.item()
    if isinstance(value, int | float):  # by value, since two loaders may hold the same label in different types
        yield repr(int(value) if value % 1 == 0 else value).encode()
    elif isinstance(value, np.ndarray) and value.dtype.kind not in "OSU":
        yield value.tobytes()
    elif isinstance(value, Mapping) or _is_many(value):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from (*_bytes(part), b"\0")
    else:
        value = value.item() if isinstance(value, np.ndarray) else value
        yield value if isinstance(value, bytes) else repr(value).encode()
