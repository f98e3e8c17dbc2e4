"""Any file of pictures, seen as CIFAR's binary records."""

import numpy as np
from numpy.typing import NDArray
from PIL import ImageOps

from pipeline_sim.errors import InputError, quoted
from pipeline_sim.formats.cifar import CIFAR10, CIFAR100, PIXEL_BYTES
from pipeline_sim.formats.datafile import DataFile, Example
from pipeline_sim.formats.pictures import Picture, as_image
from pipeline_sim.words import t

_MODES = {1: "L", 3: "RGB", 4: "RGBA"}


def pictured(file: DataFile, index: int) -> tuple[Example, Picture]:
    """Return a record and its picture, or say why there is none."""
    count = len(file.examples)
    if not count:
        raise InputError(t("{name} holds no records.", name=quoted(file.name)))
    if index >= count:
        words = {"name": quoted(file.name), "index": index, "last": count - 1}
        raise InputError(t("{name} has no record {index}: its records count from 0 to {last}.", **words))
    example = file.examples[index]
    if example.picture is None:
        words = {"name": quoted(file.name), "index": index}
        raise InputError(t("Record {index} of {name} holds no picture, and this page needs one.", **words))
    return example, example.picture


def fitted(picture: Picture, height: int, width: int, channels: int) -> Picture:
    """Crop a picture to the proportions asked for, about its centre, and then scale it."""
    if picture.shape == (height, width, channels):
        return picture
    image = as_image(picture).convert(_MODES[channels])
    return np.asarray(ImageOps.fit(image, (width, height))).reshape(height, width, channels)


class CifarRecords:
    """A CIFAR file as it is, or other pictures as CIFAR-10 would store them. After the last comes the first."""

    def __init__(self, file: DataFile, chosen: int) -> None:
        example, _ = pictured(file, chosen)
        self.file = file
        self.chosen = chosen
        self.converted = file.reader != "fixed" or len(example.raw) not in (CIFAR10.record_bytes, CIFAR100.record_bytes)
        self.cifar = CIFAR10 if self.converted or len(example.raw) == CIFAR10.record_bytes else CIFAR100
        self._made: dict[int, tuple[bytes, str]] = {}

    def __len__(self) -> int:
        return len(self.file.examples)

    def record(self, index: int) -> bytes:
        return self._record_and_class(index % len(self))[0]

    def label(self, index: int) -> str:
        """Return a record's label, with its class if that is known."""
        record, class_name = self._record_and_class(index % len(self))
        return f"{record[self.cifar.label_bytes - 1]} {class_name}".strip()

    def between(self, start: int, stop: int) -> NDArray[np.uint8]:
        """Return a run of the file's bytes, touching only the records that it crosses."""
        size = self.cifar.record_bytes
        joined = b"".join(self.record(index) for index in range(start // size, (stop - 1) // size + 1))
        return np.frombuffer(joined, np.uint8, stop - start, start % size)

    def _record_and_class(self, index: int) -> tuple[bytes, str]:
        if index not in self._made:
            example = self.file.examples[index]
            self._made[index] = _as_cifar10(example) if self.converted else example.raw, str(example.class_name)
        return self._made[index]


def _as_cifar10(example: Example) -> bytes:
    label = example.label if example.label is not None and 0 <= example.label <= 255 else 0
    if example.picture is None:
        return bytes([label]) + bytes(PIXEL_BYTES)
    return bytes([label]) + fitted(example.picture, 32, 32, 3).transpose(2, 0, 1).tobytes()
