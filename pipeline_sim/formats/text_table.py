"""Text whose lines are the rows of a table: CSV, TSV, JSON Lines, or one label a line."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.words import Text
from pipeline_sim.formats import encodings
from pipeline_sim.formats.labels import candidates, could_be_classes, from_columns
from pipeline_sim.formats.limits import check_records
from pipeline_sim.formats.options import Options
from pipeline_sim.formats.table import Table, rows, sample_rows, sniff
from pipeline_sim.formats.text_lines import lone_cr, open_text, unit_bytes

_JSON = "json"  # in place of a delimiter
_TOTAL = re.compile(r'\W*((grand )?(totals?|sum)|合计|总计|合計|總計)[:："\s]*[\t;|,]', re.IGNORECASE)
_OBJECTS_SNIFFED = 50
_LINES_SAMPLED = 5_000


def open_lines(name: str, content: memoryview, options: Options, encoding: str) -> DataFile:
    """Open text as TextLineReader does. If it has a header or labels, its rows are the records."""
    sample = list(islice(_lines(content[: encodings.SAMPLE_BYTES], encoding), _LINES_SAMPLED))
    table = _sniff(sample, options.skip_header_lines)
    skip = table.header_lines
    file = open_text(name, content, skip, encoding)
    file = replace(file, columns=table.columns, options=file.options | {"label"}, only_labels=len(table.columns) == 1)
    if skip and options.skip_header_lines is None:
        note = Text("Line {line} is taken for the header, so the records start after it.", line=skip)
        file = replace(file, notes=(*file.notes, note))
    body = sample[skip:]
    first_rows = list(_json_rows(body, table)) if table.delimiter == _JSON else sample_rows(body, table.delimiter)
    columns = [
        column
        for column in candidates(table.columns, options.label)
        if column == options.label or could_be_classes(column, _column(first_rows, table, column))
    ]
    if skip and len(table.columns) > 1 and not columns and options.label is None:
        file = replace(
            file, notes=(*file.notes, Text("No column looks like classes. If one is, choose it as the labels."))
        )
    guessed_header = skip > 0 and options.skip_header_lines is None
    if not columns and not guessed_header:
        return file
    try:
        tidied, cells = _read(file, content, encoding, table, columns, quoted=True)
    except csv.Error:
        tidied, cells = _read(file, content, encoding, table, columns, quoted=False)
    result = from_columns(tidied, cells, options.label)
    return result if guessed_header or result.labels is not None else file


def _read(
    file: DataFile, content: memoryview, encoding: str, table: Table, columns: Sequence[str], quoted: bool
) -> tuple[DataFile, dict[str, list[object]]]:
    """Return the file with one record for each row, and the cells of some columns."""
    lines = _lines(content, encoding)
    saved = io.BytesIO()
    saved.writelines(line.rstrip("\n").encode() + b"\n" for line in islice(lines, table.header_lines))
    cells: dict[str, list[object]] = {column: [] for column in columns}
    known: dict[object, object] = {}  # so that a million rows share ten strings
    totals: list[int] = []  # the first two rows that begin like one
    places, width = [(table.columns.index(column), found) for column, found in cells.items()], len(table.header)
    count = 0
    for count, (text, row) in enumerate(_written_rows(lines, table, quoted), 1):
        check_records(count)
        saved.write(text.rstrip("\n").replace("\n", " ").encode() + b"\n")
        for at, found in places:
            cell = _cell(row, at, width)
            found.append(known.setdefault(cell, cell))
        if len(totals) < 2 and _TOTAL.match(text):
            totals.append(count)
    if totals == [count]:
        note = Text("The last row looks like a total. It counts as a record, so delete it if it is none.")
        file = replace(file, notes=(*file.notes, note))
    if count == len(file.examples) and unit_bytes(encoding) == 1 and lone_cr(content, encoding) is None:
        return replace(file, repaired=None), cells
    note = Text("It is shown as if saved again in UTF-8, with one row on each line and no empty rows.")
    examples = open_text(file.name, saved.getbuffer(), table.header_lines, "utf-8").examples
    return replace(file, examples=examples, repaired=None, notes=(*file.notes, note)), cells


def _lines(content: memoryview, encoding: str) -> Iterator[str]:
    return encodings.text_stream(io.BytesIO(content), encoding)


def _column(some_rows: Iterable[Sequence[object]], table: Table, column: str) -> list[object]:
    at = table.columns.index(column)
    return [_cell(row, at, len(table.header)) for row in some_rows]


def _cell(row: Sequence[object], at: int, width: int) -> object:
    # With a cell too many, a delimiter was not quoted, and the columns have shifted.
    return row[at] if at < len(row) and not any(row[width:]) else None


def _written_rows(lines: Iterable[str], table: Table, quoted: bool) -> Iterator[tuple[str, Sequence[object]]]:
    """Yield the rows that aren't empty, each as it is written and as cells."""
    taken: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    for cells in _json_rows(noted(), table) if table.delimiter == _JSON else rows(noted(), table.delimiter, quoted):
        if (text := "".join(taken)).strip(f' "\n{table.delimiter}'):
            yield text, cells
        taken.clear()


def _json_rows(lines: Iterable[str], table: Table) -> Iterator[Sequence[object]]:
    for each in map(_object, lines):
        values = map(each.get, table.header)
        yield [json.dumps(one, ensure_ascii=False) if isinstance(one, list | dict | bool) else one for one in values]


def _object(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _sniff(sample: Sequence[str], skip: int | None) -> Table:
    objects = [_object(line) for line in sample[skip:][:_OBJECTS_SNIFFED] if line.strip()]
    if 2 * sum(map(bool, objects)) > len(objects):
        return Table(_JSON, tuple({key: None for each in objects for key in each}), skip or 0)
    return sniff(sample, skip)
