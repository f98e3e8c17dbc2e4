"""Reading a recording: a folder or a zip file, with a file of JSON lines for each process."""

import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from pipeline_sim.auditing.passes import Classes, Process
from pipeline_sim.auditing.recorder.journal_file import FORMAT, SUFFIX, VERSION
from pipeline_sim.core.errors import InputError, reading_from
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import t
from pipeline_sim.formats.limits import NoRoom

_LONGEST_LINE = 8_000_000
_ROWS_FOR_A_PASS = 10  # what a pass counts as, since it takes memory even when it is empty

Files = Iterable[tuple[str, IO[bytes]]]


def is_zip(start: bytes) -> bool:
    return start.startswith(b"PK\x03\x04")


def in_folder(folder: Path) -> Iterator[tuple[str, IO[bytes]]]:
    for path in sorted(folder.rglob(f"*{SUFFIX}")):
        with reading_from(path), path.open("rb") as file:
            yield str(path), file


def in_zip(name: str, zipped: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Members are read as streams, so that nothing is unpacked whole."""
    try:
        with zipfile.ZipFile(zipped) as archive:
            for member in sorted(set(archive.namelist())):
                if PurePosixPath(member).suffix == SUFFIX:
                    with archive.open(member) as file:
                        yield member, file
    except (zipfile.BadZipFile, RuntimeError, NotImplementedError) as error:
        raise InputError(t("{name} can't be read: {reason}.", name=name, reason=error)) from None


def read_processes(files: Files, names: Sequence[str], most_rows: int) -> list[Process]:
    """`names` are what the user gave, for messages. Other files of JSON lines, such as metrics, are passed over."""
    classes, seen = Classes(), set()
    processes: list[Process] = []
    for name, file in files:
        try:
            started = _started(name, file.readline(_LONGEST_LINE))
            if started is not None and (identity := (Path(name).name, started)) not in seen:  # else it is a copy
                seen.add(identity)
                processes.append(Process(classes, started))
                _read_events(name, file, processes[-1], most_rows - sum(map(_weight, processes)), most_rows)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise InputError(t("{name} can't be read: {reason}.", name=name, reason=error)) from None
    if not processes:
        raise InputError(t("{name} holds no recording. Make one with pipeline-sim record.", name=", ".join(names)))
    return sorted(processes, key=lambda process: process.started)


def _started(name: str, line: bytes) -> float | None:
    try:
        header = json.loads(line)
        if header["format"] != FORMAT:
            return None
        version, started = int(header["version"]), float(header["started"])
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return None
    if version > VERSION:
        words = {"name": name, "version": version, "known": VERSION}
        raise InputError(t("{name} is a recording of version {version}, and this program reads {known}.", **words))
    return started


def _weight(process: Process) -> int:
    return process.rows + _ROWS_FOR_A_PASS * len(process.passes) + sum(map(len, process.held.values()))


def _read_events(name: str, file: IO[bytes], process: Process, room: int, most_rows: int) -> None:
    for number, line in enumerate(iter(partial(file.readline, _LONGEST_LINE), b""), 2):
        try:
            if line.strip():
                process.add(json.loads(line))
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            if not line.endswith(b"\n") and len(line) < _LONGEST_LINE:  # the process was killed as it wrote
                return
            raise InputError(t("{name} is damaged in line {line:,}.", name=name, line=number)) from None
        if max(_weight(process), number // 4) > room:
            raise NoRoom(t("It holds more than the limit of {limit:,} records.", limit=most_rows))
        if not number % 1000:
            pause()
