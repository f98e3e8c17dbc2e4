from collections import Counter
from dataclasses import replace

from hypothesis import given

from pipeline_sim.engine import simulate
from pipeline_sim.libraries.queues.engine import events
from tests.scenarios import any_scenario, scenarios


def of_kind(trace, kind, queue=None):
    return [
        event for event in trace.events if isinstance(event, kind) and queue in (None, getattr(event, "queue", None))
    ]


@given(scenarios(num_epochs=2, max_batches=None))
def test_a_whole_run_neither_loses_nor_invents_a_record(scenario):
    trace = simulate(scenario)
    delivered = [number for batch in trace.batches for number in batch.records]
    assert Counter([*delivered, *trace.left_over]) == dict.fromkeys(range(scenario.total), 2)
    assert len(trace.left_over) == (
        0 if scenario.allow_smaller_final_batch else 2 * scenario.total % scenario.batch_size
    )
    assert (trace.end, trace.join_error) == ("OutOfRangeError", None)


@given(any_scenario())
def test_queues_keep_their_rules_at_every_event(scenario):
    held = {"filenames": set(), "examples": set()}
    capacity = {"filenames": scenario.producer_capacity, "examples": scenario.capacity}
    closed = set()
    for event in simulate(scenario).events:
        match event:
            case events.Enqueued(queue=queue, items=items):
                assert queue not in closed
                assert held[queue].isdisjoint(items)
                held[queue].update(items)
                assert len(held[queue]) == event.size <= capacity[queue]
            case events.Dequeued(queue=queue, item=item):
                held[queue].remove(item)
                if queue == "examples" and scenario.shuffles_records and queue not in closed:
                    assert len(held[queue]) >= scenario.min_after_dequeue
            case events.GaveBack(queue=queue, items=items):
                assert queue in closed
                held[queue].update(items)
            case events.Closed(queue=queue):
                closed.add(queue)


@given(any_scenario())
def test_a_run_is_reproducible_and_within_its_stated_work(scenario):
    trace, again = simulate(scenario), simulate(scenario)
    assert (repr(trace.events), trace.batches) == (repr(again.events), again.batches)
    assert sum(len(event.items) for event in of_kind(trace, events.Enqueued)) <= scenario.work()


@given(scenarios(faults=True, num_threads=1, num_readers=1) | scenarios(num_threads=1, num_readers=1))
def test_an_order_called_exact_is_the_settled_order(scenario):
    settled = replace(scenario, schedule="settled")
    assert not settled.doubts()
    if not scenario.doubts():
        assert [batch.records for batch in simulate(scenario).batches] == [
            batch.records for batch in simulate(settled).batches
        ]


@given(scenarios(faults=True, coordinator=True, start_queue_runners=True, num_epochs=2))
def test_with_a_coordinator_a_finite_run_never_hangs(scenario):
    assert simulate(scenario).end != "hang"
