"""A TFRecord file as examples: its records parsed, with their pictures and labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pipeline_sim.errors import InputError
from pipeline_sim.formats.datafile import DataFile, Example, LazyExamples
from pipeline_sim.formats.inflate import Compression
from pipeline_sim.formats.limits import MAX_UNPACKED_BYTES
from pipeline_sim.formats.picture_records import CLASS_NAMES, FILE_NAMES, Shape, label_of, stored_picture, text_of
from pipeline_sim.formats.reading import Reading
from pipeline_sim.formats.tf_example import parse_example, summary
from pipeline_sim.formats.tfrecord import read_and_salvage
from pipeline_sim.words import Text

FEATURES_SHOWN = 8


def open_tfrecord(
    name: str,
    content: memoryview,
    compression: Compression | None = None,
    shape: Shape | None = None,
    class_names: Sequence[Text] = (),
    room: int = MAX_UNPACKED_BYTES,
) -> DataFile:
    """`shape` is for raw pixels whose record states none."""
    reading, salvaged = read_and_salvage(content, compression, room)
    detected = Text("TFRecord, compressed with {compression}", compression=compression) if compression else None
    file = _parsed(name, detected or Text("TFRecord file"), reading, shape, class_names)
    return replace(file, repaired=_parsed(name, file.detected, salvaged, shape, class_names)) if salvaged else file


def _parsed(name: str, detected: Text, reading: Reading, shape: Shape | None, names: Sequence[Text]) -> DataFile:
    labels: list[int | None] = []
    remarks: dict[str, Text] = {}  # the first of each kind
    shapes: set[Shape] = set()
    shape_unknown = False

    def remark(offset: int, what: Text) -> None:
        remarks.setdefault(what.english, Text("Record at byte {offset:,}: {what}", offset=offset, what=what))

    for offset, payload in reading:
        try:
            features = parse_example(payload)
        except InputError as error:
            remark(offset, error.args[0])
            features = {}
        labels.append(label_of(features))
        if stored := stored_picture(features, shape):
            shape_unknown |= not stored.shape_stated
            if stored.doubt:
                remark(offset, stored.doubt)
            if stored.shape:
                shapes.add(stored.shape)
            if len(shapes) > 1:
                remark(offset, Text("Its shape differs from the first. One reshape can't fit both, nor one batch."))
                shapes.clear()
    examples = LazyExamples(len(reading), lambda index: _example(reading, index, shape, names))
    all_labels = np.array(labels, np.int64) if labels and None not in labels else None
    notes = (*reading.notes, *remarks.values())
    size = len(reading.content)
    return DataFile(
        name, "tfrecord", detected, examples, all_labels, notes, reading.damaged, shape_unknown=shape_unknown, size=size
    )


def _example(reading: Reading, index: int, shape: Shape | None, class_names: Sequence[Text]) -> Example:
    position, payload = int(reading.positions[index]), reading.record(index)
    try:
        features = parse_example(payload)
    except InputError:
        return Example(position, payload, summary([payload]))
    stored = stored_picture(features, shape)
    try:
        picture = stored.pixels() if stored else None
        shown = [f"{name}: {summary(values)}" for name, values in list(features.items())[:FEATURES_SHOWN]]
        text = ", ".join(shown) if picture is None else text_of(features, FILE_NAMES)
    except InputError as error:
        picture, text = None, str(error)
    label = label_of(features)
    named = label is not None and 0 <= label < len(class_names)
    class_name = class_names[label or 0] if named else text_of(features, CLASS_NAMES)
    return Example(position, payload, text, picture, label, class_name)
