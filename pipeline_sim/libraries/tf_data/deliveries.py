"""A chain's run as the table that findings are measured on."""

from collections.abc import Iterator

from pipeline_sim.core.findings.deliveries import TRAIN, VALIDATION, Delivered, Deliveries
from pipeline_sim.core.records import Records
from pipeline_sim.libraries.tf_data.engine.elements import Element, Stack, numbers
from pipeline_sim.libraries.tf_data.engine.simulation import ChainTrace


def examples(element: Element) -> Iterator[Element]:
    """Yield the records or pairs in an element, however deeply it is batched."""
    if isinstance(element, Stack):
        for member in element.members:
            yield from examples(member)
    else:
        yield element


def deliveries(trace: ChainTrace, records: Records) -> Deliveries:
    scenario = trace.scenario
    splits = {branch: VALIDATION if branch == "validation" else TRAIN for branch in scenario.branches}
    rows = (
        Delivered(
            loop.epoch,
            int(loop.branch == "worker1"),
            splits[loop.branch],
            batch,
            numbers(example),
            records.class_of(numbers(example)),
            numbers(example, 1),
        )
        for loop in trace.loops
        for batch, element in enumerate(loop.elements)
        for example in examples(element)
    )
    stopped = {"epochs": trace.loops[-1].epoch + 1, "steps_per_epoch": None, "cut_short": True}
    return Deliveries.of(
        rows, class_name=records.class_names.__getitem__, **scenario.intent() | (stopped if trace.failure else {})
    )
