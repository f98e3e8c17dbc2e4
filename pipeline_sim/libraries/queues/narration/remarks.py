"""What to say about a run as a whole: whether its order is exact, and which settings did nothing."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pipeline_sim.core.phrases import one_possible_order
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.engine.events import Wait
from pipeline_sim.libraries.queues.engine.trace import Trace
from pipeline_sim.libraries.queues.scenario import QueueScenario


class Remark(NamedTuple):
    """It claims that each of `harmless` would leave the batches as they are. The tests try them."""

    setting: str
    sentence: str
    harmless: list[dict[str, Any]]


def fidelity(scenario: QueueScenario) -> tuple[str, str]:
    """Return a verdict on the order, and its reason."""
    doubts = scenario.doubts()
    return one_possible_order(doubts) if doubts else (t("TensorFlow's exact order"), "")


def idle_settings(trace: Trace) -> Iterator[Remark]:
    scenario = trace.scenario
    if trace.end == "paused" or scenario.schedule == "manual":
        return
    if trace.batches and trace.failure is None:
        yield from _idle_sizes(trace)
    if scenario.shuffle and scenario.list_length == 1:
        yield Remark(
            "shuffle", t("shuffle has no effect here: the producer's list has one entry."), [{"shuffle": False}]
        )
    served = (event for event in trace.events if isinstance(event, events.Served) and event.queue == "examples")
    if scenario.allow_smaller_final_batch and all(len(event.items) == scenario.batch_size for event in served):
        sentence = t("allow_smaller_final_batch has no effect here: every batch is full.")
        yield Remark("allow_smaller_final_batch", sentence, [{"allow_smaller_final_batch": False}])
    if not scenario.local_variables_initializer and not scenario.num_epochs and not scenario.empty_file_list:
        sentence = t(
            "Forgetting local_variables_initializer does no harm here. It sets up a counter of epochs, which only "
            "num_epochs needs."
        )
        yield Remark("local_variables_initializer", sentence, [{"local_variables_initializer": True}])
    if trace.failure is None and trace.end != "hang":
        if not (scenario.coordinator and scenario.join):
            sentence = t("Leaving out the Coordinator or coord.join does no harm here, because no thread fails.")
            yield Remark("coordinator", sentence, [{"join": True}])
        if None in scenario.files or scenario.damaged_record is not None:
            sentence = t("The faulty file does no harm here: the run ends before a reader reaches the fault.")
            mended = {"damaged_record": None, "files": tuple(count or 0 for count in scenario.files)}
            yield Remark("damaged_record", sentence, [mended])


def _idle_sizes(trace: Trace) -> Iterator[Remark]:
    scenario = trace.scenario
    larger = [{"capacity": scenario.capacity + more} for more in (1, 200)]
    waits = {event.why for event in trace.events if isinstance(event, events.Waits) and event.queue == "examples"}
    if not scenario.shuffles_records:
        if scenario.threads == 1:
            sentence = t(
                "With one thread, tf.train.{kind} delivers records in the order in which they were read. capacity only "
                "sets how far the reader can get ahead.",
                kind=scenario.batching,
            )
            yield Remark("capacity", sentence, [*larger, {"capacity": 1}])
        return
    if Wait.FULL not in waits:
        yield Remark(
            "capacity", t("A larger capacity would change nothing here: no record ever finds the queue full."), larger
        )
    if scenario.min_after_dequeue and Wait.LEVEL not in waits:
        if scenario.schedule == "settled" and Wait.FULL in waits:
            sentence = t(
                "A lower min_after_dequeue would change nothing here. The slow trainer finds {capacity} records "
                "waiting and takes {batch}, so at least {level} are always left. Try a fast trainer, or a larger "
                "batch.",
                batch=scenario.batch_size, capacity=scenario.capacity, level=scenario.min_after_dequeue,
            )  # fmt: skip
        else:
            sentence = t(
                "A lower min_after_dequeue would change nothing here, because it never makes the trainer wait."
            )
        lower = [{"min_after_dequeue": level} for level in (0, scenario.min_after_dequeue - 1)]
        yield Remark("min_after_dequeue", sentence, lower)
