"""Reading logs as people and spreadsheets save them."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from pipeline_sim.auditing.logs.columns import COLUMNS, OWN_COLUMNS, Gatherer, Log
from pipeline_sim.core.errors import InputError, quoted, reading_from
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import t
from pipeline_sim.formats.encodings import CHUNK_BYTES, SAMPLE_BYTES, encoding_of, text_stream
from pipeline_sim.formats.limits import NoRoom
from pipeline_sim.formats.table import Table, sniff

MOST_ROWS = 10_000_000
_SPARE_LINES = 100  # for each file's title, header and blank end
_NEEDED = ("epoch", "rank", "split", "batch")  # in every row, or in none
_ROUNDED = r"\d([.,]\d+)?E\+\d\d"  # as a spreadsheet writes a long number

Named = tuple[str, bytes | Path]  # a file's name, and its content or its place


class _TextIds(Exception):
    """The ids are not all whole numbers."""


def check_rows(count: int, limit: int = MOST_ROWS) -> None:
    if count > limit:
        raise NoRoom(t("A log can have at most {limit:,} rows. Audit fewer epochs.", limit=limit))


def read(logs: Sequence[Named], most_rows: int = MOST_ROWS) -> Log:
    """Read one log, or several ranks' logs as one."""
    check_rows(sum(_lines(*log) - _SPARE_LINES for log in logs), most_rows)
    try:
        return _gathered(logs, "int64", most_rows)
    except _TextIds:
        pass  # read again outside of this block, which holds on to the first attempt
    return _gathered(logs, "str", most_rows)


def opened(content: bytes | Path) -> BinaryIO:
    return content.open("rb") if isinstance(content, Path) else io.BytesIO(content)


def _lines(name: str, content: bytes | Path) -> int:
    with reading_from(name), opened(content) as file:
        return sum(part.count(b"\n") for part in iter(partial(file.read, CHUNK_BYTES), b""))


def _gathered(logs: Sequence[Named], id_kind: str, most_rows: int) -> Log:
    gatherer, columns = Gatherer(), None
    loops: dict[tuple[object, ...], int] = {}  # which log has each rank's epochs
    for place, (name, content) in enumerate(logs):
        try:
            for frame in _frames(content, id_kind):
                pause()
                if set(frame) != (columns := columns or set(frame)):
                    raise InputError(t("It has other columns than {first}.", first=logs[0][0]))
                if len(logs) > 1:
                    frame = frame if "rank" in frame else frame.assign(rank=place)
                    _check_ranks(frame, place, loops, logs)
                check_rows(gatherer.rows + len(frame), most_rows)
                gatherer.add(frame)
        except InputError as error:
            raise type(error)(f"{name}: {error}") from None
    return gatherer.log()


def _check_ranks(frame: pd.DataFrame, place: int, loops: dict[tuple[object, ...], int], logs: Sequence[Named]) -> None:
    for loop in frame[[name for name in ("rank", "epoch", "split") if name in frame]].drop_duplicates().to_numpy():
        if (first := loops.setdefault(tuple(loop), place)) != place:
            raise InputError(
                t(
                    "It says rank {rank}, and so does {first}. Give each process its own rank, or audit them apart.",
                    rank=loop[0],
                    first=logs[first][0],
                )
            )


def _frames(content: bytes | Path, id_kind: str) -> Iterator[pd.DataFrame]:
    with opened(content) as file:
        encoding = encoding_of(file.read(SAMPLE_BYTES))
    with opened(content) as file:
        table = _table(text_stream(file, encoding).readlines(SAMPLE_BYTES))
    wanted = [name for name in (OWN_COLUMNS if table.header == OWN_COLUMNS else COLUMNS) if name in table.columns]
    kinds = {name: "category" if name in COLUMNS else "str" for name in table.columns} | {"id": id_kind}
    kept: list[str] = []
    with opened(content) as file:
        for frame in _whole_ids(table.frames(file, encoding, kinds), id_kind):
            frame = frame[wanted] if id_kind == "int64" else _with_text_ids(frame[wanted])
            if len(frame):
                # A column that starts empty is left out, and must then stay empty.
                kept = kept or [name for name in wanted if name not in _NEEDED or (frame[name] != "").any()]
                yield _checked(frame, kept)
    if not kept:
        raise InputError(t("There are no rows under the header."))


def _whole_ids(frames: Iterator[pd.DataFrame], id_kind: str) -> Iterator[pd.DataFrame]:
    """Ids that are large may have been rounded, which only their text shows."""
    try:
        for frame in frames:
            if id_kind == "int64" and len(frame) and not -(2**53) < frame["id"].min() <= frame["id"].max() < 10**11:
                raise _TextIds
            yield frame
    except InputError:
        raise
    except (ValueError, OverflowError):
        raise _TextIds from None


def _table(lines: Sequence[str]) -> Table:
    """Return a log's form, with its columns' names in lower case."""
    table = sniff(lines, column="id")
    if not table.header_lines:
        raise InputError(
            t(
                "The column id is missing. A log is a CSV whose header names id, and any of batch, label, epoch, rank "
                "and split. This one starts with {found}.",
                found=quoted(", ".join(sniff(lines, skip=1).header), 80),
            )
        )
    names = tuple(name.lower() for name in table.header)
    for name in COLUMNS:
        if names.count(name) > 1:
            raise InputError(t("There is more than one column called {name}.", name=name))
    return replace(table, header=names)


def _with_text_ids(frame: pd.DataFrame) -> pd.DataFrame:
    """Leave out empty rows, and the headers of logs that were joined end to end."""
    frame = frame.assign(id=frame["id"].str.strip())
    unwanted = frame["id"].isin(["id", "Id", "ID"]) | (frame == "").all(axis="columns")
    frame = frame[~unwanted]
    if len(rounded := [each for each in frame["id"][:1000] if re.fullmatch(_ROUNDED, each)]):
        raise InputError(t("A spreadsheet has rounded the ids, as in {id}. Save that column as text.", id=rounded[0]))
    return frame


def _checked(frame: pd.DataFrame, kept: list[str]) -> pd.DataFrame:
    for name in (name for name in (*_NEEDED, "id") if name in frame):
        empty = frame[name] == ""
        if empty.any() if name in kept else not empty.all():
            row = empty.index[empty][0] + 1 if name in kept else 1
            raise InputError(t("{name} is empty in row {row:,} under the header.", name=name, row=row))
    return frame[kept]
