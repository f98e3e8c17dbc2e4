"""A TFRecord file as examples: its records parsed, with their pictures and labels."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import islice

from pipeline_sim.core.datafile import DataFile, Example, LazyExamples
from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import Text
from pipeline_sim.formats.album import Album
from pipeline_sim.formats.features import Features, summary
from pipeline_sim.formats.inflate import Compression
from pipeline_sim.formats.labels import GivenLabel, labelled
from pipeline_sim.formats.limits import MAX_UNPACKED_BYTES
from pipeline_sim.formats.options import DEFAULTS, NO_COLUMN, Options
from pipeline_sim.formats.picture_records import (
    CLASS_NAMES,
    FILE_NAMES,
    StoredPicture,
    label_feature,
    label_of,
    stored_picture,
    text_of,
)
from pipeline_sim.formats.raw_pixels import SAMPLED, Arrangement, arrange
from pipeline_sim.formats.reader_output import Reading
from pipeline_sim.formats.tf_example import parse_example, parse_record
from pipeline_sim.formats.tfrecord import read_and_salvage

FEATURES_SHOWN = 8


def open_tfrecord(
    name: str,
    content: memoryview,
    compression: Compression | None = None,
    options: Options = DEFAULTS,
    class_names: Sequence[Text] = (),
    room: int = MAX_UNPACKED_BYTES,
) -> DataFile:
    reading, salvaged = read_and_salvage(content, compression, room)
    detected = Text("TFRecord file")
    if compression:
        detected = Text("TFRecord, compressed with {compression}", compression=compression)
    file = _Parser(reading, options, class_names).file(name, detected)
    repaired = (
        replace(_Parser(salvaged, options, class_names).file(name, detected), converted=True) if salvaged else None
    )
    return replace(file, compression=compression or "", repaired=repaired)


class _Parser:
    """Goes through the records once, for their labels and surprises, and then makes examples on demand."""

    def __init__(self, reading: Reading, options: Options, class_names: Sequence[Text]) -> None:
        self.reading = reading
        self.options = options
        self.class_names = class_names
        self.album = Album(self._encoded)
        self.arrangements: dict[Hashable, Arrangement] = {}  # one for each size, type and stated shape
        self.names: dict[int, str] = {}  # of the classes, where records state them beside their labels
        self.remarks: dict[str, Text] = {}  # the first of each kind

    def file(self, name: str, detected: Text) -> DataFile:
        reading, first = self.reading, self._features(0) if self.reading else {}
        feature = self.options.label if self.options.label in (*first, NO_COLUMN) else None
        labels = [self._survey(index, feature) for index in range(len(reading))]
        examples = LazyExamples(len(reading), self._example)
        file = DataFile(name, "tfrecord", detected, examples, damaged=reading.damaged, size=len(reading.content))
        for arrangement in islice(self.arrangements.values(), 1):
            file = arrangement.describe(file)
        picture = stored.feature if (stored := stored_picture(first)) else None
        columns = tuple(column for column in first if column != picture)
        notes = (*reading.notes, *self.remarks.values(), *file.notes)
        file = replace(file, notes=notes, columns=columns, options=file.options | {"label"})
        return labelled(self.album.describe(file), labels, self.names)

    def _survey(self, index: int, feature: str | None) -> GivenLabel:
        try:
            features, sequences = parse_record(self.reading.record(index))
        except InputError as error:
            self._remark(index, error.args[0])
            return None
        if sequences:
            names = ", ".join(map(quoted, sequences[:FEATURES_SHOWN]))
            self._remark(index, Text("It is a SequenceExample, and its sequences aren't shown: {names}.", names=names))
        if stored := stored_picture(features):
            self._remark(index, *stored.notes)
            if isinstance(stored.content, bytes):
                self.album.check(index, stored.content)
            elif stored.kind not in self.arrangements:
                self._arrange(index, stored)
        feature = feature or label_feature(features) or NO_COLUMN
        label, doubt = label_of(features, feature)
        if isinstance(label, int) and label not in self.names and (name := text_of(features, CLASS_NAMES)):
            self.names |= {label: name} if feature == label_feature(features) and name != str(label) else {}
        if doubt:
            self._remark(index, doubt)
        return label

    def _arrange(self, index: int, stored: StoredPicture) -> None:
        """The first records decide between planes and pixels, and pictures of other sizes follow them."""
        first = next((each for each in self.arrangements.values() if "stored" in each.options), None)
        following = range(index, min(index + (1 if self.arrangements else SAMPLED), len(self.reading)))
        alike = (stored_picture(self._features(at)) for at in following)
        samples = [
            each.content for each in alike if each and not isinstance(each.content, bytes) and each.kind == stored.kind
        ]
        try:
            found = arrange(
                samples, stored.stated, replace(self.options, stored=first.stored) if first else self.options
            )
        except InputError as error:
            found = Arrangement(notes=(error.args[0],))
        if self.arrangements:  # the first one's notes are about the whole file
            self._remark(index, *found.notes)
        if found.shape and any(each.shape not in (None, found.shape) for each in islice(self.arrangements.values(), 4)):
            self._remark(index, Text("Its shape differs from the first. One reshape can't fit both, nor one batch."))
        self.arrangements[stored.kind] = found

    def _example(self, index: int) -> Example:
        position, payload = int(self.reading.positions[index]), self.reading.record(index)
        features = self._features(index)
        label, _ = label_of(features, label_feature(features) or NO_COLUMN)
        named = isinstance(label, int) and 0 <= label < len(self.class_names)
        class_name = self.class_names[int(label or 0)] if named else text_of(features, CLASS_NAMES)
        example = Example(position, payload, text_of(features, FILE_NAMES), class_name=class_name)
        stored = stored_picture(features)
        if stored:
            if isinstance(stored.content, bytes):
                return self.album.illustrate(example, index)
            example = replace(example, picture=self.arrangements[stored.kind].picture(stored.content))
        if example.picture is not None:
            return example
        shown = [f"{name}: {summary(values)}" for name, values in islice(features.items(), FEATURES_SHOWN)]
        return replace(example, text=", ".join(shown) or summary([payload]))

    def _features(self, index: int) -> Features:
        try:
            return parse_example(self.reading.record(index))
        except InputError:
            return {}

    def _encoded(self, index: int) -> bytes:
        stored = stored_picture(self._features(index))
        assert stored and isinstance(stored.content, bytes)
        return stored.content

    def _remark(self, index: int, *notes: Text) -> None:
        said = {note.english for each in islice(self.arrangements.values(), 1) for note in each.notes} if notes else ()
        for what in (note for note in notes if note.english not in said):
            offset = int(self.reading.positions[index])
            self.remarks.setdefault(what.english, Text("Record at byte {offset:,}: {what}", offset=offset, what=what))
