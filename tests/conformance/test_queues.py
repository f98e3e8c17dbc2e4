"""The engine's traces, replayed op by op on TensorFlow's own queues and readers.

Each op runs in a thread of its own, so an op that the engine says waits must really wait, and be woken by the same op.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from pipeline_sim.engine import simulate
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.engine.events import PRODUCER, TRAINER
from tests.scenarios import draw

PATIENCE = 60


class Replay:
    def __init__(self, tf, scenario, folder):
        self.tf, self.scenario = tf, scenario
        self.paths, first = [], 0
        for index, count in enumerate(scenario.files):
            path = folder / f"{index}.txt"
            path.write_text("".join(f"{number}\n" for number in range(first, first + count)))
            self.paths.append(str(path))
            first += count
        self.value = tf.placeholder(tf.int64, [])
        if scenario.shuffles_records:
            level = scenario.min_after_dequeue
            self.queue = tf.RandomShuffleQueue(scenario.capacity, level, [tf.int64], [[]], seed=scenario.seed)
        else:
            self.queue = tf.FIFOQueue(scenario.capacity, [tf.int64], [[]])
        dequeue = self.queue.dequeue_up_to if scenario.allow_smaller_final_batch else self.queue.dequeue_many
        self.batch, self.enqueue, self.size = (
            dequeue(scenario.batch_size),
            self.queue.enqueue(self.value),
            self.queue.size(),
        )
        self.close = self.queue.close(cancel_pending_enqueues=True)
        # Which reader gets which name is the schedule's choice, so each reader has a queue that holds just its names.
        self.name = tf.placeholder(tf.string, [])
        self.readers = []
        for _ in range(scenario.threads if scenario.joins else 1):
            reader, names = tf.TextLineReader(), tf.FIFOQueue(1000, [tf.string], [[]])
            counters = reader.num_records_produced(), reader.num_work_units_completed()
            self.readers.append((names.enqueue(self.name), reader.read(names), counters))
        self.session = tf.Session(config=tf.ConfigProto(inter_op_parallelism_threads=16))
        self.pool = ThreadPoolExecutor(8)
        self.pending, self.held = {}, {}
        self.counted = [[0, 0] for _ in self.readers]

    def start(self, thread, op, feed=None):
        self.pending[thread] = self.pool.submit(self.session.run, op, feed)

    def follow(self, event):
        thread = event.thread
        index = int(thread) - 1 if thread.isdigit() and self.scenario.joins else 0
        give_name, read, counters = self.readers[index]
        match event:
            case events.Dequeued(queue="filenames", item=item):
                self.session.run(give_name, {self.name: self.paths[item.number]})
            case events.FileFinished():
                self.counted[index][1] += 1
            case events.Read(record=record):
                _, line = self.session.run(read)
                self.counted[index][0] += 1
                assert (int(line), list(self.session.run(counters))) == (record.number, self.counted[index])
                self.held[thread] = record.number
            case events.Asked(queue="examples"):
                self.start(TRAINER, self.batch)
            case events.Enqueued(queue="examples") | events.Waits(queue="examples") if thread in self.held:
                self.start(thread, self.enqueue, {self.value: self.held.pop(thread)})
            case events.Closed(queue="examples"):
                self.session.run(self.close)
        self.expect(event)

    def expect(self, event):
        match event:
            case events.Waits(queue="examples"):
                # TensorFlow can't say that an op has begun to wait, so give it time to join the line.
                time.sleep(self.pause)
            case events.Enqueued(queue="examples"):
                self.pending.pop(event.thread).result(PATIENCE)
            case events.Served(queue="examples", items=items):
                assert self.pending.pop(TRAINER).result(PATIENCE).tolist() == [item.number for item in items]
            case events.Refused(queue="examples", failure=failure) if event.thread in self.pending:
                error = self.pending.pop(event.thread).exception(PATIENCE)
                assert type(error).__name__ == failure.raised
                if event.thread == TRAINER:
                    assert f"(requested {failure.requested}, current size {failure.size})" in error.message

    def check_rest(self, size):
        """Between two moves, whoever the engine has waiting must still wait, on a queue of the engine's size."""
        assert not any(op.done() for op in self.pending.values())
        assert self.session.run(self.size) == size


def replay(tf, trace, folder, pause):
    with tf.Graph().as_default():
        real = Replay(tf, trace.scenario, folder)
    real.pause, size = pause, 0
    try:
        for event in trace.events:
            if event.thread == PRODUCER:
                continue
            if isinstance(event, events.Read | events.Asked):  # these only ever begin a move
                real.check_rest(size)
            real.follow(event)
            if getattr(event, "queue", None) == "examples":
                entered = len(event.items) if isinstance(event, events.Enqueued | events.GaveBack) else 0
                size += entered - isinstance(event, events.Dequeued)
        real.check_rest(len(trace.left_over))
    finally:
        real.session.run(real.close)
        real.pool.shutdown()
        real.session.close()


@pytest.mark.parametrize("seed", range(30))
def test_a_race_replays_on_tensorflow(tf, tmp_path, seed):
    threads = 2 + seed % 3
    scenario = draw(seed, producer="string_input_producer", num_threads=threads, num_readers=threads)
    trace = simulate(scenario)
    assert any(isinstance(event, events.Read) for event in trace.events)
    try:
        replay(tf, trace, tmp_path, pause=0.01)
    except (AssertionError, TimeoutError):
        # On a busy machine an op can reach its queue late. A wrong rule fails at any speed.
        replay(tf, trace, tmp_path, pause=0.4)


def test_the_replay_notices_a_wrong_order(tf, tmp_path):
    scenario = draw(
        1, producer="string_input_producer", batching="shuffle_batch", files=(9, 9), capacity=9, min_after_dequeue=4
    )
    trace = simulate(scenario)
    trace.scenario = replace(scenario, seed=scenario.seed + 1)
    with pytest.raises(AssertionError):
        replay(tf, trace, tmp_path, pause=0.01)
