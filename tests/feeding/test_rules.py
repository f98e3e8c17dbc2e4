"""The one-pass model against a slow one that plays the queue's rules out, move by move."""

from collections import deque

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pipeline_sim.feeding import Setup, Way, measure
from pipeline_sim.feeding.levels import in_queue
from pipeline_sim.feeding.timeline import Doing, rows

QUEUES = st.sampled_from([way for way in Way if way.has_queue])


@st.composite
def setups(draw):
    level = draw(st.integers(0, 12))
    return Setup(
        records=draw(st.integers(1, 40)),
        num_epochs=draw(st.integers(1, 3)),
        batch_size=draw(st.integers(1, 9)),
        num_threads=draw(st.integers(1, 5)),
        num_workers=draw(st.integers(0, 5)),
        prefetch=draw(st.integers(0, 3)),
        prefetch_factor=draw(st.integers(1, 3)),
        min_after_dequeue=level,
        capacity=level + draw(st.integers(1, 10)),
        read_ms=draw(st.integers(1, 6)),
        preprocess_ms=draw(st.integers(1, 12)),
        train_ms=draw(st.integers(1, 60)),
        stall_percent=draw(st.sampled_from([0, 10])),
        stall_ms=50,
        jitter_percent=50,  # so that no two threads finish at the same instant
        seed=draw(st.integers(0, 1000)),
    )


class Playout:
    """Each thread is a generator. It yields a time to sleep for, or a condition to wait for."""

    def __init__(self, setup, way, costs):
        self.setup, self.costs = setup, costs
        self.now, self.size = 0.0, 0
        self.files, self.enqueuers = deque(costs.files), deque()
        self.running = setup.num_threads
        self.steps, self.handed = [], {}
        readers = [{"line": deque(), "file": deque()} for _ in range(setup.readers(way))]
        loaders = [self.load(thread, readers[thread % len(readers)]) for thread in range(setup.num_threads)]
        waiting = dict.fromkeys([self.train(), *loaders], 0.0)
        while waiting:
            ready = [each for each, until in waiting.items() if (until() if callable(until) else until <= self.now)]
            if not ready:
                self.now = min(until for until in waiting.values() if not callable(until))
            elif (until := next(ready[0], None)) is None:
                del waiting[ready[0]]
            else:
                waiting[ready[0]] = until if callable(until) else self.now + until

    def load(self, thread, reader):
        while True:
            reader["line"].append(thread)
            yield lambda: reader["line"][0] == thread
            if not reader["file"] and self.files:
                reader["file"].extend(self.files.popleft())
            if not reader["file"]:
                reader["line"].popleft()
                self.running -= 1
                return
            record = reader["file"].popleft()
            yield self.costs.open[record] + self.costs.read[record]
            reader["line"].popleft()
            yield self.costs.preprocess[record]
            self.enqueuers.append(thread)
            yield lambda: self.enqueuers[0] == thread and self.size < self.setup.capacity
            self.enqueuers.popleft()
            self.size += 1
            self.handed[record] = self.now

    def train(self):
        left = self.setup.examples
        for duration in self.costs.train:
            for _ in range(min(left, self.setup.batch_size)):
                yield lambda: self.size > (self.setup.min_after_dequeue if self.running else 0)
                self.size -= 1
                left -= 1
            self.steps.append(self.now)
            yield duration


@given(setups(), QUEUES)
def test_every_step_and_enqueue_happens_when_the_rules_say(setup, way):
    schedule = measure(setup, way).schedule
    slow = Playout(setup, way, schedule.costs)
    np.testing.assert_allclose(schedule.step_start, slow.steps)
    np.testing.assert_allclose(np.sort(schedule.handed), sorted(slow.handed.values()))


@given(setups(), QUEUES)
def test_the_queue_stays_within_its_bounds_and_ends_empty(setup, way):
    schedule = measure(setup, way).schedule
    level = in_queue(schedule)
    least, most = level.outline(schedule.total, 7)
    assert (least.min(), most.max()) == (0, level.counts.max())
    assert level.counts.max() <= setup.capacity
    assert level.counts[-1] == 0
    while_open = (level.times >= schedule.dequeued[0]) & (level.times < schedule.handed.max())
    assert (level.counts[while_open] >= setup.min_after_dequeue).all()


@given(setups(), st.sampled_from(Way))
def test_the_timeline_shows_the_time_that_was_spent(setup, way):
    schedule = measure(setup, way).schedule
    *loaders, trainer = rows(setup, way, schedule, 0, schedule.total, 4000)
    costs, loaded = schedule.costs, len(schedule.begun)
    spent = {Doing.OPENING: costs.open, Doing.READING: costs.read, Doing.PREPROCESSING: costs.preprocess}
    for doing, durations in spent.items():
        assert abs("".join(loaders).count(doing) / 4000 - durations[:loaded].sum() / schedule.total) < 0.01
    assert abs(trainer.lower().count(Doing.TRAINING) / 4000 - costs.train.sum() / schedule.total) < 0.01
    if setup.readers(way) == 1:
        assert max(sum(letter in "or" for letter in instant) for instant in zip(*loaders, strict=True)) <= 1
    if not setup.threads(way):
        assert all((loader == Doing.NOTHING) == (step in "tT") for loader, step in zip(*loaders, trainer, strict=True))


@given(setups(), st.sampled_from(Way))
def test_no_way_is_said_to_be_quicker_than_its_slowest_stage(setup, way):
    figures = measure(setup, way)
    costs = figures.schedule.costs
    stages = [costs.train.sum()]
    if way is not Way.PRELOADED:
        stages += [(costs.open + costs.read).sum() / setup.readers(way), costs.load.sum() / (setup.threads(way) or 1)]
    assert figures.examples_per_second <= 1000 * setup.examples / max(stages) * (1 + 1e-9)
