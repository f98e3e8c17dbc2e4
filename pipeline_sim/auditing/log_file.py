"""A log as a file: a CSV with a row for each record delivered, in order."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from pipeline_sim.auditing.log_table import COLUMNS, check_rows
from pipeline_sim.auditing.report import Report
from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import t
from pipeline_sim.formats.encodings import SAMPLE_BYTES, encoding_of, text_stream
from pipeline_sim.formats.table import Table, sniff

_ROUNDED = r"\d([.,]\d+)?E\+\d\d"  # as a spreadsheet writes a long number


def read_logs(logs: Sequence[tuple[str, bytes]], records: int | None = None) -> Report:
    """Report on one log, or on several ranks' logs together. Each is a name and its content."""
    frames = []
    for name, content in logs:
        try:
            frames.append(_read(content))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        if set(frames[-1]) != set(frames[0]):
            raise InputError(t("{name} has other columns than {first}.", name=name, first=logs[0][0]))
    if len(frames) == 1:
        return Report(frames[0], records)
    if "rank" not in frames[0]:
        frames = [frame.assign(rank=rank) for rank, frame in enumerate(frames)]
    if len({frame["id"].dtype.kind for frame in frames}) > 1:
        frames = [frame.astype({"id": str}) for frame in frames]
    return Report(pd.concat(frames), records)


def _read(content: bytes) -> pd.DataFrame:
    encoding = encoding_of(content)
    table = _table(text_stream(io.BytesIO(content), encoding).readlines(SAMPLE_BYTES))

    def read(id_kind: str) -> pd.DataFrame:
        kinds = {name: "category" if name in COLUMNS else "str" for name in table.columns} | {"id": id_kind}
        frames, count = [], 0
        for frame in table.frames(io.BytesIO(content), encoding, kinds):
            check_rows(count := count + len(frame))
            frames.append(frame[[name for name in COLUMNS if name in frame]])
        return pd.concat(frames)

    try:
        frame = read("int64")
        is_whole = not len(frame) or -(2**53) < frame["id"].min() <= frame["id"].max() < 10**11
    except InputError:
        raise
    except (ValueError, OverflowError):
        is_whole = False
    return _checked(frame if is_whole else _with_text_ids(read("str")))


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


def _checked(frame: pd.DataFrame) -> pd.DataFrame:
    if not len(frame):
        raise InputError(t("There are no rows under the header."))
    for name in frame.columns:
        empty = frame[name] == ""
        if empty.all() and name != "id":
            frame = frame.drop(columns=name)
        elif empty.any() and name != "label":
            raise InputError(t("{name} is empty in row {row:,} under the header.", name=name, row=empty.idxmax() + 1))  # type: ignore[operator]
    return frame
