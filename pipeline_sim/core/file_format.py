"""How TensorFlow code reads a kind of file, and how it would rewrite the files in a random order."""

from typing import NamedTuple

from pipeline_sim.core.datafile import ReaderKind

PIXEL_BYTES = 3 * 32 * 32  # of a CIFAR picture
# A TFRecord's frame: an 8-byte length and its checksum before the data, and the data's checksum after it.
CHECKSUM_BYTES = 4
HEADER_BYTES = 8 + CHECKSUM_BYTES
FRAME_BYTES = HEADER_BYTES + CHECKSUM_BYTES

_CLASSES = {"text": "TextLine", "fixed": "FixedLengthRecord", "tfrecord": "TFRecord"}


class FileFormat(NamedTuple):
    kind: ReaderKind = "tfrecord"
    record_bytes: int = 0  # of fixed-length records

    @property
    def arguments(self) -> list[int]:
        return [self.record_bytes] if self.kind == "fixed" else []

    @property
    def for_tf_data(self) -> str:
        return f"{_CLASSES[self.kind]}Dataset"

    @property
    def for_queues(self) -> str:
        return f"tf.{_CLASSES[self.kind]}Reader({self.record_bytes if self.kind == 'fixed' else ''})"

    def shuffle_once(self) -> str:
        opened = "tf.io.TFRecordWriter(new_path)" if self.kind == "tfrecord" else 'open(new_path, "wb")'
        written = 'record + b"\\n"' if self.kind == "text" else "record"
        return f"""\
import random

import tensorflow as tf

# This holds every record in memory, so run it once on a large machine.
dataset = tf.data.{self.for_tf_data}({", ".join(["paths", *map(str, self.arguments)])})
records = list(dataset.as_numpy_iterator())
random.shuffle(records)
for number, path in enumerate(paths):
    new_path = f"{{path}}.shuffled"
    with {opened} as file:
        for record in records[number::len(paths)]:
            file.write({written})
"""


TFRECORDS = FileFormat()
