"""A WebDataset shard: files that share a name make one record, and the records come in the archive's order."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from pipeline_sim.core.datafile import DataFile, Example
from pipeline_sim.core.words import Text
from pipeline_sim.formats.album import Album
from pipeline_sim.formats.archive import Archive, Member
from pipeline_sim.formats.class_folders import folder_of
from pipeline_sim.formats.labels import label_rank, labelled
from pipeline_sim.formats.options import NO_COLUMN, Options
from pipeline_sim.formats.picture_files import FOLDER, classes_of
from pipeline_sim.formats.pictures import is_picture
from pipeline_sim.formats.tfrecord import as_tfrecord

_WHOLE_FILES = re.compile(r"csv|tsv|jsonl|bin|parquet|tfrec.*|.*\b(gz|tar|zip)")  # never one part of a sample
_LONGEST_LABEL_FILE = 100_000

Sample = dict[str, memoryview]  # by extension


def open_shard(name: str, archive: Archive, options: Options) -> DataFile | None:
    """Return None if the archive is no shard."""
    samples = _samples(archive.members)
    if not samples:
        return None
    keys, cells = list(samples), [_cells(sample) for sample in samples.values()]
    ranked = sorted((rank, column) for column in cells[0] if (rank := label_rank(column)) is not None)
    column = options.label if options.label in (*cells[0], FOLDER, NO_COLUMN) else ranked[0][1] if ranked else FOLDER
    classes = classes_of(keys, options.label)
    in_order = (_split(path)[0] for path, _ in archive.members)
    scattered = sum(1 for _ in groupby(filter(samples.__contains__, in_order))) > len(samples)
    if not ranked and column not in cells[0] and classes_of(keys, None) and (scattered or not archive.is_tar):
        return None  # class folders, with captions beside the pictures
    columns = (*cells[0], *[FOLDER] * any(map(folder_of, keys)))
    file = replace(_records(name, samples), columns=columns, options=frozenset({"label"}))
    if scattered:
        note = Text("A sample's files aren't next to each other, so WebDataset would split it. Use tar --sort=name.")
        file = file.noting(note)
    if column == FOLDER and FOLDER not in cells[0]:
        return labelled(file, [classes.get(folder_of(key), [None])[-1] for key in keys])
    return labelled(file, [sample.get(column or "") for sample in cells])


def _split(path: str) -> tuple[str, str]:
    """Return a file's key and its extension, which begins at the first dot of its name."""
    folder, slash, name = path.rpartition("/")
    stem, _, extension = name.partition(".")
    return folder + slash + stem, extension.lower()


def _samples(members: Sequence[Member]) -> dict[str, Sample]:
    samples: dict[str, Sample] = defaultdict(dict)
    for path, content in members:
        key, extension = _split(path)
        if extension and not re.match(r"__[^/]*__($|/)", path):  # WebDataset passes over the others
            samples[key][extension] = content
    if not samples:
        return {}
    (usual, count), *_ = Counter(frozenset(sample) for sample in samples.values()).most_common(1)
    if len(usual) < 2 or 2 * count < len(samples) or any(map(_WHOLE_FILES.fullmatch, usual)):
        return {}
    # cat.0.jpg and cat.1.jpg share a name too, but a number is no kind of content.
    numbered = all(re.search(r"\d[^/]*$", key) for key in samples) and not any(part[:1].isdigit() for part in usual)
    return samples if "cls" in usual or numbered else {}


def _records(name: str, samples: dict[str, Sample]) -> DataFile:
    keys, parts = list(samples), list(samples.values())
    pictures = [next(filter(is_picture, sample.values()), None) for sample in parts]
    album = Album(lambda index: bytes(pictures[index] or b""))
    for index, content in enumerate(pictures):
        if content:
            album.check(index, bytes(content))

    def example(index: int, position: int) -> Example:
        plain = Example(position, b"".join(parts[index].values()), keys[index])
        return album.illustrate(plain, index) if pictures[index] else plain

    sizes = [sum(map(len, sample.values())) for sample in parts]
    return album.describe(as_tfrecord(name, Text("WebDataset shard"), sizes, example))


def _cells(sample: Sample) -> dict[str, object]:
    """Return a sample's short texts, and the plain values of its JSON."""
    cells: dict[str, object] = {}
    for extension, content in sample.items():
        if len(content) <= _LONGEST_LABEL_FILE and not is_picture(content):
            with suppress(ValueError, RecursionError):
                value = json.loads(bytes(content)) if extension == "json" else str(content, "utf-8-sig")
                fields = value if isinstance(value, dict) else {extension: value}
                cells |= {key: each for key, each in fields.items() if not isinstance(each, list | dict)}
    return cells
