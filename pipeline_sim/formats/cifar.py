"""CIFAR's binary version: one or two label bytes, then a red, a green and a blue plane of 32 x 32."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.formats.class_names import CIFAR10_NAMES, CIFAR100_NAMES
from pipeline_sim.formats.datafile import DataFile, Example, LazyExamples
from pipeline_sim.formats.fixed_length import read_fixed
from pipeline_sim.words import Text

PLANES = (3, 32, 32)
PIXEL_BYTES = 3 * 32 * 32
Rows = NDArray[np.uint8]  # one row for each record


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

    def split(self, content: memoryview) -> tuple[Rows, Rows]:
        """Return views of the label bytes and of the pixel bytes of every whole record."""
        size = len(content) - len(content) % self.record_bytes
        rows = np.frombuffer(content[:size], np.uint8).reshape(-1, self.record_bytes)
        return rows[:, : self.label_bytes], rows[:, self.label_bytes :]

    def out_of_range(self, labels: Rows) -> NDArray[np.intp]:
        """Return the indices of the records with a label that can't be."""
        return np.flatnonzero((labels >= self.label_counts).any(axis=1))


CIFAR10 = Cifar("CIFAR-10", (10,), CIFAR10_NAMES)
CIFAR100 = Cifar("CIFAR-100", (20, 100), CIFAR100_NAMES)


def likeliest_cifar(content: memoryview) -> tuple[Cifar, bool]:
    """Return the set that fits best, and whether its labels bear it out. The files have no header that would say."""

    def evidence(cifar: Cifar) -> tuple[bool, bool, float]:
        labels, _ = cifar.split(content)
        in_range = 1 - len(cifar.out_of_range(labels)) / len(labels) if len(labels) else 0
        whole = len(content) % cifar.record_bytes == 0
        # The first label is in place under either record size, so a record or two prove little.
        return in_range >= 0.75 and (whole or len(labels) > 2), whole, in_range

    best = max(CIFAR10, CIFAR100, key=evidence)
    return best, evidence(best)[0]


def open_cifar(name: str, content: memoryview, cifar: Cifar) -> DataFile:
    detected = Text("{dataset}, binary version", dataset=cifar.name)
    return cifar_file(name, detected, cifar, *cifar.split(content), read_fixed(content, cifar.record_bytes).notes)


def cifar_file(
    name: str, detected: Text, cifar: Cifar, labels: Rows, pixels: Rows, notes: tuple[Text, ...]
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
    return DataFile(
        name, "fixed", detected, examples, labels[:, -1].astype(np.int64), notes + _label_notes(cifar, labels)
    )


def record_size_notes(content: memoryview, record_bytes: int) -> tuple[Text, ...]:
    """Say what goes wrong, if anything, when records of about CIFAR's size are cut from a file."""
    cifar, labels_fit = likeliest_cifar(content)
    if record_bytes == cifar.record_bytes:
        return _label_notes(cifar, cifar.split(content)[0])
    if labels_fit and abs(record_bytes - cifar.record_bytes) <= 2:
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


def _label_notes(cifar: Cifar, labels: Rows) -> tuple[Text, ...]:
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
