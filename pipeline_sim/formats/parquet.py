"""A Parquet table, as pandas and Hugging Face datasets write it: one record a row."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from pipeline_sim.core.datafile import DataFile, Example
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text
from pipeline_sim.formats.album import Album
from pipeline_sim.formats.labels import candidates, from_columns
from pipeline_sim.formats.limits import check_records, check_unpacked
from pipeline_sim.formats.options import Options
from pipeline_sim.formats.pictures import is_picture
from pipeline_sim.formats.tfrecord import as_tfrecord

_ROWS_AT_ONCE = 1024
_COLUMNS_SHOWN = 8


def is_parquet(content: memoryview) -> bool:
    return bytes(content[:5]) == b"PAR1\x15" or bytes(content[:4]) == bytes(content[-4:]) == b"PAR1"


def open_parquet(name: str, content: memoryview, options: Options, room: int) -> DataFile:
    import pyarrow as pa  # slow to import, and seldom needed

    try:
        return _open(name, _table(content, room), options)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(Text("The Parquet file is damaged: {reason}", reason=str(error)[:200])) from None


def _table(content: memoryview, room: int) -> Any:
    import pyarrow as pa
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(pa.py_buffer(content)))
    check_records(file.metadata.num_rows)
    check_unpacked(sum(file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups)), room)
    batches, size = [], 0
    for batch in file.iter_batches(_ROWS_AT_ONCE, use_threads=False):  # a repeated value is stored only once
        batch.validate(full=True)
        batches.append(batch)
        check_unpacked(size := size + batch.nbytes, room)
    return pa.Table.from_batches(batches, file.schema_arrow)


def _open(name: str, table: Any, options: Options) -> DataFile:
    import pyarrow as pa

    flat = table.flatten()  # Hugging Face keeps a picture as image.bytes and image.path
    binary = [column for column in flat.columns if column.type in (pa.binary(), pa.large_binary())]
    pictures = next(
        (column for column in binary if any(is_picture(each or b"") for each in column[:8].to_pylist())), None
    )
    plain = {
        title: column
        for title, column in zip(table.column_names, table.columns, strict=True)
        if not pa.types.is_nested(column.type) and not any(column.type == other.type for other in binary)
    }

    def content_of(index: int) -> bytes:
        content = (pictures[index].as_py() or b"") if pictures else b""
        return content if is_picture(content) else b""

    def text_of(index: int) -> str:
        return ", ".join(f"{title}: {plain[title][index]}" for title in list(plain)[:_COLUMNS_SHOWN])

    def example(index: int, position: int) -> Example:
        text = text_of(index)
        row = Example(position, (content_of(index) or text.encode()).ljust(size)[:size], text)
        return album.illustrate(row, index) if content_of(index) else row

    album = Album(content_of)
    for index in range(len(pictures or ())):
        if content := content_of(index):
            album.check(index, content)
    size = max(1, table.nbytes // max(1, len(table)))  # a table is stored by column, so a row has only its share
    file = as_tfrecord(name, Text("Parquet table"), np.full(len(table), size), example)
    file = replace(album.describe(file), columns=tuple(plain), options=frozenset({"label"}), size=table.nbytes)
    cells = {column: plain[column].to_pylist() for column in candidates(file.columns, options.label)}
    return from_columns(file, cells, options.label, _class_names(table.schema.metadata or {}))


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, list[str]]:
    with suppress(LookupError, ValueError, TypeError, AttributeError, RecursionError):
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        return {column: list(map(str, kind["names"])) for column, kind in features.items() if "names" in kind}
    return {}
