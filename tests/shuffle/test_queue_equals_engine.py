"""The order-only path against the step-by-step engine."""

from itertools import takewhile

from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline_sim.engine import simulate
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.loader import Queue


@st.composite
def queues(draw):
    level = draw(st.integers(0, 12))
    return Queue(
        min_after_dequeue=level,
        capacity=level + draw(st.integers(1, 4) | st.integers(1, 20)),
        batch_size=draw(st.integers(1, 20)),
        readers=draw(st.integers(1, 7)),
        epochs=draw(st.integers(1, 3)),
        seed=draw(st.integers(0, 2**40)),
        trainer=draw(st.sampled_from(["settled", "eager"])),
        shuffle=draw(st.sampled_from([True, True, True, False])),
        shuffle_files=draw(st.booleans()),
        allow_smaller_final_batch=draw(st.booleans()),
    )


@settings(max_examples=600)
@given(queues(), st.lists(st.integers(0, 25), min_size=1, max_size=7).filter(any))
def test_same_records_epochs_and_read_ahead(queue, files):
    trace = simulate(queue.scenario(files))
    delivery = queue.deliver(files)
    assert delivery.records.tolist() == [record for batch in trace.batches for record in batch.records]
    assert delivery.epochs.tolist() == [epoch for batch in trace.batches for epoch in batch.epochs]

    def waiting(event):
        return not (isinstance(event, events.Served) and event.thread == events.TRAINER)

    assert delivery.read_first == sum(isinstance(event, events.Read) for event in takewhile(waiting, trace.events))
    assert (queue.why_inexact is None) == (not trace.scenario.doubts())


def test_same_records_in_a_run_longer_than_one_stretch():
    files = [7000, 3000, 9001]
    queue = Queue(min_after_dequeue=2000, capacity=2384, batch_size=128, allow_smaller_final_batch=True)
    batches = simulate(queue.scenario(files)).batches
    assert queue.deliver(files).records.tolist() == [record for batch in batches for record in batch.records]
