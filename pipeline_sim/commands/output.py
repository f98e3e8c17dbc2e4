"""What commands share when they write: nobody's file is replaced unasked, and a long result is never held whole."""

import json
import re
import sys
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path

from pipeline_sim.core.errors import InputError, reading_from
from pipeline_sim.core.words import t

_ITEMS_AT_ONCE = 1_000


def is_foreign(path: Path, mark: bytes) -> bool:
    """Say whether there is a file that lacks `mark`, a pattern that everything which the command writes has."""
    with reading_from(path):
        return path.is_file() and not re.search(mark, path.read_bytes())


def check_replaceable(path: Path, mark: bytes) -> None:
    if is_foreign(path, mark):
        raise InputError(t("{name} is not this command's file, and would be lost. Give -o another name.", name=path))


def print_json(key: str, items: Iterable[object], rest: Mapping[str, object]) -> None:
    """Print one JSON object: a list that may be long, and then the rest."""
    remaining, separator = iter(items), ""
    sys.stdout.write(f"{{{json.dumps(key)}: [")
    while some := list(islice(remaining, _ITEMS_AT_ONCE)):
        sys.stdout.write(separator + json.dumps(some)[1:-1])
        separator = ", "
    print("], " + json.dumps(rest).removeprefix("{"))
