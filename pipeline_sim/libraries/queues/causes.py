"""What went wrong in a run: what the programmer would see, what really happened, and the fix."""

from collections.abc import Iterator
from typing import Any

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.payload import Remedy
from pipeline_sim.core.phrases import how_many
from pipeline_sim.core.records import Records
from pipeline_sim.core.verdict import Verdict
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.engine import events, failures
from pipeline_sim.libraries.queues.engine.events import TRAINER
from pipeline_sim.libraries.queues.engine.trace import Trace
from pipeline_sim.libraries.queues.narration.endings import Endings
from pipeline_sim.libraries.queues.narration.messages import local_variables, message
from pipeline_sim.libraries.queues.narration.naming import Naming


def console(trace: Trace, records: Records) -> list[str]:
    """Return TensorFlow's messages, in the order in which the programmer would see them."""
    lines = []
    for event in trace.events:
        match event:
            case events.Failed(failure=failure) if not trace.scenario.coordinator:
                lines.append(f"Exception in QueueRunner: {message(failure, trace.scenario, records)}")
            case events.Refused(thread=thread, failure=failure) if thread == TRAINER:
                lines.append(f"{failure.raised}: {message(failure, trace.scenario, records)}")
            case events.Joined(failure=failure) if failure:
                lines.append(f"{failure.raised}: {message(failure, trace.scenario, records)}")
    return list(dict.fromkeys(lines))


def symptom(trace: Trace) -> str:
    """Return how the run looks from outside, apart from its messages."""
    count = len(trace.batches)
    if trace.end == "hang":
        return t("Batches delivered: {count}. Then silence: sess.run never returns.", count=count)
    if trace.join_error:
        return t("Batches delivered: {count}. Then a traceback from coord.join.", count=count)
    return t("Batches delivered: {count}. The program exits with status 0, as if all were well.", count=count)


def remedies(trace: Trace, records: Records, verdict: Verdict) -> list[Remedy]:
    if trace.end == "paused":
        return []
    return [*_faults(trace, records), *_hidden_errors(trace), *_losses(trace, verdict)]


def _faults(trace: Trace, records: Records) -> Iterator[Remedy]:
    scenario, naming = trace.scenario, Naming(trace.scenario, records)
    endings = Endings(trace, naming)
    if not scenario.start_queue_runners:
        yield Remedy("", endings.hang(), t("Call start_queue_runners"), {"start_queue_runners": True})
    elif trace.failure:
        cause = naming.cause(trace.failure)
        happened = t(
            "A background thread failed with {error}, because {cause}.", error=trace.failure.raised, cause=cause
        )
        if isinstance(trace.failure, failures.Uninitialized) and (rivals := local_variables(scenario)[1:]):
            happened += " " + t("Two of them race to fail, so now and then the error names {name}.", name=rivals[0])
        yield Remedy("", happened, *_remedy(trace))
    elif not scenario.total:
        happened = (
            endings.hang() if trace.end == "hang" else t("There are no records at all, which looks like a normal end.")
        )
        yield Remedy("", happened, t("Put records in the files"), {"files": (5,) * len(scenario.files)})


def _remedy(trace: Trace) -> tuple[str, dict[str, Any]]:
    match trace.failure:
        case failures.MissingFile():
            files = trace.scenario.files
            typical = max(count or 0 for count in files) or 5
            return t("Correct the file name"), {"files": tuple(typical if count is None else count for count in files)}
        case failures.DamagedRecord():
            return t("Write the file again"), {"damaged_record": None}
        case failures.Uninitialized():
            return t("Run local_variables_initializer"), {"local_variables_initializer": True}
    return t("Correct the pattern"), {"empty_file_list": False}


def _hidden_errors(trace: Trace) -> Iterator[Remedy]:
    if not trace.failure:
        return
    if not trace.scenario.coordinator:
        happened = t("With no Coordinator, the dead thread's queue stays open, and the trainer is never told.")
        yield Remedy("", happened, t("Add a Coordinator"), {"coordinator": True, "join": True})
    elif not trace.scenario.join:
        happened = t("The Coordinator kept the real error for coord.join, which was never called.")
        yield Remedy("", happened, t("Call coord.join"), {"join": True})


def _losses(trace: Trace, verdict: Verdict) -> Iterator[Remedy]:
    scenario, together = trace.scenario, {"fetch": "together"}
    if verdict.has(Kind.MISLABELLED):
        happened = t("Each sess.run takes a new batch, so every image is trained with another record's label.")
        yield Remedy("", happened, t("Fetch both in one call"), together)
    if scenario.fetch == "extra" and trace.batches:
        lost = how_many(sum(len(batch.thrown_away) for batch in trace.batches))
        happened = t("The extra sess.run takes every other batch, so the model never sees {records}.", records=lost)
        yield Remedy("", happened, t("Remove the extra fetch"), together)
    if verdict.has(Kind.LOST) and trace.left_over and not trace.failure:
        happened = t(
            "The last batch could not be filled, so it was dropped: {records} lost.",
            records=how_many(len(trace.left_over)),
        )
        yield Remedy("", happened, t("Allow a smaller final batch"), {"allow_smaller_final_batch": True})
