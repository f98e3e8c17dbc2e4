"""Writing the log of audit(loader). Ranks can share one file, and nothing but an earlier log is ever replaced."""

import codecs
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryFile

from pipeline_sim.auditing.logs.columns import COLUMNS, CONTENT, OWN_COLUMNS
from pipeline_sim.auditing.recorder.journal import Event
from pipeline_sim.core.errors import InputError, writing_to
from pipeline_sim.core.words import t
from pipeline_sim.formats.spreadsheet import to_csv
from pipeline_sim.formats.table import Table

_HEADERS = [",".join(names).encode() for names in (OWN_COLUMNS, COLUMNS, COLUMNS[:-1])]  # now, and as released
_LONGEST_WAIT = 600  # seconds, for the other ranks to write


def check_writable(path: Path) -> None:
    """Called before the first epoch, so that no work is lost."""
    with writing_to(path):
        TemporaryFile(dir=path.parent).close()
        if _header(path) not in (b"", *_HEADERS):
            raise InputError(t("{name} exists, and is not a log of an audit. Give another name.", name=path))


def write(path: Path, events: Sequence[Event], rank: int, other_ranks: range | None) -> None:
    """Keep the rows that `other_ranks` have written there."""
    header, _, mine = to_csv(OWN_COLUMNS, _rows(events)).partition(b"\r\n")
    with writing_to(path), _alone(path) as draft:
        check_writable(path)
        with draft.open("wb") as file:
            file.write(header + b"\r\n")
            if other_ranks and _header(path) == _HEADERS[0]:
                keep = [str(other) for other in other_ranks if other != rank]
                with path.open("rb") as earlier:
                    for frame in Table(",", OWN_COLUMNS, 1).frames(earlier, "utf-8"):
                        frame[frame["rank"].isin(keep)].to_csv(file, header=False, index=False, lineterminator="\r\n")
            file.write(mine)
        draft.replace(path)


def _header(path: Path) -> bytes:
    if not path.exists():
        return b""
    with path.open("rb") as file:
        line = file.readline(200)
    return line.removeprefix(codecs.BOM_UTF8).rstrip() or line


@contextmanager
def _alone(path: Path) -> Iterator[Path]:
    """Making a folder is a lock on every system. Yield a place in it to write to."""
    lock, deadline = path.with_name(f"{path.name}.lock"), time.monotonic() + _LONGEST_WAIT
    while True:
        try:
            lock.mkdir()
            break
        except FileExistsError:
            if time.monotonic() > deadline:
                raise InputError(
                    t("Another process is writing the log. If none is, delete {name}.", name=lock)
                ) from None
            time.sleep(0.05)
    try:
        yield lock / path.name
    finally:
        (lock / path.name).unlink(missing_ok=True)
        lock.rmdir()


def _rows(events: Sequence[Event]) -> Iterator[list[object]]:
    """The last row of each pass carries the events that are no batches: its loader, its end, and empty passes."""
    filled = {event["pass"] for event in events if event["event"] == "batch"}
    last: list[object] = []
    others: list[Event] = []
    epochs: dict[str, int] = {}
    for event in events:
        if event["event"] == "pass":
            loader, step = event["loader"], 0
            epochs[loader["role"]] = epochs.get(loader["role"], -1) + 1
            if event["pass"] in filled and last:
                yield [*last, json.dumps(others)]
                last, others = [], []
        if event["event"] != "batch":
            others.append(event)
            continue
        for record in _records(event):
            yield from [[*last, ""]] * bool(last)
            last = [epochs[loader["role"]], loader["rank"], loader["role"], step, *record]
        step += 1
    yield from [[*last, json.dumps(others)]] * bool(last)


def _records(batch: Event) -> Iterator[tuple[object, ...]]:
    size = batch["size"]
    content, stored = ([f"{CONTENT}{each:x}" for each in batch.get(name, ())] for name in ("hash", "stored"))
    ids = batch.get("id") or batch.get("index") or content or [CONTENT] * size
    known = (batch.get("label"), *([batch.get(name, "")] * size for name in ("worker", "width")), content, stored)
    return zip(ids, *(values or repeat("", size) for values in known), strict=True)
