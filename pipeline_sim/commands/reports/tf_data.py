"""What `run` prints for a tf.data chain."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from pipeline_sim.engine.tf_data.elements import numbers
from pipeline_sim.engine.tf_data.simulation import ChainTrace, simulate_chain
from pipeline_sim.scenario import ChainScenario
from pipeline_sim.scenario.data import MAX_WORK
from pipeline_sim.story.records import sample_records
from pipeline_sim.story.tf_data import telling


def result(scenario: ChainScenario) -> dict[str, Any]:
    trace = simulate_chain(scenario, events=False)
    as_written = simulate_chain(scenario, events=False, fuses=False) if trace.fused else trace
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
    return "running" if any(telling.remarks(trace)) else "finished"


def table(scenario: ChainScenario) -> Iterator[str]:
    trace = simulate_chain(scenario, events=False)
    rows = (
        f"{loop.epoch + 1:>5}  {loop.branch:<10}{step:>6}{reads:>8}  {element}"
        for loop in trace.loops
        for step, (element, reads) in enumerate(zip(loop.numbers, loop.reads, strict=True), 1)
    )
    verdict = telling.judge(trace, sample_records(scenario), MAX_WORK)
    ending = [
        *telling.console(trace),
        *telling.remarks(trace),
        *verdict.lines(),
        ". ".join(filter(None, telling.fidelity(trace))),
    ]
    return chain(["epoch  branch      step    read  records"], rows, ["", *ending])
