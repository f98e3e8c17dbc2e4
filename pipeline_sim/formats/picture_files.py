"""Pictures as files: loose, in a folder for each class, or in a WebDataset shard."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from pipeline_sim.core.datafile import DataFile, Example
from pipeline_sim.core.words import Text
from pipeline_sim.formats.album import Album
from pipeline_sim.formats.archive import Member
from pipeline_sim.formats.labels import label_rank, labelled
from pipeline_sim.formats.options import NO_COLUMN, Options
from pipeline_sim.formats.pictures import is_picture
from pipeline_sim.formats.tfrecord import as_tfrecord

FOLDER = "folder"  # as a column of labels
# Folders that divide pictures by something other than their class.
_NOT_A_CLASS = re.compile(
    r"|(train|test|val|valid|validation|dev|eval)(ing)?[_-]?(\d+|[ab]|set|data|images)?"
    r"|(jpeg)?(image|img|mask|label|photo|annotation)s?"
)
_WHOLE_FILES = re.compile(r"csv|tsv|jsonl|bin|parquet|tfrec.*|.*\b(gz|tar|zip)")  # never one part of a sample
_LONGEST_LABEL_FILE = 100_000

Members = dict[str, memoryview]  # by extension


def open_pictures(members: Sequence[Member], options: Options) -> Iterator[DataFile | Text]:
    """Yield a problem for each damaged picture, then one file of those in class folders, and one of the rest."""
    folders = [PurePosixPath(name).parent.name for name, _ in members]
    classes = {folder for folder in folders if not _NOT_A_CLASS.fullmatch(folder.lower())}
    classes = classes if len(classes) > 1 else set()
    if options.label in (FOLDER, NO_COLUMN):
        classes = set(folders) - {""} if options.label == FOLDER else set()
    for in_class in True, False:
        chosen = [member for member, folder in zip(members, folders, strict=True) if (folder in classes) == in_class]
        file, problems = _loose("unlabelled" if classes and not in_class else "pictures", chosen, in_class)
        yield from problems
        if len(file.examples):
            yield replace(file, columns=(FOLDER,), options=frozenset({"label"})) if any(folders) else file


def _loose(stem: str, members: Sequence[Member], in_class: bool) -> tuple[DataFile, list[Text]]:
    album = Album(lambda index: bytes(members[index][1]), upright=True)
    sound, problems = [], []
    for index, (name, content) in enumerate(members):
        if damage := album.check(index, bytes(content), counted=False):
            problems.append(Text("{name}: {what}", name=name, what=damage))
        else:
            sound.append(index)

    def example(index: int, position: int) -> Example:
        name, content = members[sound[index]]
        return album.illustrate(Example(position, bytes(content), name), sound[index])

    detected = Text("Pictures in class folders") if in_class else Text("Pictures")
    file = album.describe(as_tfrecord(f"{stem}.tfrecord", detected, [len(members[at][1]) for at in sound], example))
    return labelled(file, [PurePosixPath(members[at][0]).parent.name for at in sound]) if in_class else file, problems


def samples_of(members: Sequence[Member]) -> dict[str, Members]:
    """Return an archive's samples if it is a WebDataset shard, where files that share a name make one record."""
    samples: dict[str, Members] = defaultdict(dict)
    for path, content in members:
        folder, slash, name = path.rpartition("/")
        key, _, extension = name.partition(".")
        samples[folder + slash + key][extension.lower()] = content
    if not samples:
        return {}
    (usual, count), *_ = Counter(frozenset(sample) for sample in samples.values()).most_common(1)
    if len(usual) < 2 or 2 * count < len(samples) or any(map(_WHOLE_FILES.fullmatch, usual)):
        return {}
    # cat.0.jpg and cat.1.jpg share a name too, but a number is no kind of content.
    numbered = all(re.search(r"\d[^/]*$", key) for key in samples) and not any(part[:1].isdigit() for part in usual)
    return samples if "cls" in usual or numbered else {}


def open_shard(name: str, samples: dict[str, Members], options: Options) -> DataFile:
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
    file = album.describe(as_tfrecord(name, Text("WebDataset shard"), sizes, example))
    cells = [_cells(sample) for sample in parts]
    file = replace(file, columns=tuple(cells[0]), options=frozenset({"label"}))
    ranked = sorted((rank, column) for column in file.columns if (rank := label_rank(column)) is not None)
    column = options.label if options.label in (*file.columns, NO_COLUMN) else ranked[0][1] if ranked else NO_COLUMN
    return labelled(file, [sample.get(column or "") for sample in cells])


def _cells(sample: Members) -> dict[str, object]:
    """Return a sample's short texts, and the plain values of its JSON."""
    cells: dict[str, object] = {}
    for extension, content in sample.items():
        if len(content) <= _LONGEST_LABEL_FILE and not is_picture(content):
            with suppress(ValueError, RecursionError):
                value = json.loads(bytes(content)) if extension == "json" else str(content, "utf-8-sig")
                fields = value if isinstance(value, dict) else {extension: value}
                cells |= {key: each for key, each in fields.items() if not isinstance(each, list | dict)}
    return cells
