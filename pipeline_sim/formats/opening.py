"""The way in for the learner's own data: uploads, typed lines, or a folder on the server."""

import mmap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from pipeline_sim.errors import InputError
from pipeline_sim.formats import limits
from pipeline_sim.formats.archive import is_archive, is_data, unpack
from pipeline_sim.formats.datafile import DataFile
from pipeline_sim.formats.detect import Options, open_records
from pipeline_sim.formats.picture_records import picture_features
from pipeline_sim.formats.pictures import open_picture, picture_format
from pipeline_sim.formats.text_lines import open_text
from pipeline_sim.formats.tf_example import pack_example
from pipeline_sim.formats.tfrecord import frame, is_header
from pipeline_sim.formats.tfrecord_file import open_tfrecord
from pipeline_sim.words import Text

DEFAULTS = Options()


@dataclass(frozen=True)
class Opened:
    files: tuple[DataFile, ...] = ()
    problems: tuple[Text, ...] = ()  # each names a file that couldn't be read, or not all of it, and says why


def open_uploads(uploads: Sequence[tuple[str, bytes]], options: Options = DEFAULTS) -> Opened:
    """Open (name, content) pairs. A file that can't be read becomes a problem, and costs the others nothing."""
    opener = _Opener(options)
    for count, (name, content) in enumerate(uploads, 1):
        with opener.reporting(name):
            limits.check_files(count)
            if len(content) > limits.MAX_FILE_BYTES:
                limit = limits.MAX_FILE_BYTES // limits.MB
                raise InputError(Text("It is larger than the limit of {limit} MB.", limit=limit))
            opener.add(name, memoryview(content))
        if count > limits.MAX_FILES:
            break
    return opener.finish()


def open_typed(lines: str, options: Options = DEFAULTS) -> Opened:
    opener = _Opener(options)
    if lines:
        with opener.reporting("typed.txt"):
            content = memoryview(lines.encode(errors="replace"))
            opener.files.append(open_text("typed.txt", content, options.skip_header_lines))
    return opener.finish()


def open_folder(folder: Path, options: Options = DEFAULTS) -> Opened:
    """Open the files in a folder and in the folders just below it. They are mapped, so their size is no concern."""
    opener = _Opener(options, mapped=True)
    with opener.reporting(folder.name):
        if not folder.is_dir():
            raise InputError(Text("It isn't a folder."))
        paths = sorted(islice(_data_paths(folder), limits.MAX_FILES + 1))
        limits.check_files(len(paths))
        # An archive is usually left lying beside what was unpacked from it.
        for path in [path for path in paths if not path.name.endswith((".tar", ".tar.gz", ".tgz"))] or paths:
            name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
            with opener.reporting(name):
                opener.add(name, mapped(path))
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


def _data_paths(folder: Path) -> Iterable[Path]:
    for pattern in ("*", "*/*"):
        for path in folder.glob(pattern):
            if path.is_file() and all(map(is_data, path.relative_to(folder).parts)):
                yield path


class _Opener:
    """Gathers files that are opened together, and holds them to one limit on memory."""

    def __init__(self, options: Options, mapped: bool = False) -> None:
        self.options = options
        self.mapped = mapped
        self.room = limits.MAX_UNPACKED_BYTES
        self.files: list[DataFile] = []
        self.problems: list[Text] = []
        self.picture_records: list[bytes] = []
        self.picture_notes: list[Text] = []

    @contextmanager
    def reporting(self, name: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._report(name, error.args[0])

    def add(self, name: str, content: memoryview) -> None:
        if is_header(content) or not is_archive(content):
            self._add_file(name, content, in_memory=not self.mapped)
            return
        archive = unpack(content, self.room)
        self._take(archive.size)
        for note in archive.notes or ([] if archive.members else [Text("The archive holds no data files.")]):
            self._report(name, note)
        for member, member_content in archive.members:
            with self.reporting(member):
                self._add_file(member, member_content, in_memory=False)

    def finish(self) -> Opened:
        if self.picture_records:
            file = open_tfrecord("pictures.tfrecord", memoryview(b"".join(self.picture_records)))
            detected = Text("PNG or JPEG pictures, packed as one TFRecord")
            self.files.append(replace(file, detected=detected, notes=(*self.picture_notes, *file.notes)))
        return Opened(tuple(self.files), tuple(self.problems))

    def _add_file(self, name: str, content: memoryview, in_memory: bool) -> None:
        if picture_format(content) and not is_header(content):
            picture, notes = open_picture(name, bytes(content))
            self._take(picture.nbytes)
            features = picture_features(picture) | {"filename": [name.encode(errors="replace")]}
            self.picture_records.append(frame(pack_example(features)))
            self.picture_notes += notes
            return
        held = len(content) if in_memory else 0
        limits.check_unpacked(held, self.room)
        file = open_records(name, content, self.options, self.room)
        self._take(file.size if file.size > len(content) else held)
        if not content:
            note = Text(
                "The file is empty. TensorFlow skips it, or spins for ever if there is no other and no last epoch."
            )
            file = replace(file, notes=(note,))
        self.files.append(file)

    def _take(self, size: int) -> None:
        limits.check_unpacked(size, self.room)
        self.room -= size

    def _report(self, name: str, what: Text) -> None:
        self.problems.append(Text("{name}: {what}", name=name, what=what))
