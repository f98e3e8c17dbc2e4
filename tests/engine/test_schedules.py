from dataclasses import replace

import pytest

from pipeline_sim.core.errors import ImpossibleSettings
from pipeline_sim.engine import simulate
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.scenario import QueueScenario

SHUFFLED = QueueScenario(files=(60,), batching="shuffle_batch", capacity=20, min_after_dequeue=5, seed=1, max_batches=9)
BY_HAND = QueueScenario(files=(4,), num_epochs=1, num_threads=2, batch_size=2, capacity=4, schedule="manual")


def pools(scenario):
    log = simulate(scenario).events
    return {event.pool for event in log if isinstance(event, events.Dequeued) and event.queue == "examples"}


def order(scenario):
    return tuple(number for batch in simulate(scenario).batches for number in batch.records)


def test_the_trainers_pace_decides_the_pool():
    assert pools(SHUFFLED) == {20}
    assert pools(replace(SHUFFLED, schedule="eager")) == {6}


def test_each_race_number_is_another_run():
    assert len({order(replace(SHUFFLED, schedule="random", schedule_seed=seed)) for seed in range(8)}) > 4


def test_readers_take_turns():
    scenario = QueueScenario(
        files=(3, 3), shuffle=False, num_epochs=1, batching="batch_join", num_readers=2, capacity=1
    )
    assert order(scenario) == (0, 3, 1, 4, 2, 5)


def test_two_threads_can_be_made_to_deliver_out_of_order():
    assert order(replace(BY_HAND, choices="p,1,1,2,1,2,t,t")) == (0, 1)
    assert order(replace(BY_HAND, choices="p,1,1,2,2,1,t,t")) == (1, 0)


def test_a_paused_run_offers_only_threads_that_can_move():
    trace = simulate(replace(BY_HAND, choices="t,1,2"))
    assert (trace.end, trace.turns[-1][1]) == ("paused", ("p",))


@pytest.mark.parametrize(("choices", "kept"), [("t,t", "t"), ("p,9", "p")])
def test_an_impossible_choice_is_named(choices, kept):
    with pytest.raises(ImpossibleSettings, match="choices: entry 2") as refusal:
        simulate(replace(BY_HAND, choices=choices))
    assert refusal.value.way_out == {"choices": kept}


def test_should_stop_abandons_what_is_queued():
    scenario = QueueScenario(files=(4, None), shuffle=False, batch_size=2)
    assert order(scenario) == (0, 1, 2, 3)
    trace = simulate(replace(scenario, should_stop=True))
    assert (trace.batches, trace.end, trace.join_error) == ([], "stopped", "NotFoundError")


@pytest.mark.parametrize(("num_epochs", "end"), [(None, "hang"), (2, "OutOfRangeError")])
def test_a_range_of_nothing(num_epochs, end):
    assert simulate(QueueScenario(files=(0,), producer="range_input_producer", num_epochs=num_epochs)).end == end
