"""Any file of pictures, seen as CIFAR's binary records."""

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.datafile import DataFile, Example
from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.file_format import PIXEL_BYTES
from pipeline_sim.core.words import t
from pipeline_sim.formats.cifar import CIFAR10, CIFAR100
from pipeline_sim.formats.png import Picture

_MODES = {1: "L", 3: "RGB", 4: "RGBA"}
_RECORDS_SEARCHED = 200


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
        if example.damage:
            raise InputError(t("Record {index} of {name}: {what}", what=example.damage, **words))
        raise InputError(t("Record {index} of {name} holds no picture, and this page needs one.", **words))
    return example, example.picture


def nearest_pictured(file: DataFile, index: int) -> int | None:
    """Return the first record from `index` on that has a picture. After the last comes the first."""
    count = len(file.examples) if file.shape else 0
    start = index if index < count else 0
    following = ((start + step) % count for step in range(min(count, _RECORDS_SEARCHED)))
    return next((at for at in following if file.examples[at].picture is not None), None)


def fitted(picture: Picture, height: int, width: int, channels: int) -> Picture:
    """Crop a picture to the proportions asked for, about its centre, and then scale it."""
    if picture.shape == (height, width, channels):
        return picture
    from PIL import ImageOps  # the samples need none, and Python in the browser has none

    from pipeline_sim.formats.pictures import as_image, opaque

    image = as_image(picture if channels == 4 else opaque(picture)).convert(_MODES[channels])
    return np.asarray(ImageOps.fit(image, (width, height))).reshape(height, width, channels)


class CifarRecords:
    """A CIFAR file as it is, or other pictures as CIFAR-10 would store them. After the last comes the first."""

    def __init__(self, file: DataFile, chosen: int) -> None:
        example, _ = pictured(file, chosen)
        self.file = file
        self.chosen = chosen
        as_cifar = (file.reader, file.shape, file.stored) == ("fixed", (32, 32, 3), "CHW")
        self.converted = not as_cifar or len(example.raw) not in (CIFAR10.record_bytes, CIFAR100.record_bytes)
        self.cifar = CIFAR10 if self.converted or len(example.raw) == CIFAR10.record_bytes else CIFAR100
        self._made: dict[int, tuple[bytes, Example]] = {}

    def __len__(self) -> int:
        return len(self.file.examples)

    def record(self, index: int) -> bytes:
        return self._record_and_example(index % len(self))[0]

    def label(self, index: int) -> str:
        """Return a record's label, with its class if that is known."""
        record, example = self._record_and_example(index % len(self))
        own = self.own_label(index)
        if example.class_name and not self.file.labels_are_names:
            own = f"{own} {example.class_name}"
        byte = record[self.cifar.label_bytes - 1]
        if byte == example.label and not self.file.labels_are_names:
            return own
        return t("{label} (stored here as {byte})", label=own, byte=byte)

    def own_label(self, index: int) -> str:
        """Return only the user's number, or their name if they gave no numbers."""
        _, example = self._record_and_example(index % len(self))
        named = example.label is None or self.file.labels_are_names
        return self.file.label_name(example.label) if named else str(example.label)

    def start(self, index: int) -> int:
        """Return a record's offset in the file."""
        return index % len(self) * self.cifar.record_bytes

    def between(self, start: int, stop: int) -> NDArray[np.uint8]:
        """Return a run of the file's bytes, touching only the records that it crosses."""
        size = self.cifar.record_bytes
        joined = b"".join(self.record(index) for index in range(start // size, (stop - 1) // size + 1))
        return np.frombuffer(joined, np.uint8, stop - start, start % size)

    def _record_and_example(self, index: int) -> tuple[bytes, Example]:
        if index not in self._made:
            example = self.file.examples[index]
            self._made[index] = _as_cifar10(example) if self.converted else example.raw, example
        return self._made[index]


def _as_cifar10(example: Example) -> bytes:
    label = (example.label or 0) % 256
    if example.picture is None:
        return bytes([label]) + bytes(PIXEL_BYTES)
    return bytes([label]) + fitted(example.picture, 32, 32, 3).transpose(2, 0, 1).tobytes()
