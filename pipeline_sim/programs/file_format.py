"""How TensorFlow code reads a kind of file, and how it would rewrite the files in a random order."""

from typing import NamedTuple

from pipeline_sim.formats.datafile import ReaderKind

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
