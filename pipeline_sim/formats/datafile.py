"""A file of records, whatever its format, as the pages see it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, overload

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.words import Text

ReaderKind = Literal["text", "fixed", "tfrecord"]


@dataclass(frozen=True, eq=False)
class Example:
    """One record: what the reader yields, and what it means."""

    position: int  # what follows the colon in the reader's key: a line number, an index or a byte offset
    raw: bytes
    text: str = ""  # a line of text, decoded for display
    picture: NDArray[np.uint8] | None = None  # height x width x 1, 3 or 4 channels
    label: int | None = None
    class_name: Text | str = ""


@dataclass(frozen=True, eq=False)
class DataFile:
    """A named run of records. `examples` may be lazy, so that a large file costs nothing until it is looked at."""

    name: str
    reader: ReaderKind
    detected: Text  # the format, in words
    examples: Sequence[Example]
    labels: NDArray[np.int64] | None = None  # every record's label, if the format has labels
    notes: tuple[Text, ...] = ()  # surprises and damage, each with its cause
    damaged: bool = False  # the reader fails with DataLossError after the last of `examples`
    repaired: "DataFile | None" = None  # the records that the author meant, where the reader yields others
    shape_unknown: bool = False  # the file holds raw pixels, and doesn't say how to arrange them
    size: int = 0  # bytes of a TFRecord, after inflating


class LazyExamples(Sequence[Example]):
    """Examples that are made from the file's bytes when they are asked for."""

    def __init__(self, count: int, make: Callable[[int], Example]) -> None:
        self._indices = range(count)
        self._make = make

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> Example: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Example]: ...
    def __getitem__(self, index: int | slice) -> Example | Sequence[Example]:
        if isinstance(index, slice):
            chosen = self._indices[index]
            return LazyExamples(len(chosen), lambda at: self._make(chosen[at]))
        return self._make(self._indices[index])
