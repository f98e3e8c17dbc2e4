"""The user's own labels: numbers stay as they are, and names get numbers in sorted order."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.datafile import NO_LABEL, DataFile, Example, LazyExamples
from pipeline_sim.core.errors import quoted
from pipeline_sim.core.words import Text
from pipeline_sim.formats.options import NO_COLUMN

GivenLabel = int | str | None
# Names of columns and features, the likeliest first. The doubtful ones often hold something else.
_SURE = ("label", "labels", "class", "cls", "class_id", "class_name", "classes", "标签", "类别", "ラベル")
_DOUBTFUL = ("target", "targets", "category", "species", "sentiment", "digit", "y")
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
_FLOAT = re.compile(r"-?[0-9]{0,15}[.,][0-9]+(e[-+]?[0-9]{1,2})?", re.IGNORECASE)
_PLAIN_NAME = re.compile(r'[^{}\[\]<>=":]{1,60}')  # and no line of code or markup
_MISSING = ("", "nan", "n/a", "null")


def as_label(value: object) -> GivenLabel:
    """Return a cell as a label. 3, "3" and np.savetxt's 3.0e+00 are the same, and an empty one is none."""
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    name = unicodedata.normalize("NFC", text).strip()
    text = unicodedata.normalize("NFKC", name)  # full-width digits are digits
    if value is None or text.lower() in _MISSING:
        return None
    if _FLOAT.fullmatch(text) and "," not in text and float(text).is_integer() and abs(float(text)) < 2**53:
        return int(float(text))
    return int(text) if _WHOLE.fullmatch(text) else name


def label_rank(name: str) -> int | None:
    """Say how early a column of this name should be taken for the labels, if at all."""
    name = re.sub(r"[\s/.-]+", "_", name.strip().lower())
    if name in _SURE:
        return _SURE.index(name)
    if re.fullmatch(r"\w+_labels?|label_\w+", name):
        return len(_SURE) + name.startswith("coarse")
    return len(_SURE) + 2 if name in _DOUBTFUL else None


def candidates(columns: Sequence[str], chosen: str | None) -> list[str]:
    """Return the columns that may hold the labels: the one chosen, or those named so, or else the outer two."""
    if chosen in (*columns, NO_COLUMN):
        return [column for column in columns if column == chosen]
    if "x" in map(str.lower, columns):  # then y is a coordinate
        columns = [column for column in columns if column.lower() not in ("x", "y")]
    ranks = {column: rank for column in columns if (rank := label_rank(column)) is not None}
    return sorted(ranks, key=ranks.__getitem__)[:2] or list(dict.fromkeys([*columns[-1:], *columns[:1]]))


def could_be_classes(column: str, cells: Collection[object]) -> bool:
    """Classes aren't fractions. Unless the column's name is sure, they must also repeat."""
    distinct = {as_label(cell) for cell in set(cells)} - {None}
    if not distinct or any(isinstance(label, str) and _FLOAT.fullmatch(label) for label in distinct):
        return False
    rank = label_rank(column)
    if rank is not None:
        return rank < len(_SURE) + 2 or 2 * len(distinct) <= len(cells)
    return 2 * len(distinct) <= len(cells) >= 6 and all(_PLAIN_NAME.fullmatch(str(label)) for label in distinct)


def from_columns(
    file: DataFile,
    cells: Mapping[str, Sequence[Any]],
    chosen: str | None,
    class_names: Mapping[str, Sequence[str]] | None = None,
) -> DataFile:
    """Label a table with the best of the candidate columns, if there is one, and say which."""
    fitting = [column for column in cells if column == chosen or could_be_classes(column, cells[column])]
    named = [column for column in fitting if column == chosen or label_rank(column) is not None]
    varied = [column for column in fitting if len(set(cells[column]) - {None}) > 1]
    if not named and len(varied) != 1:
        return file
    column = (named or varied)[0]
    if named:
        note = Text("The labels are those of {column}.", column=quoted(column))
    elif len(file.columns) == 1:
        note = Text("Each line is taken for a label, because they repeat. That is a guess.")
    else:
        note = Text("The labels are taken from {column}, because it repeats. That is a guess.", column=quoted(column))
    return labelled(file.noting(note), cells[column], dict(enumerate((class_names or {}).get(column, ()))))


def labelled(file: DataFile, cells: Sequence[Any], class_names: Mapping[int, str] | None = None) -> DataFile:
    """Give each record its label. `class_names` say what the numbers mean."""
    own = {cell: as_label(cell) for cell in set(cells)}
    present = {label for label in own.values() if label is not None}
    if not present:
        return file
    named = any(isinstance(label, str) for label in present)
    names = dict(enumerate(sorted(map(str, present)))) if named else dict(class_names or {})
    number_of = {name: number for number, name in names.items()}
    numbers = {
        cell: NO_LABEL if label is None else number_of[str(label)] if named else label for cell, label in own.items()
    }
    labels = np.fromiter(map(numbers.__getitem__, cells), np.int64, len(cells))
    file = file.noting(*_doubts(present))
    if len(bare := np.flatnonzero(labels == NO_LABEL)):
        note = Text(
            "Records with no label: {count:,}, the first being record {index:,}.", count=len(bare), index=bare[0]
        )
        file = file.noting(note)
    return with_labels(replace(file, labels_are_names=named), labels, names)


def _doubts(labels: Collection[int | str]) -> Iterator[Text]:
    """Name what looks like a slip of the pen. It is left as it is, since a program would not mend it either."""
    names = sorted(label for label in labels if isinstance(label, str))
    if 0 < 2 * len(names) <= len(labels):
        yield Text("Most labels are numbers, but {name} isn't. It counts as a class too.", name=quoted(names[0]))
    seen: dict[str, str] = {}
    for name in names:
        plain = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        if len(name) > 1 and (other := seen.setdefault(plain, name)) != name:
            yield Text("{one} and {other} count as two classes.", one=quoted(other), other=quoted(name))
            return


def with_labels(file: DataFile, labels: NDArray[np.int64], names: Mapping[int, str]) -> DataFile:
    def example(index: int) -> Example:
        plain, label = file.examples[index], int(labels[index])
        return replace(plain, label=None if label == NO_LABEL else label, class_name=names.get(label, plain.class_name))

    return replace(file, examples=LazyExamples(len(labels), example), labels=labels, class_names=names)


def numbered_together(files: Sequence[DataFile]) -> list[DataFile]:
    """Give a name the same number in every file, and one that no other file uses."""
    versions = [*files, *(file.repaired for file in files if file.repaired)]
    names = sorted({name for file in versions if file.labels_are_names for name in file.class_names.values()})
    numeric = [file.labels for file in versions if file.labels is not None and not file.labels_are_names]
    first = 1 + max((int(labels.max(initial=-1)) for labels in numeric), default=-1)
    number_of = {name: number for number, name in enumerate(names, first)}

    def renumbered(file: DataFile) -> DataFile:
        file = replace(file, repaired=renumbered(file.repaired)) if file.repaired else file
        if file.labels is None or not file.labels_are_names:
            return file
        numbers = np.array([*map(number_of.__getitem__, file.class_names.values()), NO_LABEL])
        return with_labels(file, numbers[file.labels.clip(-1)], dict(enumerate(names, first)))

    return [renumbered(file) for file in files]


def own_labels(files: Iterable[DataFile]) -> dict[int, str]:
    """Return each label that occurs, in order, as the user knows it."""
    found = {}
    for file in files:
        for label in [] if file.labels is None else np.unique(file.labels).tolist():
            found[label] = file.label_name(label)
    return dict(sorted(found.items()))
