"""What a scenario's numbered records stand for: pictures or lines, in named files."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from string import ascii_lowercase
from typing import Any

from pipeline_sim.errors import InputError
from pipeline_sim.findings.deliveries import UNKNOWN
from pipeline_sim.formats import samples
from pipeline_sim.formats.cifar import PIXEL_BYTES
from pipeline_sim.formats.datafile import NO_LABEL, DataFile, Example, ReaderKind
from pipeline_sim.formats.tfrecord import FRAME_BYTES
from pipeline_sim.programs.file_format import FileFormat
from pipeline_sim.scenario import AnyScenario, QueueScenario
from pipeline_sim.words import t

_MOST_KEPT = 20_000  # more than a stage has
Lookup = Callable[[int, int], Example]


class Records:
    """`lookup(file, index)` returns a record. Records are numbered from 0 across the files."""

    def __init__(
        self,
        scenario: AnyScenario,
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
        if isinstance(scenario, QueueScenario) and scenario.damaged_record is not None and reader != "tfrecord":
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
        return FileFormat(self.reader, self.record_bytes if self.reader == "fixed" else 0)

    @property
    def reader_class(self) -> str:
        """The class of tf.data that reads these files."""
        return self.file_format.for_tf_data

    def class_of(self, number: int) -> int:
        """Number the classes from 0 as they are met, since a user's labels may be any numbers, UNKNOWN too."""
        file, index = self.locate(number)
        labels = self.own_files[file].labels if self.own_files else None  # known without decoding a picture
        if labels is not None and index < len(labels):
            label: int | None = int(labels[index])
        else:
            label = (self._like(file, index) if self._like else self.example(number)).label
        if label is None or label == NO_LABEL:
            return UNKNOWN
        if label not in self._classes:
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


def letter(file: int) -> str:
    """Return a, b, ... z, aa, ab, ..."""
    rest, last = divmod(file, len(ascii_lowercase))
    return (letter(rest - 1) if rest else "") + ascii_lowercase[last]


def sample_records(scenario: AnyScenario) -> Records:
    """Fill a scenario's files from the samples, which repeat if the files need more than there are."""
    numbers = range(len(scenario.files))
    if scenario.data in ("text", "own"):
        stems = [f"test{file + 1}" if file else "test" for file in numbers]
        if not isinstance(scenario, QueueScenario):  # list_files sorts, and test10 would come before test2
            stems = [letter(file) for file in numbers]

        def line(file: int, index: int) -> Example:
            text = f"{stems[file]} line{index + 1}"
            return Example(index + 1, text.encode(), text)

        return Records(scenario, [f"{stem}.txt" for stem in stems], "text", line)

    starts = [0, *accumulate(count or 0 for count in scenario.files)]
    everything = _samples(scenario.data == "cifar100")

    def sample(file: int, index: int) -> Example:
        if scenario.data == "by_class":
            pool, place = _classes()[file % len(_classes())], index
        else:
            pool, place = everything, starts[file] + index
        return pool[place % len(pool)]

    def picture(file: int, index: int) -> Example:
        return replace(sample(file, index), position=index)

    return Records(scenario, [f"{letter(file)}.bin" for file in numbers], "fixed", picture, sample)


@cache
def _samples(hundred: bool) -> list[Example]:
    return list((samples.cifar100() if hundred else samples.cifar10()).examples)


@cache
def _classes() -> list[Sequence[Example]]:
    """Return the CIFAR-10 samples of each class, largest class first."""
    groups: dict[int | None, list[Example]] = {}
    for example in samples.cifar10().examples:
        groups.setdefault(example.label, []).append(example)
    return sorted(groups.values(), key=len, reverse=True)


def own_settings(files: Sequence[DataFile], library: str = QueueScenario.library) -> dict[str, Any]:
    """Return the settings that a viewer's own files decide."""
    if len({file.reader for file in files}) > 1:
        kinds = "; ".join(f"{file.name}: {file.detected}" for file in files)
        raise InputError(t("One pipeline has one kind of reader, but these files need several. {kinds}", kinds=kinds))
    counts = [len(file.examples) for file in files]
    broken = next((index for index, file in enumerate(files) if file.damaged), None)
    if broken is None or library != QueueScenario.library:
        return {"files": tuple(counts)}
    counts[broken] += 1  # the record that can't be read
    return {"files": tuple(counts), "damaged_record": sum(counts[: broken + 1]) - 1}


def own_records(scenario: AnyScenario, files: Sequence[DataFile]) -> Records:
    def lookup(file: int, index: int) -> Example:
        examples = files[file].examples
        if index < len(examples):
            return examples[index]
        return Example(examples[-1].position + len(examples[-1].raw) + FRAME_BYTES if examples else 0, b"?", "?")

    names = [plain_name(file) for file in files]
    if len({name.lower() for name in names}) < len(names):
        names = [f"{letter(index)}_{name}" for index, name in enumerate(names)]
    records = Records(scenario, names, files[0].reader, lookup)
    records.own_files = files
    return records


def plain_name(file: DataFile) -> str:
    """The generated program writes files of these names."""
    return re.sub(r"[^\w.-]|^\.", "_", file.name.rsplit("/", 1)[-1])[-60:] or "_"


def records_of(scenario: AnyScenario, own_files: Sequence[DataFile] = ()) -> Records:
    return own_records(scenario, own_files) if own_files else sample_records(scenario)
