"""The one reader of delimited text, for uploads and logs alike: its delimiter, its header and its rows."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, BinaryIO

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text
from pipeline_sim.formats.labels import label_rank

if TYPE_CHECKING:
    import pandas as pd

WHOLE_LINE, SPACES = "\n", " "
DELIMITERS = "\t;|,"  # a comma comes last, since it is also found in prose and in decimals
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_PATH = re.compile(r"\S+\.[a-z]\w{1,3}|\S*\w[/\\]\S*\d\S*", re.IGNORECASE)
_PATH_AND_REST = re.compile(r"(.*?\S\.[a-z]\w{1,3})\s+(.+)", re.IGNORECASE)
_COLUMN_NAME = re.compile(r"[^\W\d]+( [^\W\d]+)?")
_LINES_SNIFFED = 70
_TITLE_LINES = 20  # that may stand above the header
_MOST_COLUMNS = 5_000  # more than a CIFAR picture has values
_ROWS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Table:
    delimiter: str
    header: tuple[str, ...]  # as it is written; a column with no name has ""
    header_lines: int = 0  # the header, and the titles above it

    @property
    def columns(self) -> tuple[str, ...]:
        """Return a different name for each column. One that lacks its own is called by its place, as in #2."""
        first = {name: at for at, name in reversed(list(enumerate(self.header)))}
        return tuple(name if name and first[name] == at else f"#{at + 1}" for at, name in enumerate(self.header))

    def frames(self, file: BinaryIO, encoding: str, dtype: Any = str) -> Iterator["pd.DataFrame"]:
        """Yield the rows under the header, some at a time, from a file at its start. An empty cell is ""."""
        import pandas as pd  # it takes 60 MB, which the home page does without

        options: dict[str, Any] = {
            "sep": "\t" if self.delimiter == WHOLE_LINE else self.delimiter,
            "names": self.columns,
            "skiprows": self.header_lines,
            "encoding": encoding,
            "encoding_errors": "replace",
            "skipinitialspace": True,
            "na_filter": False,
            "index_col": False,
        }
        try:
            with pd.read_csv(file, dtype=dtype, chunksize=_ROWS_AT_ONCE, **options) as reader:
                while True:
                    # Of a first row that is too long, pandas only warns, and drops the cells.
                    with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
                        frame = next(reader, None)
                    if frame is None:
                        return
                    yield frame
        except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
            raise InputError(Text("Its rows don't fit its header: {reason}", reason=str(error).strip())) from None


def rows(lines: Iterable[str], delimiter: str, quoted: bool = True) -> Iterator[list[str]]:
    """Yield each row's cells. A quoted cell may hold line ends, and quotes that don't pair up raise csv.Error."""
    if delimiter == SPACES:
        return map(_spaced_cells, lines)
    if quoted and delimiter != WHOLE_LINE:
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    return ([cell.strip().strip('"') for cell in line.rstrip("\n").split(delimiter)] for line in lines)


def sample_rows(lines: Sequence[str], delimiter: str) -> list[list[str]]:
    """Return the rows that aren't empty, of some lines that may end anywhere."""
    found: list[list[str]] = []
    with suppress(csv.Error):  # the sample ends inside a quoted cell, or quotes are just characters here
        found.extend(rows(lines, delimiter))
    if len(found) < min(2, len(lines)):
        found = list(rows(lines, delimiter, quoted=False))
    return [cells for cells in found if any(map(str.strip, cells))]


def sniff(lines: Sequence[str], skip: int | None = None, column: str | None = None) -> Table:
    """Find a table's form from its first lines.

    `skip` says which line is the header, or 0 for none. Or `column` is a name that the header has, in any case.
    """
    head = lines[max((skip or 0) - 1, 0) :][:_LINES_SNIFFED]
    delimiter, width = _delimiter(head)
    cells = [[cell.strip() for row in sample_rows([line], delimiter) for cell in row] for line in head]
    if skip is not None:
        names = cells[0] if skip and cells else []
        return Table(delimiter, (*names, *[""] * (width - len(names))), skip)
    if column is None:
        at = _header(cells, width)
    else:
        at = next((at for at, names in enumerate(cells[:_TITLE_LINES]) if column in map(str.lower, names)), None)
    return Table(delimiter, ("",) * width) if at is None else Table(delimiter, tuple(cells[at]), at + 1)


def _delimiter(lines: Sequence[str]) -> tuple[str, int]:
    """Return the delimiter that gives the most rows one width, and that width. csv.Sniffer fails under a title."""
    best, most = (WHOLE_LINE, 1), 0
    for delimiter in DELIMITERS + SPACES:
        found = sample_rows(lines, delimiter)
        if delimiter == SPACES and (most or 2 * sum(map(_is_listing, found)) <= len(found)):
            continue
        widths = [len(cells) for cells in found]
        for width, count in Counter(width for width in widths if 1 < width <= _MOST_COLUMNS).most_common(1):
            titles = min(widths.index(width), _TITLE_LINES) if count > 1 else 0
            if count > max(most, 0.6 * (len(widths) - titles)):
                best, most = (delimiter, width), count
    return best


def _spaced_cells(line: str) -> list[str]:
    """Split at spaces, except those inside a file's name, or inside the name of a class that follows it."""
    if not (match := _PATH_AND_REST.fullmatch(line.strip())):
        return line.split()
    path, rest = match[1], match[2].split()
    return [path, *rest] if _NUMBER.fullmatch(rest[-1]) else [path, match[2]]


def _is_listing(cells: Sequence[str]) -> bool:
    """Spaces part words too, so they count as delimiters only beside a path or between numbers."""
    return all(map(_NUMBER.fullmatch, cells)) or any(_PATH.fullmatch(cell.split()[-1]) for cell in cells[:2])


def _header(lines: Sequence[list[str]], width: int) -> int | None:
    """A header names a label that doesn't come again below it, or is words over numbers or over classes."""
    full = [at for at, cells in enumerate(lines) if len(cells) >= width and any(cells[min(1, width - 1) :])]
    comments = [at for at in full[:_TITLE_LINES] if lines[at][0].startswith("# ")]
    full = [at for at in full if at not in comments]
    for at in full[: _TITLE_LINES if width > 1 else 1]:
        names = lines[at]
        below = [[lines[other][column] for other in full if other > at] for column in range(width)]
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
    # np.savetxt writes its header as a comment.
    return next((at for at in reversed(comments) if full and at < full[0]), None)
