"""Labels that come in a file of their own, and the records that they belong to."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.words import Text
from pipeline_sim.formats.labels import with_labels

LABEL_FILE = re.compile(r"label|class|target|arr_[13]|(?<![a-z])y(?![a-z])", re.IGNORECASE)


def paired(files: Sequence[DataFile], last_chance: bool = True) -> list[DataFile]:
    """Give arrays of records the labels that came in a file of their own, such as MNIST's, or y beside x.

    Where names leave a choice, the newest labels go to the newest records.
    """
    spare = [file for file in files if file.only_labels and file.labels is not None]
    matches = [
        (bool(LABEL_FILE.search(labels.name)), SequenceMatcher(None, file.name, labels.name).ratio(), at, labels)
        for at, file in reversed(list(enumerate(files)))
        for labels in reversed(spare)
        if file.awaits_labels and len(file.examples) == len(labels.examples)
    ]
    result, used = list(files), []
    for *_, at, labels in sorted(matches, key=lambda match: match[:2], reverse=True):
        if result[at].labels is None and labels not in used and labels.labels is not None:
            used.append(labels)
            notes = (*files[at].notes, Text("The labels are those of {column}.", column=labels.name))
            file = replace(files[at], notes=notes, labels_are_names=labels.labels_are_names)
            result[at] = with_labels(file, labels.labels, labels.class_names)
    for at, file in enumerate(result):
        if last_chance and file.awaits_labels and file.labels is None and len(spare) > len(used):
            note = Text("It has no labels, as no file of labels has {count:,} records too.", count=len(file.examples))
            result[at] = file.noting(note)
    return [file for file in result if file not in used]
