"""An index map is a tensor that holds, in place of each value, the offset of the byte that it came from.

Reshape and transpose never look at values, so doing them to the offsets shows exactly what they do to any data:
`data[index_map]` is the result.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.formats.cifar import PLANES

IndexMap = NDArray[np.intp]
Axes = tuple[int, ...]  # a shape, or an order of axes

PLANES_TO_PIXELS = (1, 2, 0)
NCHW_TO_NHWC, NHWC_TO_NCHW = (0, 2, 3, 1), (0, 3, 1, 2)


def arranged(shape: Sequence[int], perm: Sequence[int] = (), start: int = 0) -> IndexMap:
    """Reshape the bytes from `start` on, and then transpose them if there is a `perm`."""
    reshaped = np.arange(start, start + math.prod(shape)).reshape(shape)
    return reshaped.transpose(perm) if perm else reshaped


def cifar_picture(start: int = 0) -> IndexMap:
    """Return the map of the right picture, whose red plane begins at `start`."""
    return arranged(PLANES, PLANES_TO_PIXELS, start)


def strides(index_map: IndexMap) -> Axes:
    """Return how far one step along each axis moves, counted in values."""
    return tuple(stride // index_map.itemsize for stride in index_map.strides)
