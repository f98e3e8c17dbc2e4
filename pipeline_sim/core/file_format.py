"""How TensorFlow code reads a kind of file, and how it would rewrite the files in a random order."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from pipeline_sim.core.datafile import DataFile, ReaderKind
from pipeline_sim.core.words import t

PIXEL_BYTES = 3 * 32 * 32  # of a CIFAR picture
# A TFRecord's frame: an 8-byte length and its checksum before the data, and the data's checksum after it.
CHECKSUM_BYTES = 4
HEADER_BYTES = 8 + CHECKSUM_BYTES
FRAME_BYTES = HEADER_BYTES + CHECKSUM_BYTES

_CLASSES = {"text": "TextLine", "fixed": "FixedLengthRecord", "tfrecord": "TFRecord"}


class FileFormat(NamedTuple):
    kind: ReaderKind = "tfrecord"
    record_bytes: int = 0  # of fixed-length records
    header_lines: int = 0  # at the top of each text file
    compression: str = ""  # "GZIP" or "ZLIB"
    converted: bool = False  # no reader of TensorFlow's gives these records from the files as they are

    @classmethod
    def of(cls, files: Sequence[DataFile]) -> Self:
        """One reader reads all the files, so those that differ from each other must be converted first."""
        found = [cls._of_one(file) for file in files if len(file.examples)] or [cls()]
        converted = len(set(found)) > 1 or found[0].converted
        return found[0]._replace(compression="", converted=True) if converted else found[0]

    @classmethod
    def _of_one(cls, file: DataFile) -> Self:
        first = file.examples[0]
        record_bytes, header_lines = (
            len(first.raw) * (file.reader == "fixed"),
            (first.position - 1) * (file.reader == "text"),
        )
        return cls(file.reader, record_bytes, header_lines, file.compression, file.converted)

    @property
    def for_tf_data(self) -> str:
        return f"{_CLASSES[self.kind]}Dataset"

    @property
    def arguments(self) -> list[object]:
        """Those of tf.data's class, after the files' names."""
        size: list[object] = [self.record_bytes] * (self.kind == "fixed")
        return size + [f'compression_type="{self.compression}"'] * bool(self.compression)

    @property
    def one_file(self) -> str:
        """The dataset of the records in the file `path`."""
        opened = f"tf.data.{self.for_tf_data}({', '.join(map(str, ['path', *self.arguments]))})"
        return f"{opened}.skip({self.header_lines})" if self.header_lines else opened

    @property
    def for_queues(self) -> str:
        arguments = {
            "text": [f"skip_header_lines={self.header_lines}"] * bool(self.header_lines),
            "fixed": [str(self.record_bytes)] + [f'encoding="{self.compression}"'] * bool(self.compression),
            "tfrecord": [f'options=tf.io.TFRecordOptions("{self.compression}")'] * bool(self.compression),
        }
        return f"tf.{_CLASSES[self.kind]}Reader({', '.join(arguments[self.kind])})"

    def opened_to_write(self, path: str) -> str:
        """Return the expression that opens a new file of this kind."""
        if self.kind == "tfrecord":
            return (
                f'tf.io.TFRecordWriter({path}, "{self.compression}")'
                if self.compression
                else f"tf.io.TFRecordWriter({path})"
            )
        return f'gzip.open({path}, "wb")' if self.compression else f'open({path}, "wb")'

    def warning(self, for_queues: bool = False) -> str:
        """Return a comment for the top of a program, if the files need work before it can read them."""
        if for_queues and self.kind == "text" and self.compression:
            return "# " + t("Unpack your files first: TextLineReader can't read GZIP.") + "\n"
        if not self.converted:
            return ""
        wanted = {
            "text": t("Save them all as UTF-8 text, with the same header and one record on each line."),
            "fixed": t("Save them all as plain records of {size:,} bytes.", size=self.record_bytes),
            "tfrecord": t("Save them all as TFRecord files."),
        }
        return "# " + t("This code can't read your files as they are.") + f"\n# {wanted[self.kind]}\n"

    def shuffle_once(self) -> str:
        """Return a program that writes a shuffled copy beside each of `paths`."""
        written = 'record + b"\\n"' if self.kind == "text" else "record"
        header = ""
        if self.header_lines:
            lines = f"{self._replace(header_lines=0).one_file}.take({self.header_lines})"
            header = f'        for line in {lines}:\n            file.write(line.numpy() + b"\\n")\n'
        imports = "import gzip\n" * ("gzip" in self.opened_to_write(""))
        return f"""\
{self.warning()}{imports}import random

import tensorflow as tf

# {t("This holds every record in memory, so run it once on a large machine.")}
records = []
for path in paths:
    dataset = {self.one_file}
    records.extend(dataset.as_numpy_iterator())
random.shuffle(records)
for number, path in enumerate(paths):
    new_path = f"{{path}}.shuffled"
    with {self.opened_to_write("new_path")} as file:
{header}        for record in records[number::len(paths)]:
            file.write({written})
"""


TFRECORDS = FileFormat()
