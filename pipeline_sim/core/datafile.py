"""A file of records, whatever its format, as the pages see it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, overload

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.words import Text, t

ReaderKind = Literal["text", "fixed", "tfrecord"]
PixelOrder = Literal["CHW", "HWC"]  # planes first, or pixels first
OptionName = Literal["skip_header_lines", "shape", "stored", "record_bytes", "label", "encoding"]
Shape = tuple[int, int, int]  # height, width, channels
NO_LABEL = -(2**63)  # among a file's labels, for a record that has none


@dataclass(frozen=True, eq=False)
class Example:
    """One record: what the reader yields, and what it means."""

    position: int  # what follows the colon in the reader's key: a line number, an index or a byte offset
    raw: bytes
    text: str = ""  # a line of text, decoded for display
    picture: NDArray[np.uint8] | None = None  # height x width x 1, 3 or 4 channels; of a large photo, a preview
    label: int | None = None
    class_name: Text | str = ""
    enlarge: Callable[[], NDArray[np.uint8]] | None = None  # decodes the picture that `picture` is a preview of
    damage: Text | None = None  # why its picture can't be shown

    def whole_picture(self) -> NDArray[np.uint8] | None:
        return self.enlarge() if self.enlarge else self.picture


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
    size: int = 0  # bytes after inflating, if it may be compressed
    compression: str = ""  # "GZIP" or "ZLIB"
    converted: bool = False  # no reader of TensorFlow's gives these records from the file as it is
    shape: Shape | None = None  # of the first picture, as it is stored
    stored: PixelOrder | None = None  # of raw pixels
    options: frozenset[OptionName] = frozenset()  # those that make a difference to this file
    columns: tuple[str, ...] = ()  # where labels could be taken from
    class_names: Mapping[int, str] = field(default_factory=dict)  # the user's own, by label
    labels_are_names: bool = False  # so the numbers are ours, and mean nothing to the user
    only_labels: bool = False  # it holds nothing else, so they may belong to another file
    digest: int = 0  # of the upload that it came from, which tells it from another of its name and size
    awaits_labels: bool = False  # its format keeps them in another file

    def noting(self, *notes: Text) -> "DataFile":
        return replace(self, notes=(*self.notes, *notes))

    def label_name(self, label: int | None) -> str:
        """Return a label as the user knows it."""
        if label is None or label == NO_LABEL:
            return t("no label")
        name = self.class_names.get(label, "")
        return name if self.labels_are_names else f"{label} {name}".strip()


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
