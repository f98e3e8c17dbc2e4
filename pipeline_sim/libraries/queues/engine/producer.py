"""`input_producer`: the same list of file names or indices, epoch after epoch."""

from pipeline_sim.core import philox
from pipeline_sim.core.threads import Work, never
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.engine.blocking import BlockingQueue
from pipeline_sim.libraries.queues.engine.events import Event, Item, Wait
from pipeline_sim.libraries.queues.engine.failures import NoFiles, OutOfRange, Uninitialized
from pipeline_sim.libraries.queues.scenario import QueueScenario


class Producer:
    def __init__(self, scenario: QueueScenario, seed: philox.SeedPair, queue: BlockingQueue, log: list[Event]) -> None:
        self.epoch = 0
        self._scenario = scenario
        self._words = philox.stream(seed)
        self._queue = queue
        self._log = log

    def enqueue_epoch(self, thread: str) -> Work[None]:
        scenario = self._scenario
        # The epoch counter is a local variable, and so is the result of match_filenames_once.
        if (scenario.num_epochs or scenario.empty_file_list) and not scenario.local_variables_initializer:
            raise Uninitialized
        if scenario.empty_file_list:
            raise NoFiles
        if self.epoch == scenario.num_epochs:
            raise OutOfRange
        if not scenario.list_length and not scenario.num_epochs:
            self._log.append(events.Waits(thread, Wait.SPINNING))
            yield never
        order = list(range(scenario.list_length))
        if scenario.shuffle:
            self._shuffle(order)
        epoch, self.epoch = self.epoch, self.epoch + 1
        self._log.append(events.EpochListed(thread, epoch, tuple(order)))
        yield from self._queue.enqueue(thread, (Item(number, epoch) for number in order))

    def _shuffle(self, order: list[int]) -> None:
        swaps = max(0, len(order) - 1)
        for here in range(swaps):
            there = here + next(self._words) % (len(order) - here)
            order[here], order[there] = order[there], order[here]
        for _ in range(-swaps % philox.WORDS_PER_BLOCK):  # each epoch starts on a fresh block of words
            next(self._words)
