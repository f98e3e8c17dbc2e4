"""CIFAR's "python version": a pickled dictionary with a NumPy array of pixels and a list of labels."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.file_format import PIXEL_BYTES
from pipeline_sim.core.words import Text
from pipeline_sim.formats.cifar import CIFAR10, CIFAR100, RecordBytes, cifar_file
from pipeline_sim.formats.inert_pickle import Unbuilt, as_name, read_pickle

_INTEGER_TYPES = {kind + size for kind in "iu" for size in "1248"}


def open_cifar_pickle(name: str, content: memoryview) -> DataFile:
    batch = read_pickle(content)
    try:
        hundred = "fine_labels" in batch
        pixels = _array(batch["data"])
        columns = [_labels(batch[key]) for key in (("coarse_labels", "fine_labels") if hundred else ("labels",))]
        labels = np.stack(columns, axis=1)
        if pixels.dtype != np.uint8 or pixels.shape != (len(labels), PIXEL_BYTES):
            raise ValueError(pixels.shape)
    except (LookupError, ValueError, TypeError, OverflowError):
        raise InputError(
            Text(
                "This pickle isn't a CIFAR batch, which has 'data' (uint8, 3,072 values a row) and a label from 0 to "
                "255 for each row. Nothing in it was run."
            )
        ) from None
    cifar = CIFAR100 if hundred else CIFAR10
    note = Text(
        "TensorFlow's readers can't read a pickle: cut into fixed lengths, it gives junk labels and no error. "
        "The records are shown as the binary version holds them."
    )
    detected = Text("{dataset}, python version", dataset=cifar.name)
    return replace(cifar_file(name, detected, cifar, labels, pixels, (note,)), converted=True)


def _labels(value: Any) -> RecordBytes:
    numbers = value if isinstance(value, list) else _array(value).ravel().tolist()
    return np.frombuffer(bytes(map(_number, numbers)), np.uint8)


def _number(value: Any) -> Any:
    match value:
        case Unbuilt(arguments=[dtype, content]):  # a NumPy scalar, as `list(array)` leaves them
            return np.frombuffer(_bytes(content), _integer_type(dtype)).item()
    return value


def _array(value: Any) -> NDArray[Any]:
    """Make a view of the bytes that NumPy would have been given."""
    match value:
        case Unbuilt(state=[_, list(shape), dtype, fortran, content]):
            by_column = fortran is True
        case Unbuilt(arguments=[content, dtype, list(shape), order]):  # protocol 5
            by_column = as_name(order) == "F"
        case _:
            raise TypeError(type(value))
    return np.frombuffer(_bytes(content), _integer_type(dtype)).reshape(shape, order="F" if by_column else "C")


def _integer_type(value: Any) -> str:
    match value:
        case Unbuilt(arguments=[code, *_], state=[_, byte_order, *_]) if as_name(code) in _INTEGER_TYPES:
            return (">" if as_name(byte_order) == ">" else "<") + as_name(code)
    raise TypeError(type(value))


def _bytes(value: Any) -> bytes | memoryview:
    match value:
        case memoryview():
            return value
        case Unbuilt(arguments=[memoryview() as text, _]):  # Python 3 writes bytes in protocol 2 as Latin-1 text
            return str(text, "utf-8").encode("latin-1")
    raise TypeError(type(value))
