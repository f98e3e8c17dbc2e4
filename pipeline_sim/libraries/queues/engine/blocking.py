"""TensorFlow's two queues: one way of blocking and closing, and two rules for what leaves next."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, MutableSequence
from dataclasses import dataclass

from pipeline_sim.core.threads import Work
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.engine.events import Event, Item, QueueName, Wait
from pipeline_sim.libraries.queues.engine.failures import Cancelled, Failure, OutOfRange


@dataclass(slots=True)
class Request:
    """An enqueue or dequeue that a thread has asked for. The queue finishes it as soon as it can."""

    thread: str
    items: deque[Item]  # still to go in, or taken so far
    missing: int = 0
    allow_fewer: bool = False
    waited: bool = False
    done: bool = False
    failure: Failure | None = None


class BlockingQueue(ABC):
    min_after_dequeue = 0
    items: MutableSequence[Item]

    def __init__(self, name: QueueName, capacity: int, log: list[Event]) -> None:
        self.name = name
        self.capacity = capacity
        self.closed = False
        self._log = log
        self._enqueues: deque[Request] = deque()
        self._dequeues: deque[Request] = deque()

    @abstractmethod
    def _take(self, thread: str) -> events.Dequeued:
        """Remove the item that leaves next."""

    @abstractmethod
    def _give_back(self, thread: str, last_first: tuple[Item, ...]) -> events.GaveBack:
        """Restore what an unfinished batch had taken."""

    def enqueue(self, thread: str, items: Iterable[Item]) -> Work[None]:
        yield from self._ask(Request(thread, deque(items)), self._enqueues)

    def dequeue(self, thread: str, count: int = 1, allow_fewer: bool = False) -> Work[list[Item]]:
        self._log.append(events.Asked(thread, self.name, count))
        request = Request(thread, deque(), count, allow_fewer)
        yield from self._ask(request, self._dequeues)
        return list(request.items)

    def close(self, thread: str) -> None:
        """Accept nothing more. What is already here can still be dequeued."""
        if not self.closed:
            self.closed = True
            self._log.append(events.Closed(thread, self.name, len(self.items)))
            self._serve()

    def _ask(self, request: Request, line: deque[Request]) -> Work[None]:
        line.append(request)
        self._serve()
        if not request.done and not request.waited:  # it is behind another request
            self._wait(request, Wait.FULL if line is self._enqueues else Wait.EMPTY)
        yield lambda: request.done
        if request.failure:
            raise request.failure

    def _serve(self) -> None:
        """Serve both lines in turn, first come first served, until neither gets any further."""
        progress = True
        while progress:
            progress = False
            for line, serve in (self._enqueues, self._serve_enqueue), (self._dequeues, self._serve_dequeue):
                while line:
                    progress |= serve(line[0])
                    if not line[0].done:
                        break
                    line.popleft()

    def _serve_enqueue(self, request: Request) -> bool:
        if self.closed:
            return self._refuse(request, Cancelled(), tuple(request.items))
        room = self.capacity - len(self.items)
        entering = tuple(request.items.popleft() for _ in range(min(room, len(request.items))))
        if entering:
            self.items.extend(entering)
            self._log.append(events.Enqueued(request.thread, self.name, entering, len(self.items), request.waited))
        request.done = not request.items
        if not request.done and (entering or not request.waited):
            self._wait(request, Wait.FULL)
        return bool(entering)

    def _serve_dequeue(self, request: Request) -> bool:
        if self.closed and len(self.items) < request.missing:
            failure = OutOfRange(request.missing, len(self.items))
            if request.items:
                self._log.append(self._give_back(request.thread, tuple(reversed(request.items))))
                request.items.clear()
            if not (request.allow_fewer and self.items):
                return self._refuse(request, failure)
            request.missing = len(self.items)
        level = 0 if self.closed else self.min_after_dequeue
        available = max(0, min(request.missing, len(self.items) - level))
        for _ in range(available):
            taken = self._take(request.thread)
            self._log.append(taken)
            request.items.append(taken.item)
        request.missing -= available
        request.done = not request.missing
        if request.done:
            self._log.append(events.Served(request.thread, self.name, tuple(request.items)))
        elif available or not request.waited:
            self._wait(request, Wait.LEVEL if level else Wait.EMPTY)
        return available > 0

    def _wait(self, request: Request, why: Wait) -> None:
        request.waited = True
        self._log.append(events.Waits(request.thread, why, self.name))

    def _refuse(self, request: Request, failure: Failure, dropped: tuple[Item, ...] = ()) -> bool:
        request.done, request.failure = True, failure
        self._log.append(events.Refused(request.thread, self.name, failure, dropped))
        return True


class FIFOQueue(BlockingQueue):
    """Gives its oldest item."""

    items: deque[Item]

    def __init__(self, name: QueueName, capacity: int, log: list[Event]) -> None:
        super().__init__(name, capacity, log)
        self.items = deque()

    def _take(self, thread: str) -> events.Dequeued:
        pool = len(self.items)
        return events.Dequeued(thread, self.name, self.items.popleft(), pool, position=0, filler=None)

    def _give_back(self, thread: str, last_first: tuple[Item, ...]) -> events.GaveBack:
        self.items.extendleft(last_first)
        return events.GaveBack(thread, self.name, last_first, to_front=True)


class RandomShuffleQueue(BlockingQueue):
    """Gives any of its items. While it is open, it does so only if more than `min_after_dequeue` are there."""

    def __init__(self, capacity: int, min_after_dequeue: int, words: Iterator[int], log: list[Event]) -> None:
        super().__init__("examples", capacity, log)
        self.items = []
        self.min_after_dequeue = min_after_dequeue
        self._words = words

    def _take(self, thread: str) -> events.Dequeued:
        pool = len(self.items)
        position = next(self._words) % pool
        item, last = self.items[position], self.items[-1]
        self.items[position] = last
        self.items.pop()
        return events.Dequeued(thread, self.name, item, pool, position, last if position < pool - 1 else None)

    def _give_back(self, thread: str, last_first: tuple[Item, ...]) -> events.GaveBack:
        self.items.extend(last_first)
        return events.GaveBack(thread, self.name, last_first, to_front=False)
