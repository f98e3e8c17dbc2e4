"""Puts a chain's story together."""

from collections.abc import Iterator
from itertools import islice

from pipeline_sim.core.findings.deliveries import Deliveries
from pipeline_sim.core.payload import Delivery, Round, Story, Trouble
from pipeline_sim.core.phrases import one_possible_order
from pipeline_sim.core.records import Records
from pipeline_sim.core.verdict import Verdict
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data import download, ops
from pipeline_sim.libraries.tf_data.causes import certain, suspects
from pipeline_sim.libraries.tf_data.deliveries import deliveries, examples
from pipeline_sim.libraries.tf_data.engine.elements import Stack
from pipeline_sim.libraries.tf_data.engine.simulation import ChainTrace, simulate_chain
from pipeline_sim.libraries.tf_data.narration import stations
from pipeline_sim.libraries.tf_data.narration.sentences import Narrator
from pipeline_sim.libraries.tf_data.narration.steps import ChainSteps
from pipeline_sim.libraries.tf_data.scenario import ChainScenario

MAX_STAGE_REQUESTS = 12_000
RAN_OUT = "UserWarning: Your input ran out of data; interrupting training."


def narrate(scenario: ChainScenario, records: Records) -> Story:
    trace = simulate_chain(scenario, MAX_STAGE_REQUESTS, labels=records.label)
    steps, verdict = ChainSteps(trace, records), judge(trace, records, MAX_STAGE_REQUESTS)
    return Story(
        stations=list(stations.stations(scenario, steps, records)),
        tokens=steps.script.tokens,
        steps=steps.script.steps,
        places=steps.script.places,
        rounds=list(_rounds(trace, steps, verdict, records)),
        code=download.code(trace, records),
        exact=not trace.doubts,
        fidelity=fidelity(trace),
        verdict=verdict.sentence,
        remarks=list(remarks(trace)),
        idle=_idle(scenario, steps),
        trouble=_trouble(trace, verdict),
        counters=[(t("records read"), "", "reads")],
        chains={name: [stations.spelled(op) for op in chain] for name, chain in scenario.chains.items()},
        offers=stations.offers(),
        unfinished=bool(scenario.steps_per_epoch or trace.failure) or any(map(scenario.endless, scenario.branches)),
    )


def judge(trace: ChainTrace, records: Records, limit: int) -> Verdict:
    def deliver(changed: ChainScenario) -> Deliveries:
        return deliveries(simulate_chain(changed, limit, False), records)

    verdict = Verdict(deliveries(trace, records))
    if not trace.failure:
        verdict.explain(trace.scenario, suspects, deliver)
    for seen, fixes in certain(trace.scenario, bool(trace.failure)):
        verdict.blame(seen, trace.scenario, fixes, deliver)
    return verdict


def fidelity(trace: ChainTrace) -> tuple[str, str]:
    return one_possible_order(trace.doubts) if trace.doubts else (t("TensorFlow's exact order"), "")


def remarks(trace: ChainTrace) -> Iterator[str]:
    scenario = trace.scenario
    if any(len(loop.elements) == scenario.max_batches and scenario.bounded(loop.branch) for loop in trace.loops):
        yield t(
            "repeat() never ends, so a plain loop would run for ever. Here it stops after {count} steps (max_batches).",
            count=scenario.max_batches,
        )


def console(trace: ChainTrace) -> list[str]:
    """Return TensorFlow's own messages, which are never translated."""
    lines = [RAN_OUT] * any(loop.ran_out for loop in trace.loops)
    if failure := trace.failure:
        first, other = (str(list(shape)).replace(" ", "") for shape in (failure.first, failure.other))
        lines.append(
            "InvalidArgumentError: Cannot batch tensors with different shapes in component 0. "
            f"First element had shape {first} and element {failure.place} had shape {other}."
        )
    return lines


def _trouble(trace: ChainTrace, verdict: Verdict) -> Trouble | None:
    return Trouble("", console(trace), verdict.faults, ends_normally=False) if verdict.faults else None


def _rounds(trace: ChainTrace, steps: ChainSteps, verdict: Verdict, records: Records) -> Iterator[Round]:
    narrator, marks = Narrator(trace, records), iter(verdict.marks)
    last_branch = list(trace.scenario.branches)[-1]
    for loop, arrivals, end in zip(trace.loops, steps.arrivals, steps.ends, strict=True):
        got = [[steps.token(example) for example in examples(element)] for element in loop.elements]
        listed = [
            Delivery(step, tokens, list(islice(marks, len(tokens)))) for step, tokens in zip(arrivals, got, strict=True)
        ]
        lost = verdict.lost([loop.epoch] if loop.branch == last_branch else [])
        yield Round(narrator.destination(loop), listed, end, *lost, any(isinstance(x, Stack) for x in loop.elements))


def _idle(scenario: ChainScenario, steps: ChainSteps) -> dict[str, str]:
    reasons = {name: str(kind.keeps_order) for name, kind in ops.OPS.items() if kind.keeps_order}
    reasons |= {f"with {name}": reason for name, reason in reasons.items()}  # added or removed, and not changed
    sizes = [
        (op.buffer_size, steps.script.most[f"{name}:{place}"])
        for name, chain in scenario.chains.items()
        for place, op in enumerate(chain)
        if isinstance(op, ops.Shuffle)
    ]
    if sizes and all(most < size or most == scenario.total for size, most in sizes):
        reasons["shuffle"] = t("The buffer already holds all the data, so a larger one would change nothing.")
    return reasons
