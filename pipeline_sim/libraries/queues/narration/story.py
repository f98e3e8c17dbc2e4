"""Puts the queue pipeline's story together."""

from bisect import bisect_right
from itertools import islice

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.payload import Choices, Delivery, Round, Story, Trouble
from pipeline_sim.core.phrases import how_many
from pipeline_sim.core.records import Records
from pipeline_sim.core.verdict import Verdict
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues import causes, download
from pipeline_sim.libraries.queues.deliveries import deliveries
from pipeline_sim.libraries.queues.engine.events import COORDINATOR, PRODUCER, TRAINER
from pipeline_sim.libraries.queues.engine.simulation import simulate_queues
from pipeline_sim.libraries.queues.engine.trace import Trace
from pipeline_sim.libraries.queues.narration import remarks
from pipeline_sim.libraries.queues.narration.naming import actor, thread_title
from pipeline_sim.libraries.queues.narration.stations import stations
from pipeline_sim.libraries.queues.narration.steps import QueueSteps
from pipeline_sim.libraries.queues.scenario import QueueScenario

MAX_STAGE_WORK = 6000
MAX_STAGE_ROWS = 200_000


def check_work(scenario: QueueScenario) -> None:
    """Refuse a run that is too long to draw, before any work is done."""
    if scenario.work() > MAX_STAGE_WORK:
        raise InputError(
            t(
                "This run would move about {work:,} records and names, and the stage draws at most {limit:,}. "
                "Lower max_batches, num_epochs or batch_size, or use the shuffle lab.",
                work=scenario.work(), limit=MAX_STAGE_WORK,
            )
        )  # fmt: skip
    if scenario.list_length > MAX_STAGE_ROWS:
        raise InputError(
            t(
                "{producer} lists all {count:,} rows before it gives one, and the stage takes at most {limit:,}. "
                "Use fewer records, or the shuffle lab.",
                producer=scenario.producer, count=scenario.list_length, limit=MAX_STAGE_ROWS,
            )
        )  # fmt: skip


def narrate(scenario: QueueScenario, records: Records) -> Story:
    check_work(scenario)
    trace = simulate_queues(scenario)
    steps, verdict = QueueSteps(trace, records), Verdict(deliveries(trace, records))
    remarked = list(remarks.idle_settings(trace))
    counters = [
        (t("filename queue size") if scenario.reads_files else t("index queue size"), "", "filenames"),
        (t("example queue size"), "", "examples"),
        *[("num_records_produced", t("records read"), "produced")] * scenario.reads_files,
        *[("num_work_units_completed", t("files finished"), "completed")] * scenario.reads_files,
    ]
    return Story(
        stations=list(stations(scenario, steps)),
        tokens=steps.script.tokens,
        steps=steps.script.steps,
        places=steps.script.places,
        rounds=[_round(trace, steps, verdict)],
        code=download.code(trace, records),
        exact=not scenario.doubts(),
        fidelity=remarks.fidelity(scenario),
        verdict=_sentence(trace, verdict),
        remarks=[remark.sentence for remark in remarked],
        idle={remark.setting: remark.sentence for remark in remarked},
        trouble=_trouble(trace, steps, records, verdict),
        counters=counters,
        choices=_choices(trace, steps),
        unfinished=trace.end in ("paused", "running"),
    )


def _sentence(trace: Trace, verdict: Verdict) -> str:
    if trace.end == "paused":
        return ""
    if (
        trace.left_over
        and trace.scenario.fetches == 1
        and not trace.failure
        and verdict.found
        and verdict.found[0].kind is Kind.LOST
    ):
        return t(
            "The model gets every record, except for the {records} left over at the end, too few for a batch.",
            records=how_many(len(trace.left_over)),
        )
    return verdict.sentence


def _round(trace: Trace, steps: QueueSteps, verdict: Verdict) -> Round:
    """Epochs run into each other in a queue, so the whole run is one round."""
    marks, got = iter(verdict.marks), []
    for step, row in zip(steps.deliveries, steps.rows, strict=False):
        tokens = steps.script.at(row.place)
        marked = [] if row.unused else list(islice(marks, len(tokens)))
        got.append(Delivery(step, tokens, marked or [""] * len(tokens), row.unused))
    epochs = range(trace.scenario.num_epochs or 1)
    return Round("", got, steps.script.now, *verdict.lost(epochs))


def _trouble(trace: Trace, steps: QueueSteps, records: Records, verdict: Verdict) -> Trouble | None:
    faults = causes.faults(trace, records, verdict)
    if not faults:
        return None
    # Healthy pipelines lose their last few records too, so that is not worth showing sooner.
    mild = all(fault.mistake == "last_batch" for fault in faults)
    return Trouble(
        causes.symptom(trace),
        causes.console(trace, records),
        faults,
        trace.failure is None,
        steps.refused_at * mild,
    )


def _choices(trace: Trace, steps: QueueSteps) -> Choices | None:
    scenario = trace.scenario
    if scenario.schedule != "manual":
        return None
    made = scenario.choices.replace(",", " ").split()
    starts = [first for first, _ in trace.turns[: len(made)]]
    begun = [bisect_right(starts, event) for event in steps.first_events]
    # A step stands for the choice that made it, and for any that follow without a step of their own.
    made_by = [max(own, following - 1) for own, following in zip(begun, [*begun[1:], len(made) + 1], strict=True)]
    can_move = [list(names) for _, names in trace.turns] + [[]]
    threads = [PRODUCER, *map(str, range(1, scenario.threads + 1)), TRAINER]
    threads += [COORDINATOR] * any(COORDINATOR in names for names in can_move)
    return Choices(made, made_by, [(name, thread_title(scenario, name), actor(name)) for name in threads], can_move)
