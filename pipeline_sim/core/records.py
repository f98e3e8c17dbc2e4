"""What a scenario's numbered records stand for: pictures or lines, in named files."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, NoReturn

from pipeline_sim.core.datafile import NO_LABEL, DataFile, Example, ReaderKind
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.file_format import FRAME_BYTES, PIXEL_BYTES, FileFormat
from pipeline_sim.core.findings.deliveries import UNKNOWN
from pipeline_sim.core.scenario import BaseScenario, letter
from pipeline_sim.core.words import t

_MOST_KEPT = 20_000  # more than a stage has
Lookup = Callable[[int, int], Example]
Labels = Callable[[Any], Any]  # from a record's number to its label. The lab's takes an array of them


def no_labels(records: Any) -> NoReturn:
    raise InputError(t("This pipeline looks at the records' labels, but only the sizes of the files are given."))


class Records:
    """`lookup(file, index)` returns a record. Records are numbered from 0 across the files."""

    def __init__(
        self,
        scenario: BaseScenario,
        names: Sequence[str],
        reader: ReaderKind,
        lookup: Lookup,
        like: Lookup | None = None,
    ) -> None:
        self.in_files = scenario.reads_files
        self.counts: Sequence[int | None] = scenario.files
        self.starts = [0, *accumulate(count or 0 for count in scenario.files)]
        self.names = list(names)
        self.reader = reader
        self.own_files: Sequence[DataFile] = ()
        self.class_names: list[str] = []  # by `class_of`'s numbers
        self._classes: dict[int, int] = {}
        self._lookup = lookup
        self._like = like  # finds a record with the same label, sooner
        self._examples: dict[int, Example] = {}  # a picture may have had to be decoded
        self._phrases: dict[int, str] = {}
        if scenario.damaged_record is not None and reader != "tfrecord":
            self._store_as_tfrecords()

    def locate(self, number: int) -> tuple[int, int]:
        """Return a record's file, and its index there."""
        file = bisect_right(self.starts, number) - 1
        return file, number - self.starts[file]

    def example(self, number: int) -> Example:
        if number not in self._examples:
            if len(self._examples) > _MOST_KEPT:
                self._examples.clear()
            self._examples[number] = self._lookup(*self.locate(number))
        return self._examples[number]

    @property
    def record_bytes(self) -> int:
        return len(self.example(0).raw) if self.starts[-1] else PIXEL_BYTES + 1

    @property
    def file_format(self) -> FileFormat:
        own = FileFormat.of(self.own_files)
        if self.own_files and own.kind == self.reader:
            return own
        return FileFormat(self.reader, self.record_bytes if self.reader == "fixed" else 0)

    @property
    def reader_class(self) -> str:
        """The class of tf.data that reads these files."""
        return self.file_format.for_tf_data

    def label(self, number: int) -> int:
        """Return a record's label as its file has it, or NO_LABEL."""
        file, index = self.locate(number)
        labels = self.own_files[file].labels if self.own_files else None  # known without decoding a picture
        if labels is not None and index < len(labels):
            return int(labels[index])
        label = (self._like(file, index) if self._like else self.example(number)).label
        return NO_LABEL if label is None else label

    def class_of(self, number: int) -> int:
        """Number the classes from 0 as they are met, since a user's labels may be any numbers, UNKNOWN too."""
        if (label := self.label(number)) == NO_LABEL:
            return UNKNOWN
        if label not in self._classes:
            file = self.locate(number)[0]
            self._classes[label] = len(self._classes)
            self.class_names.append(self.own_files[file].label_name(label) if self.own_files else str(label))
        return self._classes[label]

    def phrase(self, number: int) -> str:
        """Return what a sentence calls a record."""
        if number not in self._phrases:
            example, tag = self.example(number), self.tag(number)
            if example.class_name:
                phrase = t("the {thing} ({tag})", thing=example.class_name, tag=tag)
            elif example.picture is None and example.text.strip():
                phrase = t("“{text}” ({tag})", text=example.text[:30] + "…" * (len(example.text) > 30), tag=tag)
            else:
                phrase = t("record {tag}", tag=tag)
            self._phrases[number] = phrase
        return self._phrases[number]

    def tags_code(self) -> str:
        """Return Python that defines FILES: each file's name, and the tags of its records."""
        rows = []
        for file, name in enumerate(self.names):
            prefix, _, first = self.tag(self.starts[file]).rpartition(":") if self.counts[file] else ("", "", "0")
            tag = f'f"{prefix}:{{n}}"' if prefix else "str(n)"
            rows.append(f"    {name!r}: [{tag} for n in range({first}, {int(first) + (self.counts[file] or 0)})],\n")
        return f"FILES = {{\n{''.join(rows)}}}"

    def key(self, number: int) -> str:
        """Return the key that TensorFlow's reader gives a record, or its row number if there is no reader."""
        if not self.in_files:
            return str(number)
        return f"{self.names[self.locate(number)[0]]}:{self.example(number).position}"

    def tag(self, number: int) -> str:
        """Return a key short enough to fit under a thumbnail."""
        if not self.in_files:
            return str(number)
        file, index = self.locate(number)
        return f"{letter(file)}:{index if self.reader == 'tfrecord' else self.example(number).position}"

    def _store_as_tfrecords(self) -> None:
        # Only a TFRecord has checksums, so only there can a reader notice damage.
        lookup = self._lookup
        size = max(len(lookup(file, count - 1).raw) for file, count in enumerate(self.counts) if count) or 1

        def framed(file: int, index: int) -> Example:
            example = lookup(file, index)
            return replace(example, position=index * (size + FRAME_BYTES), raw=example.raw.ljust(size)[:size])

        self.names = [f"{name.removesuffix('.bin').removesuffix('.txt')}.tfrecord" for name in self.names]
        self.reader, self._lookup = "tfrecord", framed


def blank_records(scenario: BaseScenario) -> Records:
    """For a run in which only the records' numbers matter."""
    return Records(scenario, [], "tfrecord", lambda file, index: Example(index, b""))
