"""What one of TensorFlow's readers yields from one file."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.words import Text

Numbers = range | NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Reading:
    """Records as places in the file's content, so that nothing is copied until it is looked at."""

    content: memoryview  # after inflating, if the file is compressed
    positions: Numbers  # what follows the colon in each key
    starts: Numbers
    ends: Numbers
    notes: tuple[Text, ...] = ()
    damaged: bool = False  # DataLossError follows the last record

    def __len__(self) -> int:
        return len(self.positions)

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        return ((int(position), self.record(index)) for index, position in enumerate(self.positions))

    def record(self, index: int) -> bytes:
        return bytes(self.content[int(self.starts[index]) : int(self.ends[index])])
