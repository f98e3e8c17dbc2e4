"""Arrays of pictures or of labels: NumPy's .npy, MNIST's idx, and bare records of one size."""

import io
import math
import re
import struct
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
from numpy.lib import format as npy

from pipeline_sim.core.datafile import DataFile, Example, LazyExamples
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text
from pipeline_sim.formats.fixed_length import read_fixed
from pipeline_sim.formats.label_files import LABEL_FILE
from pipeline_sim.formats.labels import could_be_classes, labelled
from pipeline_sim.formats.limits import check_records
from pipeline_sim.formats.options import NO_COLUMN, Options
from pipeline_sim.formats.pictures import CHANNELS
from pipeline_sim.formats.raw_pixels import (
    CLEARLY_SMOOTHER,
    SAMPLED,
    SMALLEST_SIDE,
    Arrangement,
    PixelValues,
    Stated,
    arrange,
    square,
)
from pipeline_sim.formats.tfrecord import as_tfrecord

_IDX_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}
# Two zeros, a type, a rank, a count, and sides that are neither 0 nor huge.
_IDX = re.compile(rb"\0\0[\x08\x09\x0b-\x0e](?:\x01[\0-\x0f]|[\x02-\x04][\0-\x0f]...\0\0(?!\0\0))", re.DOTALL)
_ROWS_JUDGED = 1_000
_LONGEST_NPY_HEADER = 16_384
_LABEL_BYTES = {1: "u1", 2: "u1", 4: "<i4", 8: "<i8"}  # of two, the second is the class, as in CIFAR-100


def is_idx(content: memoryview) -> bool:
    return _IDX.match(content) is not None and len(content) >= 4 + 4 * content[3]


def open_idx(name: str, content: memoryview, options: Options) -> DataFile:
    shape = struct.unpack_from(f">{content[3]}I", content, 4)
    body = content[4 + 4 * len(shape) :]
    return _open_array(name, Text("MNIST's idx"), body, shape, np.dtype(_IDX_TYPES[content[2]]), options)


def open_npy(name: str, content: memoryview, options: Options) -> DataFile:
    head = io.BytesIO(content[:_LONGEST_NPY_HEADER])
    try:
        read_header = npy.read_array_header_1_0 if npy.read_magic(head) == (1, 0) else npy.read_array_header_2_0
        shape, by_column, dtype = read_header(head)
    except Exception:  # the header is Python's syntax, which fails in many ways
        raise InputError(Text("The NumPy header is damaged.")) from None
    if dtype.kind not in "biufSU":
        raise InputError(
            Text(
                "The array holds {dtype}, and only numbers and text are read, never pickles. "
                "Save plain arrays, as in np.savez(path, x=pictures, y=labels).",
                dtype=dtype.name,
            )
        )
    return _open_array(name, Text("NumPy array"), content[head.tell() :], shape or (1,), dtype, options, by_column)


def open_fixed(name: str, content: memoryview, options: Options) -> DataFile:
    """Cut a file of no known format into records, each a label, if there is room for one, and then pixels."""
    size = options.record_bytes
    assert size
    reading = read_fixed(content, size)
    rows = np.frombuffer(content, np.uint8, len(reading) * size).reshape(-1, size)
    fitting = (extra for extra in (1, 0, 2, 4, 8) if size > extra and square(size - extra))
    extra = size - math.prod(options.shape) if options.shape else next(fitting, 0)
    extra = extra if extra in _LABEL_BYTES else 0
    pixels = arrange(list(rows[:SAMPLED, extra:]), Stated(), options) if len(rows) else Arrangement()

    def example(index: int) -> Example:
        return Example(index, reading.record(index), picture=pixels.picture(rows[index, extra:]))

    detected = Text("Records of {size:,} bytes", size=size)
    examples = LazyExamples(len(rows), example)
    file = DataFile(name, "fixed", detected, examples, notes=reading.notes, options=frozenset({"record_bytes"}))
    file = pixels.describe(file)
    if not extra:
        return replace(file, awaits_labels=True)
    note = Text("The pixels are taken to start at byte {start}, after the label: a guess.", start=extra)
    labels = rows[:, :extra].copy().view(_LABEL_BYTES[extra])[:, -1]
    return labelled(file.noting(note), labels.tolist())


def _open_array(
    name: str,
    detected: Text,
    body: memoryview,
    shape: tuple[int, ...],
    dtype: np.dtype[np.generic],
    options: Options,
    by_column: bool = False,
) -> DataFile:
    doubts = []
    ambiguous = len(shape) == 3 and shape[2] in CHANNELS and min(shape[:2]) >= SMALLEST_SIDE
    if ambiguous:
        if options.shape:
            is_one = math.prod(options.shape) == math.prod(shape)
        else:
            is_one = dtype == np.uint8 or _rows_are_alike(body, shape, dtype)
            doubts = [_doubt(shape, is_one)]
        shape = (1, *shape) if is_one else shape
    promised, size = shape[0], math.prod(shape[1:]) * dtype.itemsize
    count = min(promised, len(body) // size) if size > 0 else 0
    check_records(count)
    if count < 1 or min(shape) < 1 or (by_column and count < promised):
        raise InputError(Text("It holds no whole record of an array of shape {shape}.", shape=list(shape)))
    array = np.frombuffer(body[: count * size], dtype).reshape((count, *shape[1:]), order="F" if by_column else "C")
    cells = _labels_in(array)
    pixels = Arrangement()
    if cells is None and dtype.kind in "biuf" and array[0].size >= SMALLEST_SIDE**2 and not (ambiguous and count > 1):
        # A flat row of floats is more often features than pixels, so its shape is not guessed unless it is a usual one.
        pixels = Arrangement(options=frozenset({"shape"}))
        if array.ndim > 2 or options.shape or dtype == np.uint8 or shape[1] in (28 * 28, 3 * 32 * 32):
            stated = Stated(shape[1:] if array.ndim > 2 else ())
            pixels = arrange([record.ravel() for record in array[:SAMPLED]], stated, options)

    def example(index: int, position: int) -> Example:
        values = array[index : index + 1].ravel()
        text = "" if pixels.shape else np.array2string(values, threshold=8, precision=3)
        return Example(position, values.tobytes(), text, pixels.picture(values))

    file = pixels.describe(as_tfrecord(name, detected, np.full(count, size), example))
    if ambiguous:
        file = replace(file.noting(*doubts), options=file.options | {"shape"})
    if len(body) != promised * size:
        words = {"promised": promised, "wanted": promised * size, "size": len(body), "count": count}
        note = Text(
            "Its header promises {promised:,} records in {wanted:,} bytes, but {size:,} follow. {count:,} are read.",
            **words,
        )
        file = replace(file, notes=(note, *file.notes))
    column = "label" if LABEL_FILE.search(PurePosixPath(name).name) else "target"  # whose values must repeat
    if cells is None or options.label == NO_COLUMN or not could_be_classes(column, cells):
        return replace(file, awaits_labels=cells is None)
    return labelled(replace(file, only_labels=True), cells)


def _rows_are_alike(body: memoryview, shape: tuple[int, ...], dtype: np.dtype[np.generic]) -> bool:
    """A picture's neighbouring rows are more alike than its distant ones. Separate records are not."""
    if dtype.kind not in "biuf" or len(body) < math.prod(shape) * dtype.itemsize:
        return False
    rows = np.frombuffer(body, dtype, math.prod(shape)).reshape(shape[0], -1)[:_ROWS_JUDGED, :_ROWS_JUDGED]
    with np.errstate(all="ignore"):
        near, far = (np.abs(np.roll(rows, by, axis=0).astype(float) - rows).mean() for by in (1, len(rows) // 2))
    return bool(near <= CLEARLY_SMOOTHER * far)


def _doubt(shape: tuple[int, ...], is_one: bool) -> Text:
    if is_one:
        return Text(
            "The array is taken for one picture: a guess. If it is {count:,} records, give the shape {shape}.",
            count=shape[0],
            shape=list(shape[1:]),
        )
    return Text(
        "The array is taken for {count:,} records: a guess. If it is one picture, give the shape {shape}.",
        count=shape[0],
        shape=list(shape),
    )


def _labels_in(array: PixelValues) -> list[object] | None:
    """Return the one value of each record, or the place of its 1 if the records are one-hot."""
    if array.dtype.kind == "U" and array.ravel().view(array.dtype.byteorder + "u4").max() > 0x10FFFF:
        raise InputError(Text("The array's text is damaged."))
    if array[0].size == 1:
        return list(array.ravel().tolist())
    if array.ndim == 2 and array.dtype.kind in "biuf" and np.count_nonzero(array[0]) == 1:
        hot = array.argmax(axis=1)
        if np.count_nonzero(array) == len(array) and (array[np.arange(len(array)), hot] == 1).all():
            return list(hot.tolist())
    return None
