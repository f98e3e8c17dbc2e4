"""A log as a file: a CSV with a row for each record delivered, in order."""

import csv
import io
import re
import warnings
from collections.abc import Sequence
from itertools import islice
from typing import Any

import pandas as pd

from pipeline_sim.auditing.log_table import COLUMNS, MOST_ROWS, check_rows
from pipeline_sim.auditing.report import Report
from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import t
from pipeline_sim.formats import encodings

_SEPARATORS = ",;\t|"
_TITLE_LINES = 20  # that may stand above the header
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
    text = encodings.decode(content, encodings.detect_encoding(memoryview(content))).lstrip("\ufeff")
    content = text.encode()
    above, separator, names = _header(content)
    for name in COLUMNS:
        if names.count(name) > 1:
            raise InputError(t("There is more than one column called {name}.", name=name))
    columns = [name if name in COLUMNS else f"other {place}" for place, name in enumerate(names)]
    options: dict[str, Any] = {"sep": separator, "skiprows": above + 1, "names": columns, "nrows": MOST_ROWS + 1}
    options |= {"na_filter": False, "skipinitialspace": True, "index_col": False}
    kinds = {name: "category" if name in COLUMNS else "str" for name in columns}
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            try:
                frame: pd.DataFrame = pd.read_csv(io.BytesIO(content), dtype=kinds | {"id": "int64"}, **options)
                is_whole = not len(frame) or -(2**53) < frame["id"].min() <= frame["id"].max() < 10**11
            except (ValueError, OverflowError):
                is_whole = False
            if not is_whole:
                frame = pd.read_csv(io.BytesIO(content), dtype=kinds | {"id": "str"}, **options)
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        raise InputError(t("Its rows don't fit its header: {reason}", reason=str(error).strip())) from None
    check_rows(len(frame))
    frame = frame[[name for name in COLUMNS if name in frame]]
    return _checked(frame if is_whole else _with_text_ids(frame))


def _header(content: bytes) -> tuple[int, str, list[str]]:
    """Return how many lines come before the header, its separator, and its names in lower case."""
    lines = io.TextIOWrapper(io.BytesIO(content[:100_000]), "utf-8", "replace")
    rows = [
        (number, separator, [cell.strip().lower() for cell in next(csv.reader([line], delimiter=separator), [])])
        for number, line in enumerate(islice(lines, _TITLE_LINES))
        for separator in _SEPARATORS
    ]
    with_id = [row for row in rows if "id" in row[2]]
    if with_id:
        return max(with_id, key=lambda row: len(set(row[2]) & set(COLUMNS)))
    names = max((row[2] for row in rows[: len(_SEPARATORS)]), key=len, default=[])
    raise InputError(
        t(
            "The column id is missing. A log is a CSV whose header names id, and any of batch, label, epoch, rank "
            "and split. This one starts with {found}.",
            found=quoted(", ".join(names), 80),
        )
    )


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
