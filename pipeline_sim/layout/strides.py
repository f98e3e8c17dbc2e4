"""Which operations move a tensor's bytes, and which only change its strides."""

from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import as_strided

from pipeline_sim.layout.dialects import NUMPY, TORCH, Dialect
from pipeline_sim.layout.index_map import NCHW_TO_NHWC, NHWC_TO_NCHW, Axes, IndexMap, strides

Operation = Literal["reshape", "view", "permute", "contiguous", "flip", "channels_last"]


def applied(operation: Operation, x: IndexMap, axes: Axes, library: Dialect) -> IndexMap | None:
    """Return the result, which shares memory with `x` just when the library's does. None is a view that can't be."""
    if operation == "permute":
        return x.transpose(axes) if library.has_strides else np.ascontiguousarray(x.transpose(axes))
    if operation == "contiguous":
        return np.ascontiguousarray(x)
    if operation == "channels_last":
        return np.ascontiguousarray(x.transpose(NCHW_TO_NHWC)).transpose(NHWC_TO_NCHW)
    if operation == "flip":
        return _flipped(x, axes, library)
    steps = view_strides(x.shape, strides(x), axes)
    if steps is None:
        return None if operation == "view" else x.copy().reshape(axes)
    # The libraries agree on when a view is possible, but not on the unused stride of an axis of size 1.
    return as_strided(x, axes, [step * x.itemsize for step in steps]) if library is TORCH else x.reshape(axes)


def _flipped(x: IndexMap, axes: Axes, library: Dialect) -> IndexMap:
    """NumPy walks an axis backwards, with a negative stride. The others have none, so they copy."""
    if library is NUMPY:
        return np.flip(x, axes)
    copy = as_strided(np.empty(x.size, x.dtype), x.shape, x.strides)
    copy[...] = np.flip(x, axes)
    return copy


def view_strides(shape: Axes, old: Axes, wanted: Axes) -> Axes | None:
    """PyTorch's rule: axes that follow on in memory form a run, and a new axis must lie within one run."""
    sizes, new = list(wanted), list[int]()
    for length, stride in _runs(shape, old):
        covered = 1
        while sizes and (covered < length or sizes[-1] == 1):
            new.insert(0, covered * stride)
            covered *= sizes.pop()
        if covered != length:
            return None
    return tuple(new)


def _runs(shape: Axes, steps: Axes) -> list[tuple[int, int]]:
    """Return the length and stride of each evenly spaced run of values, from the last axis to the first."""
    runs = [(1, steps[-1])]
    for size, step in zip(reversed(shape), reversed(steps), strict=True):
        length, stride = runs[-1]
        if size == 1 or step == length * stride:
            runs[-1] = length * size, stride
        else:
            runs.append((size, step))
    return runs
