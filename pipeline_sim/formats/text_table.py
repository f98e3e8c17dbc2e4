"""Text whose lines are the rows of a table: CSV, TSV, JSON Lines, or one label a line."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.words import Text
from pipeline_sim.formats import encodings
from pipeline_sim.formats.labels import candidates, could_be_classes, from_columns, label_rank
from pipeline_sim.formats.limits import check_records
from pipeline_sim.formats.options import Options
from pipeline_sim.formats.text_lines import lone_cr, open_text

_DELIMITERS = "\t;|,"  # a comma comes last, since it is also found in prose and in decimals
_JSON, _WHOLE_LINE = "json", "\n"
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_COLUMN_NAME = re.compile(r"[^\W\d]+( [^\W\d]+)?")
_TOTAL = re.compile(r'\W*((grand )?(totals?|sum)|合计|总计|合計|總計)[:："\s]*[\t;|,]', re.IGNORECASE)
_LINES_SNIFFED = 50
_LINES_SAMPLED = 5_000
_LATEST_HEADER = 10
_MOST_COLUMNS = 5_000  # more than a CIFAR picture has values

TableRow = tuple[str, Any]  # as it is written, and its cells: a list, or JSON's dictionary


@dataclass(frozen=True)
class Table:
    delimiter: str
    columns: tuple[str, ...]
    header_lines: int = 0

    def cell(self, cells: Any, column: str) -> object:
        if self.delimiter == _JSON:
            value = cells.get(column)
            return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict | bool) else value
        at = self.columns.index(column)
        # With a cell too many, a delimiter was not quoted, and the columns have shifted.
        return cells[at] if at < len(cells) and not any(cells[len(self.columns) :]) else None


def open_lines(name: str, content: memoryview, options: Options, encoding: str) -> DataFile:
    """Open text as TextLineReader does. If it has a header or labels, its rows are the records."""
    sample = list(islice(_lines(content[: 4 * encodings.SAMPLE_BYTES], encoding), _LINES_SAMPLED))
    table = _sniff(sample, options.skip_header_lines)
    skip = table.header_lines
    file = open_text(name, content, skip, encoding)
    file = replace(file, columns=table.columns, options=file.options | {"label"}, only_labels=len(table.columns) == 1)
    if skip and options.skip_header_lines is None:
        note = Text("Line {line} is taken for the header, so the records start after it.", line=skip)
        file = replace(file, notes=(*file.notes, note))
    rows = _all_rows(sample[skip:], table.delimiter)
    columns = [
        column
        for column in candidates(table.columns, options.label)
        if column == options.label or could_be_classes(column, [table.cell(cells, column) for _, cells in rows])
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
    count = 0
    for count, (text, row) in enumerate(_rows(lines, table.delimiter, quoted), 1):
        check_records(count)
        saved.write(text.rstrip("\n").replace("\n", " ").encode() + b"\n")
        for column, found in cells.items():
            cell = table.cell(row, column)
            found.append(known.setdefault(cell, cell))
        if len(totals) < 2 and _TOTAL.match(text):
            totals.append(count)
    if totals == [count]:
        note = Text("The last row looks like a total. It counts as a record, so delete it if it is none.")
        file = replace(file, notes=(*file.notes, note))
    if count == len(file.examples) and encodings.unit_bytes(encoding) == 1 and lone_cr(content, encoding) is None:
        return replace(file, repaired=None), cells
    note = Text("It is shown as if saved again in UTF-8, with one row on each line and no empty rows.")
    examples = open_text(file.name, saved.getbuffer(), table.header_lines, "utf-8").examples
    return replace(file, examples=examples, repaired=None, notes=(*file.notes, note)), cells


def _lines(content: memoryview, encoding: str) -> Iterator[str]:
    text = io.TextIOWrapper(io.BytesIO(content), encoding, "replace")
    if first := text.readline().removeprefix("\ufeff"):
        yield first
    yield from text


def _rows(lines: Iterable[str], delimiter: str, quoted: bool = True) -> Iterator[TableRow]:
    """Yield the rows that aren't empty. A quoted cell may hold line ends."""
    if delimiter == _JSON:
        yield from ((line, _object(line)) for line in lines if line.strip())
        return
    taken: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    if quoted and delimiter != _WHOLE_LINE:
        parsed: Iterable[list[str]] = csv.reader(noted(), delimiter=delimiter, skipinitialspace=True, strict=True)
    else:
        parsed = ([cell.strip().strip('"') for cell in line.rstrip("\n").split(delimiter)] for line in noted())
    for cells in parsed:
        if any(map(str.strip, cells)):
            yield "".join(taken), cells
        taken.clear()


def _all_rows(lines: Sequence[str], delimiter: str) -> list[TableRow]:
    rows: list[TableRow] = []
    try:
        rows.extend(_rows(lines, delimiter))
    except csv.Error:  # the sample ends inside a quoted cell, or quotes are just characters here
        return rows if len(rows) > 1 else list(_rows(lines, delimiter, quoted=False))
    return rows


def _object(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _sniff(sample: Sequence[str], skip: int | None) -> Table:
    """Find the delimiter that gives most rows one width, and then the header, unless `skip` says where it ends."""
    head = sample[max((skip or 0) - 1, 0) :][:_LINES_SNIFFED]
    objects = [cells for _, cells in _rows(head, _JSON)]
    if 2 * sum(map(bool, objects)) > len(objects):
        return Table(_JSON, tuple({key: None for cells in objects for key in cells}), skip or 0)
    delimiter, width, best = _WHOLE_LINE, 1, 0.6
    for each in _DELIMITERS:
        widths = [len(cells) for _, cells in _all_rows(head, each)]
        for size, count in Counter(widths).most_common(1):
            if 1 < size <= _MOST_COLUMNS and count / len(widths) > best:
                delimiter, width, best = each, size, count / len(widths)
    lines = [[cell for _, cells in _all_rows([line], delimiter) for cell in cells] for line in head]
    at = _header(lines, width) if skip is None else 0 if skip and lines else None
    names = [name.strip() for name in lines[at]] if at is not None else []
    names += [""] * (width - len(names))
    columns = (name if name and name not in names[:at] else f"#{at + 1}" for at, name in enumerate(names))
    return Table(delimiter, tuple(columns), skip or (0 if at is None else at + 1))


def _header(lines: Sequence[list[str]], width: int) -> int | None:
    """A header names a label that doesn't come again below it, or is words over numbers or over classes."""
    full = [at for at, cells in enumerate(lines) if len(cells) >= width and any(cells[min(1, width - 1) :])]
    for at in full[: _LATEST_HEADER if width > 1 else 1]:
        names = [name.strip() for name in lines[at]]
        below = [[lines[other][column].strip() for other in full if other > at] for column in range(width)]
        named = any(
            label_rank(name) is not None and name not in cells for name, cells in zip(names, below, strict=False)
        )
        over_numbers = any(any(cells) and all(map(_NUMBER.fullmatch, filter(None, cells))) for cells in below)
        if width == 1:  # a list of words may well begin with "class"
            return at if named and (over_numbers or len(set(below[0])) < len(below[0])) else None
        is_text = not any(map(_NUMBER.fullmatch, names))
        over_classes = all(map(_COLUMN_NAME.fullmatch, names)) and any(
            name not in cells and 2 * len(set(cells)) <= len(cells) >= 4
            for name, cells in zip(names, below, strict=False)
        )
        if (named and is_text) or (at == full[0] and (named or over_classes or (over_numbers and is_text))):
            return at
    return None
