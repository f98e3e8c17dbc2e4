"""What `run` prints for a queue pipeline."""

from collections.abc import Iterator
from typing import Any

from pipeline_sim.core.records import Records
from pipeline_sim.core.verdict import Verdict
from pipeline_sim.libraries.queues.causes import console, faults
from pipeline_sim.libraries.queues.deliveries import deliveries
from pipeline_sim.libraries.queues.engine.simulation import simulate_queues
from pipeline_sim.libraries.queues.engine.trace import Batch, Counters, Trace
from pipeline_sim.libraries.queues.narration.remarks import fidelity
from pipeline_sim.libraries.queues.scenario import QueueScenario

_COUNTERS = tuple(Counters.__annotations__)


def result(scenario: QueueScenario, records: Records) -> dict[str, Any]:
    trace = simulate_queues(scenario, events=False)
    return {
        "start": _counters(trace.start),
        "batches": (_batch(batch, records) for batch in trace.batches),
        "end": trace.end,
        "join_error": trace.join_error,
        "thread_error": trace.failure.raised if trace.failure else None,
        "left_over": trace.left_over,
        "exact": not trace.scenario.doubts(),
    }


def _counters(counters: Counters | None) -> dict[str, int]:
    return {name: value for name in _COUNTERS if (value := getattr(counters, name, None)) is not None}


def _batch(batch: Batch, records: Records) -> dict[str, Any]:
    result = {"records": batch.records, "size": len(batch.records), "keys": [records.key(n) for n in batch.records]}
    if batch.labels_from != batch.records:
        result["labels_from"] = batch.labels_from
    if batch.thrown_away:
        result["thrown_away"] = batch.thrown_away
    return result | _counters(batch.counters)


def table(scenario: QueueScenario, records: Records) -> Iterator[str]:
    trace = simulate_queues(scenario, events=False)

    def row(name: object, counters: Counters | None, got: str = "") -> str:
        known = _counters(counters)
        cells = "".join([f"{known.get(counter, '-'):>11}" for counter in _COUNTERS])
        return f"{name:>5}{cells}  {got}".rstrip()

    def listed(batch: Batch) -> str:
        parts = {"": batch.records, "thrown away: ": batch.thrown_away}
        if batch.labels_from != batch.records:
            parts["labels of: "] = batch.labels_from
        return "; ".join(title + " ".join(map(str, numbers)) for title, numbers in parts.items() if numbers)

    titles = "".join(f"{title:>11}" for title in ("filenames", "examples", "produced", "files done"))
    yield from (f"batch{titles}  records", row("start", trace.start))
    yield from (row(number, batch.counters, listed(batch)) for number, batch in enumerate(trace.batches, 1))
    yield from ("", *_ending(trace, records))


def _ending(trace: Trace, records: Records) -> list[str]:
    verdict = Verdict(deliveries(trace, records))
    found = [f"{fault.seen} {fault}".strip() for fault in faults(trace, records, verdict)]
    end = f"end: {trace.end}" + " (max_batches reached)" * (trace.end == "running")
    return [end, *console(trace, records), *found, ". ".join(filter(None, fidelity(trace.scenario)))]
