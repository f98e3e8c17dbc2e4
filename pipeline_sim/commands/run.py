"""`run`: simulate a scenario file."""

import gc
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from pipeline_sim.formats import jsonfile
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.scenario.file import from_json
from pipeline_sim.stage.records import sample_records


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("scenario", type=Path, help="a JSON file, as in docs/formats.md")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of a table")


def execute(options: Namespace) -> None:
    scenario = from_json(jsonfile.load(options.scenario))
    library, records = LIBRARIES[scenario.library], sample_records(scenario)
    gc.disable()  # it would go through a million live records again and again, and find nothing
    try:
        if options.json:
            sys.stdout.writelines(chain(_json(library.result(scenario, records)), "\n"))
        else:
            sys.stdout.writelines(f"{line}\n" for line in library.table(scenario, records))
    finally:
        gc.enable()


def _json(value: object) -> Iterator[str]:
    """Yield `json.dumps(value)` in pieces, with each iterator as a list, so that a long run is never held twice."""
    if isinstance(value, dict):
        for place, (name, part) in enumerate(value.items()):
            yield f"{', ' if place else '{'}{json.dumps(name)}: "
            yield from _json(part)
        yield "}"
    elif isinstance(value, Iterator):
        yield "["
        for place, part in enumerate(value):
            yield ", " * bool(place)
            yield from _json(part) if isinstance(part, Iterator) else [json.dumps(part)]
        yield "]"
    else:
        yield json.dumps(value)
