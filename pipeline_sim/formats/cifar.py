"""CIFAR's binary version: one or two label bytes, then a red, a green and a blue plane of 32 x 32."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.datafile import DataFile, Example, LazyExamples
from pipeline_sim.core.file_format import PIXEL_BYTES
from pipeline_sim.core.words import Text
from pipeline_sim.formats.class_names import CIFAR10_NAMES, CIFAR100_NAMES
from pipeline_sim.formats.fixed_length import read_fixed

PLANES = (3, 32, 32)
RecordBytes = NDArray[np.uint8]  # one row for each record


@dataclass(frozen=True)
class Cifar:
    name: str
    label_counts: tuple[int, ...]  # how many values each label byte can have; the last byte is the class
    class_names: tuple[Text, ...]

    @property
    def label_bytes(self) -> int:
        return len(self.label_counts)

    @property
    def record_bytes(self) -> int:
        return self.label_bytes + PIXEL_BYTES

    def split(self, content: memoryview) -> tuple[RecordBytes, RecordBytes]:
        """Return views of the label bytes and of the pixel bytes of every whole record."""
        size = len(content) - len(content) % self.record_bytes
        rows = np.frombuffer(content[:size], np.uint8).reshape(-1, self.record_bytes)
        return rows[:, : self.label_bytes], rows[:, self.label_bytes :]

    def out_of_range(self, labels: RecordBytes) -> NDArray[np.intp]:
        """Return the indices of the records with a label that can't be."""
        return np.flatnonzero((labels >= self.label_counts).any(axis=1))


CIFAR10 = Cifar("CIFAR-10", (10,), CIFAR10_NAMES)
CIFAR100 = Cifar("CIFAR-100", (20, 100), CIFAR100_NAMES)


def recognised_cifar(content: memoryview) -> Cifar | None:
    """The files have no header, so the evidence is their size, and labels that are in range where pixels aren't."""
    return next((cifar for cifar in (CIFAR10, CIFAR100) if _bears_out(cifar, content)), None)


def _bears_out(cifar: Cifar, content: memoryview) -> bool:
    labels, pixels = cifar.split(content)
    if not len(labels):
        return False

    def share_in_range(columns: RecordBytes) -> float:
        return 1 - len(cifar.out_of_range(columns)) / len(columns)

    fitting = share_in_range(labels)
    # In a dark file any byte passes for a label, so the bytes on either side are put to the same test.
    by_chance = max(share_in_range(pixels[:, : cifar.label_bytes]), share_in_range(pixels[:, -cifar.label_bytes :]))
    if len(content) % cifar.record_bytes == 0:
        return fitting == 1 or (fitting >= 0.75 and by_chance < 0.5)
    return len(labels) > 2 and fitting >= 0.95 and by_chance < 0.4


def open_cifar(name: str, content: memoryview, cifar: Cifar) -> DataFile:
    detected = Text("{dataset}, binary version", dataset=cifar.name)
    return cifar_file(name, detected, cifar, *cifar.split(content), read_fixed(content, cifar.record_bytes).notes)


def cifar_file(
    name: str, detected: Text, cifar: Cifar, labels: RecordBytes, pixels: RecordBytes, notes: tuple[Text, ...]
) -> DataFile:
    def example(index: int) -> Example:
        label = int(labels[index, -1])
        return Example(
            position=index,
            raw=labels[index].tobytes() + pixels[index].tobytes(),
            picture=pixels[index].reshape(PLANES).transpose(1, 2, 0),
            label=label,
            class_name=cifar.class_names[label] if label < len(cifar.class_names) else "",
        )

    examples = LazyExamples(len(labels), example)
    notes += _label_notes(cifar, labels)
    classes = labels[:, -1].astype(np.int64)
    return DataFile(name, "fixed", detected, examples, classes, notes, shape=(32, 32, 3), stored="CHW")


def record_size_notes(content: memoryview, record_bytes: int) -> tuple[Text, ...]:
    """Say what goes wrong, if anything, when records of about CIFAR's size are cut from a file."""
    cifar = recognised_cifar(content)
    cifar = cifar or next((each for each in (CIFAR10, CIFAR100) if each.record_bytes == record_bytes), None)
    if cifar is None:
        return ()
    if record_bytes == cifar.record_bytes:
        return _label_notes(cifar, cifar.split(content)[0])
    if abs(record_bytes - cifar.record_bytes) <= 2:
        return (
            Text(
                "This looks like {dataset}, whose records have {right:,} bytes. With {given:,}, each record starts "
                "further from its place, and pixels are taken for labels.",
                dataset=cifar.name,
                right=cifar.record_bytes,
                given=record_bytes,
            ),
        )
    return ()


def _label_notes(cifar: Cifar, labels: RecordBytes) -> tuple[Text, ...]:
    wrong = cifar.out_of_range(labels)
    if not len(wrong):
        return ()
    first = int(wrong[0])
    return (
        Text(
            "Labels out of range for {dataset}: {count:,}, the first being {label} in record {index:,}, at byte "
            "{offset:,}. The reader checks nothing; only the loss function may object. Is record_bytes right?",
            dataset=cifar.name,
            count=len(wrong),
            label=int(labels[first][labels[first] >= cifar.label_counts][0]),
            index=first,
            offset=first * cifar.record_bytes,
        ),
    )
