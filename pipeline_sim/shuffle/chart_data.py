"""Small tables that the charts draw. However long the run, none has more than about a thousand rows."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pipeline_sim.shuffle.lab_data import Dataset
from pipeline_sim.shuffle.measures import Run

ColourBy = Literal["class", "file"]
Cells = NDArray[np.void]  # a row for each rectangle: x, x2, y and y2, and perhaps its group and its share

COLOURS = 10  # more classes, files or epochs than this share colours, in groups of neighbours
GRID = 32
COLUMNS = 30
ROWS = 20
DISTANCE_BINS = 41


def positions(run: Run) -> Cells:
    """Count records on a grid of output position (x) against file position (y), as shares of each column."""
    order, records = run.first_epoch, run.data.records
    columns, rows = min(GRID, len(order)), min(GRID, records)
    counts = _counts(_bins(len(order), columns), order.astype(np.int64) * rows // records, columns, rows)
    column, row = np.nonzero(counts)
    x, y = _edges(len(order), columns), _edges(records, rows)
    shares = counts / counts.sum(axis=1, keepdims=True)
    return _cells(x=x[column], x2=x[column + 1], y=y[row], y2=y[row + 1], share=shares[column, row])


def stream(run: Run, by: ColourBy) -> Cells:
    """Sample the output. Each column is a run of records in the order delivered, to be read from the top down."""
    order = run.first_epoch
    rows = min(ROWS, int(np.ceil(np.sqrt(len(order) * ROWS / COLUMNS))))
    columns = min(COLUMNS, -(-len(order) // rows))
    edges = _edges(len(order), columns) if len(order) > rows * columns else np.arange(columns + 1) * rows
    column, row = np.divmod(np.arange(min(len(order), rows * columns)), rows)
    groups = _groups(run.data, order[edges[column] + row], by)
    return _cells(x=edges[column], x2=edges[column + 1], y=row, y2=row + 1, group=groups)


def batches(run: Run, by: ColourBy) -> Cells:
    """Stack the shares of each class or file in evenly spaced batches."""
    chosen, edges = _some_batches(run)
    column = np.arange(len(chosen)).repeat(chosen.shape[1])
    return _stacked(_counts(column, _groups(run.data, chosen.ravel(), by), len(chosen), COLOURS), edges)


def variety(run: Run, by: ColourBy) -> Cells:
    """Stack the number of different classes or files in those batches, which shows even when they share colours."""
    chosen, edges = _some_batches(run)
    numbers, count = _numbers(run.data, chosen, by)
    counts = np.array([np.bincount(_group(np.unique(batch), count), minlength=COLOURS) for batch in numbers])
    column, group = np.nonzero(counts)
    top = counts.cumsum(axis=1)[column, group]
    return _cells(x=edges[column], x2=edges[column + 1], y=top - counts[column, group], y2=top, group=group)


def distances(run: Run) -> Cells:
    """Count records by how many places later than on disk they come out. Earlier is negative."""
    order, records = run.first_epoch, run.data.records
    places = np.arange(len(order)) * records // max(records, len(order))  # copies may make the output longer
    width = -(-(2 * records - 1) // DISTANCE_BINS) | 1  # odd, so that one bin is centred on "did not move"
    lowest = -(DISTANCE_BINS * width // 2)
    counts = np.bincount((places - order - lowest) // width)
    (used,) = np.nonzero(counts)
    left = lowest + used * width - 0.5
    return _cells(x=left, x2=left + width, y=0.0, y2=counts[used] / len(order))


def epochs(run: Run) -> Cells:
    """Stack the shares of each epoch along the whole output."""
    read_in, count = run.delivery.epochs, int(run.delivery.epochs.max()) + 1
    columns = min(count * max(1, 2 * COLUMNS // count), len(read_in))  # so that epochs end on a column's edge
    groups = read_in.astype(np.int32) * min(count, COLOURS) // count
    return _stacked(_counts(_bins(len(read_in), columns), groups, columns, COLOURS), _edges(len(read_in), columns))


def group_names(count: int, first: int = 0, names: Sequence[str] = ()) -> list[str]:
    """Name the colour groups of `count` things that are numbered from `first`, or that have `names`."""
    own = names or range(first, first + count)
    edges = _edges(count, min(count, COLOURS)).tolist()
    return [str(own[low]) if high == low + 1 else f"{own[low]}–{own[high - 1]}" for low, high in pairwise(edges)]


def _cells(**columns: ArrayLike) -> Cells:
    arrays = np.broadcast_arrays(*columns.values())
    kinds = [(name, array.dtype) for name, array in zip(columns, arrays, strict=True)]
    return np.asarray(np.rec.fromarrays(arrays, kinds))


def _some_batches(run: Run) -> tuple[NDArray[np.integer], NDArray[np.int64]]:
    """Return evenly spaced batches, and the edges of the stretches that they stand for."""
    starts, size = run.fullest_batches
    edges = _edges(len(starts), min(COLUMNS, len(starts)))
    return run.first_epoch[starts[edges[:-1], None] + np.arange(size)], edges


def _numbers(data: Dataset, records: NDArray[np.integer], by: ColourBy) -> tuple[NDArray[np.integer], int]:
    """Return each record's class or file, and how many of those there are."""
    return (data.labels[records], data.classes) if by == "class" else (data.file_of(records), len(data.files))


def _groups(data: Dataset, records: NDArray[np.integer], by: ColourBy) -> NDArray[np.int64]:
    return _group(*_numbers(data, records, by))


def _group(numbers: NDArray[np.integer], count: int) -> NDArray[np.int64]:
    return numbers.astype(np.int64) * min(count, COLOURS) // count


def _edges(length: int, bins: int) -> NDArray[np.int64]:
    """Return where each bin starts, and the last ends, when position p goes in bin p * bins // length."""
    return -(-np.arange(bins + 1) * length // bins)


def _bins(length: int, bins: int) -> NDArray[np.int32]:
    return np.arange(bins, dtype=np.int32).repeat(np.diff(_edges(length, bins)))


def _counts(column: NDArray[np.integer], row: NDArray[np.integer], columns: int, rows: int) -> NDArray[np.int64]:
    return np.bincount(column * rows + row, minlength=columns * rows).reshape(columns, rows)


def _stacked(counts: NDArray[np.int64], edges: NDArray[np.int64]) -> Cells:
    shares = counts / counts.sum(axis=1, keepdims=True)
    column, group = np.nonzero(counts)
    share, top = shares[column, group], shares.cumsum(axis=1)[column, group]
    return _cells(x=edges[column], x2=edges[column + 1], y=top - share, y2=top, group=group, share=share)
