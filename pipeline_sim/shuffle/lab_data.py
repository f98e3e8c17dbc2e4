"""The data to be shuffled, as far as order is concerned: how it is split into files, and each record's class."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core import lab_limits
from pipeline_sim.core.caching import cached_property
from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Choice, Number, Whole
from pipeline_sim.core.scenario import even_files
from pipeline_sim.core.words import Text, t
from pipeline_sim.formats.labels import own_labels

RECORDS = Whole("records", 50_000, 1, lab_limits.RECORDS, label=Text("Records in all"))
FILES = Whole(
    "files", 5, 1, lab_limits.FILES, label=Text("Files"), hint=Text("The records are split evenly among them.")
)
CLASSES = Whole("classes", 10, 1, lab_limits.CLASSES, label=Text("Classes"))
RECORD_BYTES = Whole(
    "record_bytes",
    3073,
    1,
    10**10,
    label=Text("Bytes in a record"),
    hint=Text("Its size while it waits in the buffer."),
)
ARRANGEMENT = Choice(
    "arrangement",
    "sorted",
    {"mixed": Text("Already mixed"), "sorted": Text("Sorted by class"), "per_file": Text("One class per file")},
    label=Text("Order on disk"),
)
RARE_PERCENT = Number(
    "rare_percent",
    0,
    0,
    99,
    step=1,
    label=Text("The last class's share, in %"),
    hint=Text("Makes one class rare. With 0, all classes are the same size."),
)
DESCRIPTION = (RECORDS, FILES, CLASSES, ARRANGEMENT, RECORD_BYTES, RARE_PERCENT)  # in the order of Dataset.described


@dataclass(frozen=True, eq=False)
class Dataset:
    """Equal datasets hash alike, so that results can be cached."""

    files: tuple[int, ...]  # records in each
    labels: NDArray[np.int16]  # numbered from 0 without gaps
    record_bytes: int
    names: tuple[str, ...] = ()  # what the viewer's own files call each class

    @classmethod
    def described(
        cls,
        records: int,
        files: int,
        classes: int,
        arrangement: str = "sorted",
        record_bytes: int = 3073,
        rare_percent: float = 0,
    ) -> Self:
        """Make up data with classes of equal size, but for a last one of `rare_percent`, in files of equal size."""
        described = {RECORDS: records, FILES: files, CLASSES: classes, RECORD_BYTES: record_bytes}
        for field, value in described.items():
            field.check(value)
        ARRANGEMENT.check(arrangement)
        for field in FILES, CLASSES:
            if described[field] > records:
                raise InputError(t("{name} can't be more than records, {count:,}.", name=field.name, count=records))
        rare = max(1, round(records * rare_percent / 100)) if RARE_PERCENT.check(rare_percent) and classes > 1 else 0
        sizes = even_files(records, files)
        if arrangement == "per_file":
            if files < classes:
                raise InputError(t("One class per file needs at least {count:,} files.", count=classes))
            labels = (np.arange(files) % classes).astype(np.int16)
            if rare:
                is_rare, uneven = labels == classes - 1, np.empty(files, int)
                uneven[is_rare], uneven[~is_rare] = (
                    even_files(rare, is_rare.sum()),
                    even_files(records - rare, (~is_rare).sum()),
                )
                sizes = tuple(uneven.tolist())
            return cls(sizes, np.repeat(labels, sizes), record_bytes)
        common = np.arange(records - rare) * (classes - bool(rare)) // max(1, records - rare)
        in_order = cls(sizes, np.append(common, np.full(rare, classes - 1)).astype(np.int16), record_bytes)
        return in_order.shuffled_once() if arrangement == "mixed" else in_order

    @classmethod
    def from_files(cls, files: Sequence[DataFile]) -> Self:
        """Take the labels of real files. If any has none, each file counts as a class."""
        files = [file for file in files if len(file.examples)]
        if not files:
            raise InputError(t("files must hold at least one record."))
        sizes = tuple(len(file.examples) for file in files)
        lab_limits.checked_files(sizes, epochs=1)
        labelled = [file.labels for file in files if file.labels is not None]
        labels = np.concatenate(labelled) if len(labelled) == len(files) else np.repeat(np.arange(len(files)), sizes)
        classes, numbered = np.unique(labels, return_inverse=True)
        if len(classes) > lab_limits.CLASSES:
            words = {"count": len(classes), "limit": lab_limits.CLASSES}
            raise InputError(t("The files have {count:,} different labels, and the limit is {limit:,}.", **words))
        sample = [len(file.examples[index].raw) for file in files[:20] for index in range(min(20, len(file.examples)))]
        names = own_labels(files).values() if len(labelled) == len(files) else (file.name for file in files)
        return cls(sizes, numbered.astype(np.int16), max(1, round(sum(sample) / len(sample))), tuple(names))

    @property
    def records(self) -> int:
        return len(self.labels)

    @cached_property
    def classes(self) -> int:
        return int(self.labels.max()) + 1

    def __repr__(self) -> str:
        return f"<Dataset of {self.records} records, {self.fingerprint}>"

    def file_of(self, records: NDArray[np.integer]) -> NDArray[np.intp]:
        return np.searchsorted(np.cumsum(self.files), records, side="right")

    def shuffled_once(self) -> Self:
        """Return the data as it would be after rewriting the files in a random order."""
        # Sorted first, so that doing it twice changes nothing.
        # A stream of its own: with a plain small seed, a loader using the same one would undo or repeat this order.
        generator = np.random.default_rng(np.random.SeedSequence(0, spawn_key=(1,)))
        return replace(self, labels=generator.permutation(np.sort(self.labels)))

    def sorted_by_class(self) -> Self:
        return replace(self, labels=np.sort(self.labels))

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(
            repr((self.files, self.record_bytes, *self.names)).encode() + self.labels.tobytes()
        ).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)
