"""Text whose lines are the rows of a table: CSV, TSV, a list of paths, JSON, or one label a line."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.words import Text
from pipeline_sim.formats import encodings
from pipeline_sim.formats.json_rows import as_json_lines, doubts_about, json_rows, keys_of
from pipeline_sim.formats.labels import candidates, could_be_classes, from_columns
from pipeline_sim.formats.limits import check_records
from pipeline_sim.formats.options import Options
from pipeline_sim.formats.table import Table, rows, sample_rows, sniff
from pipeline_sim.formats.text_lines import lone_cr, open_text, unit_bytes

_JSON = "json"  # in place of a delimiter
_TOTAL = re.compile(r"\W*((grand )?(totals?|sum)|合计|总计|合計|總計)[:：\s]*", re.IGNORECASE)
_LINES_SAMPLED = 5_000

Row = Sequence[object]


def open_lines(name: str, content: memoryview, options: Options, encoding: str) -> DataFile:
    """Open text as TextLineReader does. If it has a header or labels, its rows are the records."""
    sample = _sample(content, encoding)
    if json_lines := as_json_lines(content, encoding, sample):
        file = _open_table(name, memoryview(json_lines), replace(options, skip_header_lines=0), "utf-8")
        note = Text("It is one JSON document, and is shown as if saved again with one row on each line.")
        return replace(file.noting(note), detected=Text("JSON rows"), converted=True, size=len(json_lines))
    return _open_table(name, content, options, encoding).noting(*doubts_about(sample))


def _open_table(name: str, content: memoryview, options: Options, encoding: str) -> DataFile:
    sample, given = _sample(content, encoding), options.skip_header_lines
    table = Table(_JSON, keys, given or 0) if (keys := keys_of(sample[given:])) else sniff(sample, given)
    skip, body = table.header_lines, sample[table.header_lines :]
    file = open_text(name, content, skip, encoding)
    file = replace(file, columns=table.columns, options=file.options | {"label"}, only_labels=len(table.columns) == 1)
    guessed_header = skip > 0 and given is None
    if guessed_header:
        file = file.noting(Text("Line {line} is taken for the header, so the records start after it.", line=skip))
    first_rows = list(json_rows(body, keys)) if keys else sample_rows(body, table.delimiter)
    first_cells, _ = _columns(first_rows, table, candidates(table.columns, options.label))
    columns = [name for name, cells in first_cells.items() if name == options.label or could_be_classes(name, cells)]
    if skip and len(table.columns) > 1 and not columns and options.label is None:
        file = file.noting(Text("No column looks like classes. If one is, choose it as the labels."))
    if not columns and not guessed_header:
        return file
    try:
        by_row = _read(file, content, encoding, table, columns, options.label, quoted=True)
    except csv.Error:
        by_row = _read(file, content, encoding, table, columns, options.label, quoted=False)
    return by_row if guessed_header or by_row.labels is not None else file


def _read(
    file: DataFile,
    content: memoryview,
    encoding: str,
    table: Table,
    columns: Sequence[str],
    chosen: str | None,
    quoted: bool,
) -> DataFile:
    """Return the file with one record for each row, and with the labels in the best of `columns`."""

    def body() -> Iterator[Row]:
        return _rows(islice(_lines(content, encoding), table.header_lines, None), table, quoted)

    cells, (count, last) = _columns(body(), table, columns)
    if _is_total(last) and sum(map(_is_total, body())) == 1:
        file = file.noting(Text("The last row looks like a total. It counts as a record, so delete it if it is none."))
    if count != len(file.examples) or unit_bytes(encoding) > 1 or lone_cr(content, encoding) is not None:
        saved = _saved_again(_lines(content, encoding), table, quoted)
        file = replace(file, examples=open_text(file.name, saved, table.header_lines, "utf-8").examples, converted=True)
        file = file.noting(Text("It is shown as if saved again in UTF-8, with one row on each line and no empty rows."))
    return from_columns(replace(file, repaired=None), cells, chosen)


def _lines(content: memoryview, encoding: str) -> Iterator[str]:
    return encodings.text_stream(io.BytesIO(content), encoding)


def _sample(content: memoryview, encoding: str) -> list[str]:
    return list(islice(_lines(content[: encodings.SAMPLE_BYTES], encoding), _LINES_SAMPLED))


def _rows(lines: Iterable[str], table: Table, quoted: bool) -> Iterator[Row]:
    if table.delimiter == _JSON:
        return filter(None, json_rows(lines, table.header))
    return filter(any, rows(lines, table.delimiter, quoted))


def _columns(
    some_rows: Iterable[Row], table: Table, columns: Sequence[str]
) -> tuple[dict[str, list[object]], tuple[int, Row]]:
    """Return the cells of some columns, and the last row with its number."""
    cells: dict[str, list[object]] = {column: [] for column in columns}
    places, width = [(table.columns.index(column), found) for column, found in cells.items()], len(table.header)
    known: dict[object, object] = {}  # so that a million rows share ten strings
    last: tuple[int, Row] = 0, ()
    for last in enumerate(some_rows, 1):
        row = last[1]
        # With a cell too many, a delimiter was not quoted, and the columns have shifted.
        shifted = len(row) > width and any(row[width:])
        for at, found in places:
            cell = None if shifted or at >= len(row) else row[at]
            found.append(known.setdefault(cell, cell))
    check_records(last[0])
    return cells, last


def _is_total(row: Row) -> bool:
    return len(row) > 1 and _TOTAL.fullmatch(str(next(filter(None, row), ""))) is not None


def _saved_again(lines: Iterator[str], table: Table, quoted: bool) -> memoryview:
    """Return the table in UTF-8, with each row as it is written but on one line."""
    saved = io.BytesIO()
    saved.writelines(line.encode() for line in islice(lines, table.header_lines))
    taken: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            if taken or line.strip(' "\t\n,;|'):
                taken.append(line.rstrip("\n"))
            yield line

    for _ in _rows(noted(), table, quoted):
        saved.write(" ".join(taken).encode() + b"\n")
        taken.clear()
    return saved.getbuffer()
