"""`run`: simulate a scenario file."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pipeline_sim.engine import Batch, Counters, Trace, simulate
from pipeline_sim.formats import jsonfile
from pipeline_sim.scenario.queues_file import from_json
from pipeline_sim.story.queues.remarks import exactness
from pipeline_sim.story.queues.trouble import console, findings
from pipeline_sim.story.records import Records, sample_records


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("scenario", type=Path, help="a JSON file, as in docs/formats.md")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of a table")


def execute(options: Namespace) -> None:
    trace = simulate(from_json(jsonfile.load(options.scenario)))
    dataset = sample_records(trace.scenario)
    print(json.dumps(_result(trace, dataset)) if options.json else _table(trace, dataset))


def _result(trace: Trace, dataset: Records) -> dict[str, Any]:
    return {
        "start": _counters(trace.start),
        "batches": [_batch(batch, dataset) for batch in trace.batches],
        "end": trace.end,
        "join_error": trace.join_error,
        "thread_error": trace.failure.raised if trace.failure else None,
        "left_over": trace.left_over,
        "exact": not trace.scenario.doubts(),
    }


def _counters(counters: Counters | None) -> dict[str, int]:
    return {name: value for name, value in asdict(counters).items() if value is not None} if counters else {}


def _batch(batch: Batch, dataset: Records) -> dict[str, Any]:
    result = {"records": batch.records, "size": len(batch.records), "keys": [dataset.key(n) for n in batch.records]}
    if batch.labels_from != batch.records:
        result["labels_from"] = batch.labels_from
    if batch.thrown_away:
        result["thrown_away"] = batch.thrown_away
    return result | _counters(batch.counters)


def _table(trace: Trace, dataset: Records) -> str:
    def row(name: object, counters: Counters | None, records: str = "") -> str:
        cells = "".join(f"{_counters(counters).get(counter, '-'):>11}" for counter in Counters.__annotations__)
        return f"{name:>5}{cells}  {records}".rstrip()

    def listed(batch: Batch) -> str:
        parts = {"": batch.records, "thrown away: ": batch.thrown_away}
        if batch.labels_from != batch.records:
            parts["labels of: "] = batch.labels_from
        return "; ".join(title + " ".join(map(str, numbers)) for title, numbers in parts.items() if numbers)

    titles = "".join(f"{title:>11}" for title in ("filenames", "examples", "produced", "files done"))
    rows = [row(number, batch.counters, listed(batch)) for number, batch in enumerate(trace.batches, 1)]
    return "\n".join([f"batch{titles}  records", row("start", trace.start), *rows, "", *_ending(trace, dataset)])


def _ending(trace: Trace, dataset: Records) -> list[str]:
    found = [f"{finding.happened} Fix: {finding.remedy}." for finding in findings(trace, dataset)]
    end = f"end: {trace.end}" + " (max_batches reached)" * (trace.end == "running")
    return [end, *console(trace, dataset), *found, ". ".join(exactness(trace.scenario))]
