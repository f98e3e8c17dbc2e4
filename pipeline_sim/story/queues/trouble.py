"""What went wrong in a run: what the programmer would see, what really happened, and the fix."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pipeline_sim.engine import Trace
from pipeline_sim.engine.queues import events, failures
from pipeline_sim.engine.queues.events import TRAINER
from pipeline_sim.story.queues.endings import Endings
from pipeline_sim.story.queues.messages import message
from pipeline_sim.story.queues.naming import records
from pipeline_sim.story.records import Records
from pipeline_sim.words import t


@dataclass(frozen=True)
class Finding:
    happened: str
    remedy: str
    fix: dict[str, Any]  # changes to the scenario
    at_end: bool = False  # a loss that healthy pipelines have too, so not worth showing sooner


def console(trace: Trace, dataset: Records) -> list[str]:
    """Return TensorFlow's messages, in the order in which the programmer would see them."""
    lines = []
    for event in trace.events:
        match event:
            case events.Failed(failure=failure) if not trace.scenario.coordinator:
                lines.append(f"Exception in QueueRunner: {message(failure, trace.scenario, dataset)}")
            case events.Refused(thread=thread, failure=failure) if thread == TRAINER:
                lines.append(f"{failure.raised}: {message(failure, trace.scenario, dataset)}")
            case events.Joined(failure=failure) if failure:
                lines.append(f"{failure.raised}: {message(failure, trace.scenario, dataset)}")
    return list(dict.fromkeys(lines))


def symptom(trace: Trace) -> str:
    """Return how the run looks from outside, apart from its messages."""
    count = len(trace.batches)
    if trace.end == "hang":
        return t("Batches delivered: {count}. Then silence: sess.run never returns.", count=count)
    if trace.join_error:
        return t("Batches delivered: {count}. Then a traceback from coord.join.", count=count)
    return t("Batches delivered: {count}. The program exits with status 0, as if all were well.", count=count)


def findings(trace: Trace, dataset: Records) -> list[Finding]:
    if trace.end == "paused":
        return []
    return [*_faults(trace, dataset), *_hidden_errors(trace), *_losses(trace)]


def _faults(trace: Trace, dataset: Records) -> Iterator[Finding]:
    scenario, endings = trace.scenario, Endings(trace, dataset)
    if not scenario.start_queue_runners:
        yield Finding(endings.hang(), t("Call start_queue_runners"), {"start_queue_runners": True})
    elif trace.failure:
        cause = endings.cause(trace.failure)
        happened = t(
            "A background thread failed with {error}, because {cause}.", error=trace.failure.raised, cause=cause
        )
        yield Finding(happened, *_remedy(trace))
    elif not scenario.total:
        happened = (
            endings.hang() if trace.end == "hang" else t("There are no records at all, which looks like a normal end.")
        )
        yield Finding(happened, t("Put records in the files"), {"files": (5,) * len(scenario.files)})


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


def _hidden_errors(trace: Trace) -> Iterator[Finding]:
    if not trace.failure:
        return
    if not trace.scenario.coordinator:
        happened = t("With no Coordinator, the dead thread's queue stays open, and the trainer is never told.")
        yield Finding(happened, t("Add a Coordinator"), {"coordinator": True, "join": True})
    elif not trace.scenario.join:
        happened = t("The Coordinator kept the real error for coord.join, which was never called.")
        yield Finding(happened, t("Call coord.join"), {"join": True})


def _losses(trace: Trace) -> Iterator[Finding]:
    scenario, together = trace.scenario, {"fetch": "together"}
    if scenario.fetch == "separate" and trace.batches:
        happened = t("Each sess.run takes a new batch, so every image is trained with another record's label.")
        yield Finding(happened, t("Fetch both in one call"), together)
    if scenario.fetch == "extra" and trace.batches:
        lost = records(sum(len(batch.thrown_away) for batch in trace.batches))
        happened = t("The extra sess.run takes every other batch, so the model never sees {records}.", records=lost)
        yield Finding(happened, t("Remove the extra fetch"), together)
    if trace.end == "OutOfRangeError" and trace.left_over and not trace.failure:
        happened = t(
            "The last batch could not be filled, so it was dropped: {records} lost.",
            records=records(len(trace.left_over)),
        )
        yield Finding(happened, t("Allow a smaller final batch"), {"allow_smaller_final_batch": True}, at_end=True)
