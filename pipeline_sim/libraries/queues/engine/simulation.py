"""Builds a scenario's pipeline, and runs its training program."""

from functools import partial

from pipeline_sim.core import philox
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.scenario import HEAVY_WORK, MAX_WORK
from pipeline_sim.core.threads import Thread, Work
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.engine.blocking import BlockingQueue, FIFOQueue, RandomShuffleQueue
from pipeline_sim.libraries.queues.engine.events import PRODUCER, TRAINER, Event, Item, Outline
from pipeline_sim.libraries.queues.engine.failures import OutOfRange
from pipeline_sim.libraries.queues.engine.producer import Producer
from pipeline_sim.libraries.queues.engine.readers import Reader, RowPicker
from pipeline_sim.libraries.queues.engine.runners import Coordinator, QueueRunner
from pipeline_sim.libraries.queues.engine.schedules import Chosen, schedule_for
from pipeline_sim.libraries.queues.engine.trace import Batch, Counters, Trace
from pipeline_sim.libraries.queues.scenario import QueueScenario

_LISTED_FOR_ONE_MOVE = 50  # rows that the producer lists in the time that it takes to tell of one record


def simulate_queues(scenario: QueueScenario, events: bool = True, limit: int = MAX_WORK) -> Trace:
    """Without `events`, the trace keeps only those about its ending."""
    scenario.check_size(limit)
    pause(heavy=scenario.work() + scenario.list_length // _LISTED_FOR_ONE_MOVE > HEAVY_WORK)
    return Simulation(scenario, [] if events else Outline()).run()


class Simulation:
    def __init__(self, scenario: QueueScenario, log: list[Event]) -> None:
        self.scenario = scenario
        self.trace = Trace(scenario, log)
        self.log = self.trace.events
        self.filenames = FIFOQueue("filenames", scenario.producer_capacity, self.log)
        self.examples = self._example_queue()
        self.coordinator = Coordinator(self.log) if scenario.coordinator else None
        reader_count = (scenario.num_readers if scenario.joins else 1) if scenario.reads_files else 0
        self.readers = [Reader(scenario, self.filenames, self.log) for _ in range(reader_count)]
        self.runners: list[Thread] = []
        self.closers: list[Thread] = []
        self.offered = 0

    def run(self) -> Trace:
        if self.scenario.start_queue_runners:
            self._start_queue_runners()
        trainer = Thread(TRAINER, self._program())
        threads = [*self.runners, *self.closers, trainer]
        schedule = schedule_for(self.scenario, lambda: self.offered)
        while not trainer.done:
            ready = [thread for thread in threads if thread.can_move()]
            if not ready:
                self.trace.end = "hang"
                self.log.append(events.Hung(TRAINER))
                break
            if isinstance(schedule, Chosen):
                self.trace.turns.append((len(self.log), tuple(thread.name for thread in ready)))
            chosen = schedule(ready)
            if chosen is None:
                self.trace.end = "paused"
                break
            chosen.move()
        if isinstance(schedule, Chosen):
            schedule.check_all_used()
        self.trace.left_over = _numbers(list(self.examples.items))
        self.trace.failure = next((event.failure for event in self.log if isinstance(event, events.Failed)), None)
        return self.trace

    def _seed(self, seed: int | None, op: int) -> philox.SeedPair:
        # TensorFlow would pick an unseeded op's pair at random. Any pair is one possible run.
        return (op, self.scenario.schedule_seed) if seed is None else philox.op_seed(seed)

    def _example_queue(self) -> BlockingQueue:
        scenario = self.scenario
        if not scenario.shuffles_records:
            return FIFOQueue("examples", scenario.capacity, self.log)
        words = philox.stream(self._seed(scenario.seed, op=3))
        return RandomShuffleQueue(scenario.capacity, scenario.min_after_dequeue, words, self.log)

    def _start_queue_runners(self) -> None:
        scenario, coordinator = self.scenario, self.coordinator
        producer = Producer(scenario, self._seed(scenario.producer_seed, op=2), self.filenames, self.log)
        runner = QueueRunner(self.filenames, 1, coordinator, self.log)
        self.runners.append(Thread(PRODUCER, runner.run(PRODUCER, producer.enqueue_epoch)))
        runner = QueueRunner(self.examples, scenario.threads, coordinator, self.log)
        for index in range(scenario.threads):
            source = self.readers[index % len(self.readers)] if self.readers else RowPicker(self.filenames)
            name = str(index + 1)
            self.runners.append(Thread(name, runner.run(name, partial(self._enqueue_record, source))))
        if coordinator:
            self.closers.append(coordinator.closer([self.filenames, self.examples]))
        self.log.append(events.RunnersStarted(TRAINER))

    def _enqueue_record(self, source: Reader | RowPicker, thread: str) -> Work[None]:
        record = yield from source.read(thread)
        self.offered += 1
        if self.offered % HEAVY_WORK == 0:
            pause()
        yield from self.examples.enqueue(thread, [record])

    def _program(self) -> Work[None]:
        """The main thread: TensorFlow's usual try, except OutOfRangeError, finally."""
        self.trace.start = self._counters()
        try:
            yield from self._training_loop()
        except OutOfRange:
            self.trace.end = "OutOfRangeError"
            self.log.append(events.LeftLoop(TRAINER, "OutOfRangeError"))
        if self.coordinator:
            self.coordinator.request_stop(TRAINER)
        if self.coordinator and self.scenario.join:
            yield lambda: all(thread.done for thread in self.runners)
            failure = self.coordinator.failure
            self.trace.join_error = failure.raised if failure else None
            self.log.append(events.Joined(TRAINER, failure))
        else:
            self.log.append(events.Exited(TRAINER))

    def _training_loop(self) -> Work[None]:
        scenario = self.scenario
        while len(self.trace.batches) != scenario.max_batches:
            if scenario.should_stop and self.coordinator and self.coordinator.should_stop():
                self.trace.end = "stopped"
                self.log.append(events.LeftLoop(TRAINER, "should_stop"))
                return
            # Every sess.run takes a batch of its own, whatever the program does with it.
            first = last = yield from self._fetch()
            if scenario.fetches == 2:
                last = yield from self._fetch()
            images, thrown_away = (last, first) if scenario.fetch == "extra" else (first, [])
            epochs = tuple(item.epoch for item in images)
            records = _numbers(images)
            labels = records if last is images else _numbers(last)
            batch = Batch(records, epochs, labels, _numbers(thrown_away), self._counters())
            self.trace.batches.append(batch)
        self.trace.end = "running"
        self.log.append(events.LeftLoop(TRAINER, "max_batches"))

    def _fetch(self) -> Work[list[Item]]:
        return self.examples.dequeue(TRAINER, self.scenario.batch_size, self.scenario.allow_smaller_final_batch)

    def _counters(self) -> Counters:
        produced = sum(reader.num_records_produced for reader in self.readers)
        completed = sum(reader.num_work_units_completed for reader in self.readers)
        sizes = len(self.filenames.items), len(self.examples.items)
        return Counters(*sizes, produced, completed) if self.readers else Counters(*sizes, None, None)


def _numbers(items: list[Item]) -> tuple[int, ...]:
    return tuple([item.number for item in items])
