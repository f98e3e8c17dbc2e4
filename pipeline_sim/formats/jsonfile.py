"""Reading the small JSON files that people write by hand."""

import json
from pathlib import Path
from typing import Any

from pipeline_sim.core.errors import InputError, quoted, reading_from
from pipeline_sim.core.words import t

MAX_BYTES = 1_000_000


def load(path: Path) -> dict[str, Any]:
    """Return the object in a JSON file."""
    with reading_from(path), path.open("rb") as file:
        return parse(file.read(MAX_BYTES + 1), str(path))


def parse(content: bytes, name: str) -> dict[str, Any]:
    """Return the object in a JSON file's bytes, which may be UTF-8, UTF-16 or UTF-32, with a byte order mark or not."""
    if len(content) > MAX_BYTES:
        raise InputError(t("{name} is larger than the limit of {limit:,} bytes.", name=name, limit=MAX_BYTES))
    try:
        document = json.loads(content, object_pairs_hook=_without_repeats, parse_float=_number)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        words = {"name": name, "reason": error, "text": quoted(error.doc[error.pos :], 20)}
        message = t(
            "{name} is not valid JSON at {text}: {reason}. JSON allows no comments or trailing commas.", **words
        )
        raise InputError(message if error.doc.strip() else t("{name} has nothing in it.", name=name)) from None
    except (ValueError, RecursionError) as error:
        raise InputError(t("{name} is not valid JSON: {reason}.", name=name, reason=error)) from None
    if not isinstance(document, dict):
        raise InputError(t("{name} must hold one JSON object, not {value}.", name=name, value=quoted(document)))
    return document


def _number(text: str) -> float:
    """Some tools write 6 as 6.0. Past 2**53 a float has lost digits, so it stays one, and is refused as a count."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(t("{name} is given twice.", name=quoted(key)))
        found[key] = value
    return found
