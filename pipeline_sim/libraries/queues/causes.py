"""What went wrong in a run: what the programmer would see, what really happened, and the fix."""

from collections.abc import Iterator
from typing import Any

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.mistakes import MISTAKES
from pipeline_sim.core.mistakes.entry import QUEUES
from pipeline_sim.core.payload import Fault, OfferedFix
from pipeline_sim.core.phrases import how_many
from pipeline_sim.core.records import Records
from pipeline_sim.core.verdict import Verdict
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.engine import events, failures
from pipeline_sim.libraries.queues.engine.events import TRAINER
from pipeline_sim.libraries.queues.engine.trace import Trace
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


def faults(trace: Trace, records: Records, verdict: Verdict) -> list[Fault]:
    if trace.end == "paused":
        return []
    return [*_failures(trace, records), *_hidden_errors(trace), *_losses(trace, verdict)]


def _fault(name: str, changes: dict[str, Any], seen: str = "") -> Fault:
    """The trace itself shows these mistakes, so their fixes need no trial."""
    mistake = MISTAKES[name]
    return Fault(name, seen, str(mistake.cause), [OfferedFix(str(mistake.fix(QUEUES).action), changes)])


def _failures(trace: Trace, records: Records) -> Iterator[Fault]:
    scenario = trace.scenario
    if not scenario.start_queue_runners:
        yield _fault("no_runners", {"start_queue_runners": True})
    elif trace.failure:
        cause = Naming(scenario, records).cause(trace.failure)
        seen = t("A background thread failed with {error}, because {cause}.", error=trace.failure.raised, cause=cause)
        if isinstance(trace.failure, failures.Uninitialized) and (rivals := local_variables(scenario)[1:]):
            seen += " " + t("Two of them race to fail, so now and then the error names {name}.", name=rivals[0])
        yield _fault(*_behind_the_failure(trace), seen)
    elif not scenario.total:
        yield _fault("spinning" if trace.end == "hang" else "empty_files", {"files": (5,) * len(scenario.files)})


def _behind_the_failure(trace: Trace) -> tuple[str, dict[str, Any]]:
    match trace.failure:
        case failures.MissingFile():
            files = trace.scenario.files
            typical = max(count or 0 for count in files) or 5
            return "missing_file", {"files": tuple(typical if count is None else count for count in files)}
        case failures.DamagedRecord():
            return "compressed_or_damaged", {"damaged_record": None}
        case failures.Uninitialized():
            return "no_initializer", {"local_variables_initializer": True}
    return "no_files", {"empty_file_list": False}


def _hidden_errors(trace: Trace) -> Iterator[Fault]:
    if trace.failure and not trace.scenario.coordinator:
        yield _fault("no_coordinator", {"coordinator": True, "join": True})
    elif trace.failure and not trace.scenario.join:
        yield _fault("no_join", {"join": True})


def _losses(trace: Trace, verdict: Verdict) -> Iterator[Fault]:
    if verdict.has(Kind.MISLABELLED):
        yield _fault("two_fetches", {"fetch": "together"})
    if trace.scenario.fetch == "extra" and trace.batches:
        lost = how_many(sum(len(batch.thrown_away) for batch in trace.batches))
        yield _fault("extra_fetch", {"fetch": "together"}, t("The model never sees {records}.", records=lost))
    if verdict.has(Kind.LOST) and trace.left_over and not trace.failure:
        seen = t("The model never sees {records}.", records=how_many(len(trace.left_over)))
        yield _fault("last_batch", {"allow_smaller_final_batch": True}, seen)
