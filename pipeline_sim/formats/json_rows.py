"""Rows in JSON: an object on each line, or one document that lists them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text
from pipeline_sim.formats.labels import label_rank
from pipeline_sim.formats.limits import MAX_JSON_BYTES, MB

_LINES_SNIFFED = 50
_OPENING = re.compile(r'\s*([\[{]\s*$|\[\s*\{\s*")')
_DOCUMENT = re.compile(r'\s*(\[\s*[\[{"\d]|\{\s*")')


def keys_of(lines: Sequence[str]) -> tuple[str, ...]:
    """Return the keys of JSON Lines, or none if these lines are something else."""
    objects = [_object(line) for line in lines[:_LINES_SNIFFED] if line.strip()]
    return tuple({key: None for each in objects for key in each}) if 2 * sum(map(bool, objects)) > len(objects) else ()


def json_rows(lines: Iterable[str], keys: Sequence[str]) -> Iterator[Sequence[object]]:
    for line in lines:
        values = map(_object(line).get, keys)
        yield [_written(one) if isinstance(one, list | dict | bool) else one for one in values] if line.strip() else []


def as_json_lines(content: memoryview, encoding: str, sample: Sequence[str]) -> bytes | None:
    """Return the rows of a file that is one JSON document, with one on each line."""
    lines = [line for line in sample if line.strip()]
    if not _DOCUMENT.match("".join(lines[:2])) or (len(lines) > 1 and _parsed(lines[0]) is not None):
        return None
    if len(content) > MAX_JSON_BYTES:
        if not lines[0].strip().strip("[{") or len(lines) == 1:
            limit = MAX_JSON_BYTES // MB
            raise InputError(Text("A JSON document can have {limit} MB at most. Save it as JSON Lines.", limit=limit))
        return None
    rows = _rows_in(_parsed(str(content, encoding, "replace")))
    return "".join(_written(row) + "\n" for row in rows).encode(errors="replace") if rows else None


def doubts_about(sample: Sequence[str]) -> tuple[Text, ...]:
    """Speak up for a file that starts as a JSON document does, and from which no rows were read."""
    if not any(_OPENING.match(line) for line in sample[:3]) or _parsed(sample[0]) is not None:
        return ()
    note = Text(
        "It looks like JSON, but no list of rows can be read from it, so each line counts as a record. "
        "JSON allows no comments or trailing commas."
    )
    return (note,)


def _rows_in(document: object) -> list[dict[str, Any]]:
    """Return a list's rows, those of the list that an object holds, or those of a map from files to labels."""
    if isinstance(document, list):
        return list(map(_row, document))
    if not isinstance(document, dict):
        return []
    lists = [each for each in document.values() if isinstance(each, list) and each and isinstance(each[0], dict | list)]
    with_labels = [each for each in lists if any(label_rank(key) is not None for key in _row(each[0]))]
    if len(chosen := with_labels or lists) == 1:
        return _rows_in(chosen[0])
    if not lists and all("." in key for key in document):
        return [{"file": key} | (each if isinstance(each, dict) else {"label": each}) for key, each in document.items()]
    return []


def _row(item: object) -> dict[str, Any]:
    if isinstance(item, dict):
        return item
    return {f"#{at}": cell for at, cell in enumerate(item if isinstance(item, list) else [item], 1)}


def _written(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _object(line: str) -> dict[str, Any]:
    value = _parsed(line)
    return value if isinstance(value, dict) else {}


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
