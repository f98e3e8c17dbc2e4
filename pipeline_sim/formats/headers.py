"""One reader skips the same number of lines in every file, so text files that are opened together must agree."""

from collections.abc import Sequence
from dataclasses import replace

from pipeline_sim.core.datafile import DataFile, Example, LazyExamples
from pipeline_sim.core.words import Text
from pipeline_sim.formats.table import DELIMITERS, sample_rows


def repeats_header(file: DataFile, others: Sequence[DataFile]) -> bool:
    """Say whether a file's first record is another's header. A short file may hold too little to show that itself."""
    if file.reader != "text" or not file.examples or _header_lines(file):
        return False
    line = file.examples[0].text
    names = {tuple(map(str.strip, cells)) for delimiter in DELIMITERS for cells in sample_rows([line], delimiter)}
    return any(other.columns in names and _header_lines(other) for other in others)


def with_one_header(files: Sequence[DataFile]) -> list[DataFile]:
    """If the files' headers differ in length, show each file as it would be without its own."""
    if len({_header_lines(file) for file in files if file.reader == "text" and file.examples}) < 2:
        return list(files)
    return [_without_header(file) if _header_lines(file) else file for file in files]


def _header_lines(file: DataFile) -> int:
    return file.examples[0].position - 1 if file.reader == "text" and file.examples else 0


def _without_header(file: DataFile) -> DataFile:
    def example(index: int) -> Example:
        return replace(file.examples[index], position=index + 1)

    note = Text("The files' headers differ, and one reader skips the same lines in each. It is shown without its own.")
    return replace(file.noting(note), examples=LazyExamples(len(file.examples), example), converted=True)
