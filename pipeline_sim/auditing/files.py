"""The report on whatever a user gives: recordings as folders or zip files, or logs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from pipeline_sim.auditing import recording
from pipeline_sim.auditing.judge.run import judge
from pipeline_sim.auditing.logs import reading
from pipeline_sim.auditing.logs.columns import OWN_COLUMNS
from pipeline_sim.auditing.logs.reading import Named
from pipeline_sim.auditing.logs.table import evidence_in
from pipeline_sim.auditing.recorder.journal_file import FORMAT
from pipeline_sim.auditing.report import Report
from pipeline_sim.core.errors import InputError, reading_from
from pipeline_sim.core.words import t

# The most memory that a row takes while it is judged. benchmarks/audit.py measures both.
PLAIN_ROW_BYTES, RECORDED_ROW_BYTES = 80, 200
_START = 200


def report_on(files: Sequence[Named], records: int | None = None, memory: int | None = None) -> Report:
    """With `memory`, refuse what would take more bytes than that to judge."""
    starts = [_start(*file) for file in files]
    recorded = [start is None or recording.is_zip(start) or FORMAT.encode() in start for start in starts]
    if any(recorded) and not all(recorded):
        raise InputError(t("Give either recordings or logs, and not both."))
    is_rich = any(recorded) or any(",".join(OWN_COLUMNS).encode() in (start or b"") for start in starts)
    most_rows = reading.MOST_ROWS
    if memory is not None:
        most_rows = min(most_rows, memory // (RECORDED_ROW_BYTES if is_rich else PLAIN_ROW_BYTES))
    if not any(recorded):
        return Report(evidence_in(reading.read(files, most_rows), records))
    members = (member for file, start in zip(files, starts, strict=True) for member in _members(file, start))
    return Report(judge(recording.read_processes(members, [name for name, _ in files], most_rows), records))


def _start(name: str, content: bytes | Path) -> bytes | None:
    if isinstance(content, Path) and content.is_dir():
        return None
    with reading_from(name), reading.opened(content) as file:
        return file.read(_START)


def _members(file: Named, start: bytes | None) -> Iterator[tuple[str, IO[bytes]]]:
    name, content = file
    if start is None:
        yield from recording.in_folder(Path(str(content)))
        return
    with reading_from(name), reading.opened(content) as opened:
        yield from recording.in_zip(name, opened) if recording.is_zip(start) else [(name, opened)]
