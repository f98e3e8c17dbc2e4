"""What to say about a run as a whole: whether its order is exact, and which settings did nothing."""

from collections.abc import Iterator

from pipeline_sim.engine import Trace
from pipeline_sim.engine.queues import events
from pipeline_sim.engine.queues.events import Wait
from pipeline_sim.scenario.queues import QueueScenario
from pipeline_sim.words import t


def exactness(scenario: QueueScenario) -> tuple[str, str]:
    """Return a verdict on the order, and its reason."""
    doubts = scenario.doubts()
    if not doubts:
        return t("TensorFlow's exact order"), t("Real TensorFlow gives these very batches with these settings.")
    reasons = {
        "threads": t("Several threads race."),
        "pace": t("A trainer that doesn't wait for rest races with the reader."),
        "seed": t("A shuffle has no seed."),
    }
    return t("One possible order"), " ".join(
        [*(reasons[doubt] for doubt in doubts), t("Real runs differ from each other.")]
    )


def idle_settings(trace: Trace) -> Iterator[str]:
    """Yield a sentence for each setting that makes no difference to this run, saying why."""
    scenario = trace.scenario
    if trace.end == "paused":
        return
    if trace.batches:
        yield from _idle_sizes(trace)
    if scenario.shuffle and scenario.list_length == 1:
        yield t("shuffle has no effect here: the producer's list has one entry.")
    if scenario.allow_smaller_final_batch and all(len(b.records) == scenario.batch_size for b in trace.batches):
        yield t("allow_smaller_final_batch has no effect here: no records are left over when the queue closes.")
    if not scenario.local_variables_initializer and not scenario.num_epochs and not scenario.empty_file_list:
        yield t("Forgetting local_variables_initializer does no harm here: without num_epochs there is no counter.")
    if trace.failure is None and trace.end != "hang":
        if not (scenario.coordinator and scenario.join):
            yield t("Leaving out the Coordinator or its join goes unpunished here, because no thread fails.")
        if None in scenario.files or scenario.damaged_record is not None:
            yield t("The faulty file does no harm here: the run ends before a reader reaches the fault.")


def _idle_sizes(trace: Trace) -> Iterator[str]:
    scenario = trace.scenario
    waits = {event.why for event in trace.events if isinstance(event, events.Waits) and event.queue == "examples"}
    if not scenario.shuffles_records:
        yield t(
            "tf.train.{kind} keeps the order, so capacity only sets how far the readers get ahead.",
            kind=scenario.batching,
        )
        return
    if Wait.FULL not in waits and scenario.schedule == "eager":
        yield t("capacity has no effect here: the eager trainer draws records before the queue can fill.")
    elif Wait.FULL not in waits:
        yield t("capacity has no effect here: no record ever finds the queue full.")
    if scenario.min_after_dequeue and Wait.LEVEL not in waits:
        if scenario.schedule == "settled" and Wait.FULL in waits:
            yield t(
                "min_after_dequeue has no effect here: a slow trainer finds {capacity} records waiting, and a "
                "batch of {batch} never takes them below {level}. Try an eager trainer, or a larger batch.",
                batch=scenario.batch_size, capacity=scenario.capacity, level=scenario.min_after_dequeue,
            )  # fmt: skip
        else:
            yield t("min_after_dequeue has no effect here: the trainer never finds the open queue that low.")
