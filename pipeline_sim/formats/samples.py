"""The files in `sample_data/`. CIFAR's need only NumPy, so the other readers are imported when they are used."""

from functools import cache

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.paths import SAMPLE_DATA
from pipeline_sim.formats.cifar import CIFAR10, CIFAR100, open_cifar


@cache
def cifar10() -> DataFile:
    return open_cifar(*_sample("cifar10_sample.bin"), CIFAR10)


@cache
def cifar100() -> DataFile:
    return open_cifar(*_sample("cifar100_sample.bin"), CIFAR100)


@cache
def tfrecord() -> DataFile:
    from pipeline_sim.formats.tfrecord_file import open_tfrecord

    return open_tfrecord(*_sample("cifar10_sample.tfrecord"), class_names=CIFAR10.class_names)


@cache
def text_files() -> tuple[DataFile, DataFile]:
    from pipeline_sim.formats.text_lines import open_text

    return open_text(*_sample("test.txt")), open_text(*_sample("test2.txt"))


def _sample(name: str) -> tuple[str, memoryview]:
    return name, memoryview((SAMPLE_DATA / name).read_bytes())
