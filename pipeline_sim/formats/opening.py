"""The way in for the learner's own data: uploads, typed lines, or a folder on the server."""

import mmap
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from pipeline_sim.core.datafile import DataFile, OptionName
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import Text
from pipeline_sim.formats import limits
from pipeline_sim.formats.album import previews_size
from pipeline_sim.formats.archive import Member, is_archive, is_data, unpack
from pipeline_sim.formats.class_folders import class_folders
from pipeline_sim.formats.detect import UnknownRecords, open_records
from pipeline_sim.formats.encodings import text_of
from pipeline_sim.formats.headers import repeats_header, with_one_header
from pipeline_sim.formats.label_files import paired
from pipeline_sim.formats.labels import numbered_together, with_labels
from pipeline_sim.formats.options import DEFAULTS, Options
from pipeline_sim.formats.picture_files import beside_pictures, open_pictures
from pipeline_sim.formats.pictures import is_picture
from pipeline_sim.formats.shards import open_shard
from pipeline_sim.formats.text_table import open_lines
from pipeline_sim.formats.tfrecord import is_header

# What TensorFlow Datasets writes beside its shards.
_TFDS_FILE = re.compile(r"(.*/)?(dataset_info\.json|features\.json|(image\.image|metadata)\.json|[^/]*\.labels\.txt)")
_DEEPEST_ARCHIVE = 2  # such as an .npz in a .zip
_INDEX_BYTES = 24  # for each record: where it starts and ends, and its label


class Spare(NamedTuple):
    """The memory that a server has left for unpacking, and what to say of a file that needs more."""

    size: int
    refusal: Text


@dataclass(frozen=True)
class Opened:
    files: tuple[DataFile, ...] = ()
    problems: tuple[Text, ...] = ()  # each names a file that couldn't be read, or not all of it, and says why
    options: frozenset[OptionName] = frozenset()  # those that make a difference to any of them
    refused: Mapping[int, tuple[Text, ...]] = field(default_factory=dict)  # the problems of uploads that are no use
    unpacked: int = 0  # about how many bytes the files take, beyond those that were given


def open_uploads(
    uploads: Sequence[tuple[str, bytes | memoryview]],
    options: Options = DEFAULTS,
    spare: Spare | None = None,
    corrected: Mapping[int, Options] | None = None,
) -> Opened:
    """Open (name, content) pairs. A file that can't be read becomes a problem, and costs the others nothing.

    An upload that was `corrected` earlier keeps those options, by its index.
    """
    opener, refused, corrected = _Opener(options, spare=spare), {}, corrected or {}
    for at, (name, content) in enumerate(uploads[: limits.MAX_FILES + 1]):
        uses, problems, room = opener.uses(), len(opener.problems), (opener.room, opener.unpacked)
        opener.options, first = corrected.get(at, options), len(opener.files)
        with opener.reporting(name):
            limits.check_files(at + 1)
            if len(content) > limits.MAX_FILE_BYTES:
                limit = limits.MAX_FILE_BYTES // limits.MB
                raise InputError(Text("It is larger than the limit of {limit} MB.", limit=limit))
            opener.add(name, memoryview(content))
        marks: dict[str, Any] = {"digest": zlib.crc32(content)} | ({"options": frozenset()} if at in corrected else {})
        opener.files[first:] = [replace(file, **marks) for file in opener.files[first:]]
        if opener.uses() == uses:
            opener.room, opener.unpacked = room
            if opener.options == DEFAULTS:  # otherwise the options may be at fault
                refused[at] = tuple(opener.problems[problems:])
    opener.options = options
    return replace(opener.finish(), refused=refused)


def open_typed(lines: str, options: Options = DEFAULTS) -> Opened:
    opener = _Opener(options)
    if lines:
        with opener.reporting("typed.txt"):
            content = memoryview(lines.encode(errors="replace"))
            opener.files.append(open_lines("typed.txt", content, options, "utf-8"))
    return opener.finish()


def open_folder(folder: Path, options: Options = DEFAULTS) -> Opened:
    """Open the files in a folder and in the folders just below it, or else below those. They are only mapped."""
    opener = _Opener(options, mapped=True)
    with opener.reporting(folder.name):
        if not folder.is_dir():
            raise InputError(Text("It isn't a folder."))
        found = (
            sorted(islice(_data_paths(folder, *depths), limits.MAX_FILES + 1)) for depths in (("*", "*/*"), ("*/*/*",))
        )
        paths = next(filter(None, found), [])
        limits.check_files(len(paths))
        # An archive is usually left lying beside what was unpacked from it.
        members = []
        for path in [path for path in paths if not path.name.endswith((".tar", ".tar.gz", ".tgz", ".zip"))] or paths:
            name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
            with opener.reporting(name):
                members.append((name, mapped(path)))
        opener.add_together(members)
    return opener.finish()


def mapped(path: Path) -> memoryview:
    """Return a file's bytes, which the system reads only as they are looked at."""
    try:
        with path.open("rb") as file:
            try:
                return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            except (ValueError, OSError):  # an empty file or a pipe can't be mapped
                content = file.read(limits.MAX_UNPACKED_BYTES + 1)
    except OSError as error:
        raise InputError(Text("It can't be read: {reason}.", reason=error.strerror)) from None
    limits.check_unpacked(len(content), limits.MAX_UNPACKED_BYTES)
    return memoryview(content)


def _data_paths(folder: Path, *patterns: str) -> Iterable[Path]:
    for pattern in patterns:
        for path in folder.glob(pattern):
            hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
            if path.is_file() and is_data(path.name) and not hidden:
                yield path


class _Opener:
    """Gathers files that are opened together, and holds them to one limit on memory."""

    def __init__(self, options: Options, mapped: bool = False, spare: Spare | None = None) -> None:
        self.options = options
        self.mapped = mapped
        self.room = limits.MAX_UNPACKED_BYTES
        self.spare = spare
        self.unpacked = 0
        self.unknown = 0  # files that wait to be told their record_bytes
        self.files: list[DataFile] = []
        self.problems: list[Text] = []
        self.pictures: list[Member] = []
        self.picture_notes: list[Text] = []
        self.beside_shards: list[Member] = []
        self.asks: set[OptionName] = set()

    @contextmanager
    def reporting(self, name: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            crowded = isinstance(error, limits.NoRoom) and self._room_to_unpack() < self.room
            self._report(name, self.spare.refusal if self.spare and crowded else error.args[0])
            if isinstance(error, UnknownRecords):
                self.asks |= {"record_bytes", "shape"}
                self.unknown += 1

    def uses(self) -> int:
        """Count what has been kept so far."""
        return len(self.files) + len(self.pictures) + len(self.beside_shards) + self.unknown

    def add(self, name: str, content: memoryview, depth: int = 0) -> None:
        pause()
        in_memory = not depth and not self.mapped  # an archive is counted as a whole
        if is_header(content):
            self._add_file(name, content, in_memory)
        elif is_picture(content):
            self._take(len(content) if in_memory else 0)
            self.pictures.append((name, content))
        elif is_archive(content):
            self._add_archive(name, content, depth + 1)
        elif _TFDS_FILE.fullmatch(name):
            self.beside_shards.append((name, content))
        else:
            self._add_file(name, content, in_memory)

    def add_together(self, members: Sequence[Member], depth: int = 0) -> None:
        """Add the files of a folder or an archive. Pictures keep their order, and other files are taken by name."""
        beside = beside_pictures(members, one_set=depth > 0)
        if beside:
            words = {"count": len(beside), "name": beside[0]}
            note = Text("Files beside the pictures are left out: {count:,}, such as {name}.", **words)
            self.picture_notes.append(note)
        left_out = set(beside)
        others = {name for name, content in members if name not in left_out and not is_picture(content)}
        limits.check_files(len(self.files) + len(others))
        for name, content in sorted(members, key=lambda member: member[0] if member[0] in others else ""):
            if name not in left_out:
                with self.reporting(name):
                    self.add(name, content, depth)

    def finish(self) -> Opened:
        self._use_what_is_beside_shards()
        self._open_pictures(self.pictures, "pictures")
        files = numbered_together(paired(with_one_header(self.files)))
        asks = frozenset(self.asks).union(*(file.options for file in self.files))
        extra = sum(len(file.examples) * _INDEX_BYTES + previews_size(file) for file in files)
        return Opened(tuple(files), tuple(self.problems), asks, unpacked=self.unpacked + extra)

    def _add_archive(self, name: str, content: memoryview, depth: int) -> None:
        if depth > _DEEPEST_ARCHIVE:
            raise InputError(Text("Unpack it first."))
        archive = unpack(content, self._room_to_unpack())
        self._take(archive.size)
        self.unpacked += archive.size
        for note in archive.notes or ([] if archive.members else [Text("The archive holds no data files.")]):
            self._report(name, note)
        if shard := open_shard(name, archive, self.options):
            self.files.append(shard)
            return
        # Every .npz has an x.npy or an arr_0.npy, so only its own name tells it from the next.
        prefix = f"{name}/" if name.lower().endswith(".npz") else ""
        files, pictures = len(self.files), len(self.pictures)
        self.add_together([(prefix + member, inside) for member, inside in archive.members], depth)
        # What is complete inside an archive is not mixed with what was uploaded beside it.
        if class_folders(path for path, _ in self.pictures[pictures:]):
            self._open_pictures(self.pictures[pictures:], PurePosixPath(name).name.partition(".")[0])
            del self.pictures[pictures:]
        self.files[files:] = paired(self.files[files:], last_chance=False)

    def _open_pictures(self, pictures: Sequence[Member], stem: str) -> None:
        for found in open_pictures(pictures, self.options, stem):
            if isinstance(found, DataFile):
                self.files.append(found.noting(*self.picture_notes))
                self.picture_notes.clear()
            else:
                self.problems.append(found)

    def _use_what_is_beside_shards(self) -> None:
        """Beside TFRecords these files describe the data. Anywhere else they are data."""
        folders = {PurePosixPath(file.name).parent for file in self.files if ".tfrec" in file.name}
        described = {PurePosixPath(name): content for name, content in self.beside_shards}
        for path in [path for path in described if path.parent not in folders]:
            with self.reporting(str(path)):
                self._add_file(str(path), described.pop(path), in_memory=not self.mapped)
        for at, file in enumerate(self.files):
            names = described.get(PurePosixPath(file.name).parent / "label.labels.txt")
            if names and file.labels is not None and not file.labels_are_names:
                lines = text_of(names[: limits.MB]).splitlines()
                self.files[at] = with_labels(file, file.labels, dict(enumerate(lines)))
        if described:
            listed = ", ".join(path.name for path in described)
            note = Text("These describe the data, and hold no records: {names}.", names=listed)
            self.files[0] = self.files[0].noting(note)

    def _add_file(self, name: str, content: memoryview, in_memory: bool) -> None:
        held = len(content) if in_memory else 0
        limits.check_unpacked(held, self.room)
        file = open_records(name, content, self.options, self._room_to_unpack())
        if self.options.skip_header_lines is None and repeats_header(file, self.files):
            file = open_records(name, content, replace(self.options, skip_header_lines=1), self._room_to_unpack())
        self.unpacked += file.size if file.size > len(content) else 0
        self._take(file.size if file.size > len(content) else held)
        if not content:
            note = Text(
                "The file is empty. TensorFlow skips it, or spins for ever if there is no other and no last epoch."
            )
            file = replace(file, notes=(note,))
        self.files.append(file)

    def _room_to_unpack(self) -> int:
        return min(self.room, max(0, self.spare.size - self.unpacked)) if self.spare else self.room

    def _take(self, size: int) -> None:
        limits.check_unpacked(size, self.room)
        self.room -= size

    def _report(self, name: str, what: Text) -> None:
        self.problems.append(Text("{name}: {what}", name=name, what=what))
