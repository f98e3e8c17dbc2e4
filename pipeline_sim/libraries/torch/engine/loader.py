"""DataLoader: hand tasks to the workers in turn, and deliver their batches in the order of asking."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import count, islice, repeat

from pipeline_sim.core.findings.deliveries import TRAIN
from pipeline_sim.core.threads import Thread, Work, at_once
from pipeline_sim.libraries.torch.engine.datasets import DatasetCopy, Sample, share
from pipeline_sim.libraries.torch.engine.events import EventKind, Task
from pipeline_sim.libraries.torch.engine.twister import Twister
from pipeline_sim.libraries.torch.scenario import TorchScenario

Tell = Callable[[EventKind, Task | None, Sample | None], None]
SLOWNESS = 3  # ticks that a slow worker takes for a record


class Worker:
    """Makes whole batches, one task after another. With num_workers=0 the main process is the only one."""

    def __init__(self, scenario: TorchScenario, dataset: DatasetCopy, split: int, tell: Tell) -> None:
        self.tasks: deque[Task] = deque()
        self.stream: Iterator[int] = iter(())  # an IterableDataset's records
        self.active = True
        self._scenario = scenario
        self._dataset = dataset
        self._drop_last = scenario.drop_last and split == TRAIN
        self._crops = split in scenario.cropped
        self._tell = tell

    def serve(self) -> Work[None]:
        while self.active:
            yield lambda: bool(self.tasks)
            yield from self.make(self.tasks.popleft())

    def make(self, task: Task) -> Work[None]:
        size = self._scenario.batch_size
        slow = task.worker is not None and task.worker == self._scenario.slow_worker
        for number in islice(self.stream, size) if task.indices is None else task.indices:
            yield from repeat(at_once, (SLOWNESS - 1) * slow)
            task.samples.append(self._dataset.fetch(number, self._crops))
            self._tell(EventKind.FETCHED, task, task.samples[-1])
            yield at_once
        if not task.samples or (self._drop_last and len(task.samples) < size):
            self._tell(EventKind.RAN_OUT, task, task.samples[-1] if task.samples else None)
            task.samples, self.active = [], False
        else:
            self._tell(EventKind.COLLATED, task, None)
        task.done = True


class DataLoader:
    def __init__(
        self,
        scenario: TorchScenario,
        rank: int,
        dataset: DatasetCopy,
        generator: Twister,
        split: int,
        tell: Tell,
    ) -> None:
        self.threads: list[Thread] = []
        self.requested = 0
        self._scenario = scenario
        self._rank = rank
        self._dataset = dataset
        self._generator = generator
        self._split = split
        self._tell = tell
        self._copies: list[DatasetCopy] = []
        self._workers: list[Worker] = []
        self._batches: Iterator[list[int] | None] = iter(())
        self._turns = count()
        self.pending: deque[Task] = deque()

    def start(self, indices: Iterator[int] | None) -> None:
        """This is `iter(loader)`. `indices` are the sampler's, or None for an IterableDataset."""
        scenario = self._scenario
        if not (scenario.persists and self._copies):
            seed = self._generator.seed()  # drawn even if there is no worker to seed
            self._copies = [DatasetCopy(scenario, Twister(seed + worker)) for worker in range(scenario.num_workers)]
        self._workers = [Worker(scenario, copy, self._split, self._tell) for copy in self._copies or [self._dataset]]
        for number, worker in enumerate(self._workers if indices is None else ()):
            worker.stream = share(scenario, self._rank, number)
        self.threads = [Thread(str(number), self._workers[number].serve()) for number in range(scenario.num_workers)]
        for thread in self.threads:
            thread.move()  # up to its first wait
        self._batches = repeat(None) if indices is None else self._batch_sampler(indices)
        self._turns, self.requested = count(), 0
        for _ in range(scenario.prefetch_factor * scenario.num_workers):
            self._request()

    def next(self, arrival: EventKind = EventKind.DELIVERED) -> Work[Task | None]:
        """Return the next batch, or None at the end of the epoch."""
        if not self.threads and self._request():
            yield at_once
            yield from self._workers[0].make(self._workers[0].tasks.popleft())
            yield at_once
        while self.pending:
            task = self.pending[0]
            yield from self._wait_for(task)
            self.pending.popleft()
            if task.samples:
                self._tell(arrival, task, None)
            else:  # that worker is finished, and will answer nothing more
                self.pending = deque(other for other in self.pending if other.worker != task.worker)
            if self.threads:
                self._request()
            if task.samples:
                return task
        return None

    def _wait_for(self, task: Task) -> Work[None]:
        def overtaken() -> bool:
            return any(other.done and other.samples for other in self.pending)

        if not task.done:
            yield lambda: task.done or overtaken()
        if not task.done:
            self._tell(EventKind.HELD_UP, task, None)
            yield lambda: task.done

    def _request(self) -> Task | None:
        if not any(worker.active for worker in self._workers):
            return None
        for indices in islice(self._batches, 1):
            number = next(n for turn in self._turns if self._workers[n := turn % len(self._workers)].active)
            task = Task(self.requested, number if self.threads else None, indices)
            self.requested += 1
            self.pending.append(task)
            self._workers[number].tasks.append(task)
            self._tell(EventKind.GROUPED, task, None)
            self._tell(EventKind.SENT, task, None)
            return task
        return None

    def _batch_sampler(self, indices: Iterator[int]) -> Iterator[list[int]]:
        while batch := list(islice(indices, self._scenario.batch_size)):
            if self._scenario.drop_last and self._split == TRAIN and len(batch) < self._scenario.batch_size:
                self._tell(EventKind.INDICES_DROPPED, Task(self.requested, None, batch), None)
            else:
                yield batch
