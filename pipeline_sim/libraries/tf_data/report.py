"""What `run` prints for a tf.data chain."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from pipeline_sim.core.records import Records
from pipeline_sim.core.scenario import MAX_WORK
from pipeline_sim.libraries.tf_data.engine.elements import numbers
from pipeline_sim.libraries.tf_data.engine.simulation import ChainTrace, simulate_chain
from pipeline_sim.libraries.tf_data.narration import story
from pipeline_sim.libraries.tf_data.scenario import ChainScenario


def result(scenario: ChainScenario, records: Records) -> dict[str, Any]:
    trace = simulate_chain(scenario, events=False, labels=records.label)
    as_written = simulate_chain(scenario, events=False, fuses=False, labels=records.label) if trace.fused else trace
    labels = trace.by_epoch(lambda loop: [numbers(element, 1) for element in loop.elements]) if scenario.zips else None
    return {
        "epochs": trace.epochs,
        "reads": as_written.by_epoch(lambda loop: loop.reads),
        **({"labels_from": labels} if labels else {}),
        "end": _end(trace),
        "exact": not trace.doubts,
    }


def _end(trace: ChainTrace) -> str:
    if trace.failure:
        return "InvalidArgumentError"
    return "running" if any(story.remarks(trace)) else "finished"


def table(scenario: ChainScenario, records: Records) -> Iterator[str]:
    trace = simulate_chain(scenario, events=False, labels=records.label)
    rows = (
        f"{loop.epoch + 1:>5}  {loop.branch:<10}{step:>6}{reads:>8}  {element}"
        for loop in trace.loops
        for step, (element, reads) in enumerate(zip(loop.numbers, loop.reads, strict=True), 1)
    )
    verdict = story.judge(trace, records, MAX_WORK)
    ending = [
        *story.console(trace),
        *story.remarks(trace),
        *verdict.lines(),
        ". ".join(filter(None, story.fidelity(trace))),
    ]
    return chain(["epoch  branch      step    read  records"], rows, ["", *ending])
