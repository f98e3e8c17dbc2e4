"""The files in `sample_data/`."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from pipeline_sim.formats.class_names import CIFAR10_NAMES, CIFAR100_NAMES
from pipeline_sim.formats.datafile import DataFile, Example
from pipeline_sim.paths import SAMPLE_DATA
from pipeline_sim.words import Text


@cache
def cifar10() -> DataFile:
    return _cifar("cifar10_sample.bin", Text("CIFAR-10, binary version"), 1, CIFAR10_NAMES)


@cache
def cifar100() -> DataFile:
    return _cifar("cifar100_sample.bin", Text("CIFAR-100, binary version"), 2, CIFAR100_NAMES)


@cache
def text_files() -> tuple[DataFile, DataFile]:
    return _text("test.txt"), _text("test2.txt")


def _cifar(name: str, detected: Text, label_bytes: int, names: Sequence[Text]) -> DataFile:
    rows = np.fromfile(SAMPLE_DATA / name, np.uint8).reshape(-1, label_bytes + 3072)
    labels = rows[:, label_bytes - 1].astype(np.int64)
    pictures = rows[:, label_bytes:].reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
    examples = [
        Example(index, rows[index].tobytes(), picture=pictures[index], label=label, class_name=names[label])
        for index, label in enumerate(labels.tolist())
    ]
    return DataFile(name, "fixed", detected, examples, labels)


def _text(name: str) -> DataFile:
    lines = (SAMPLE_DATA / name).read_bytes().splitlines()
    examples = [Example(number, line, line.decode()) for number, line in enumerate(lines, 1)]
    return DataFile(name, "text", Text("Text in {encoding}", encoding="UTF-8"), examples)
