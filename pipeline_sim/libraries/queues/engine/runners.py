"""The life of the background threads: QueueRunner starts and ends them, and Coordinator stops them."""

from collections.abc import Callable, Sequence

from pipeline_sim.core.threads import Thread, Work
from pipeline_sim.libraries.queues.engine import events
from pipeline_sim.libraries.queues.engine.blocking import BlockingQueue
from pipeline_sim.libraries.queues.engine.events import COORDINATOR, Event
from pipeline_sim.libraries.queues.engine.failures import Cancelled, Failure, OutOfRange


class Coordinator:
    def __init__(self, log: list[Event]) -> None:
        self.failure: Failure | None = None
        self._stopping = False
        self._log = log

    def should_stop(self) -> bool:
        return self._stopping

    def request_stop(self, thread: str, failure: Failure | None = None) -> None:
        """Ask every thread to stop. Only the first request counts, so only its failure is kept."""
        if not self._stopping:
            self._stopping, self.failure = True, failure
            self._log.append(events.StopRequested(thread))

    def closer(self, queues: Sequence[BlockingQueue]) -> Thread:
        """Return the thread that closes the queues after a stop: whoever waits on one can't look at should_stop."""

        def has_work() -> bool:
            return self.should_stop() and not all(queue.closed for queue in queues)

        def close_each() -> Work[None]:
            while True:
                next(queue for queue in queues if not queue.closed).close(COORDINATOR)
                yield has_work

        return Thread(COORDINATOR, close_each(), until=has_work)


class QueueRunner:
    """Runs an enqueue op over and over, in each of `threads` threads."""

    def __init__(self, queue: BlockingQueue, threads: int, coordinator: Coordinator | None, log: list[Event]) -> None:
        self._queue = queue
        self._running = threads
        self._coordinator = coordinator
        self._log = log

    def run(self, thread: str, enqueue_op: Callable[[str], Work[None]]) -> Work[None]:
        try:
            while not (self._coordinator and self._coordinator.should_stop()):
                yield from enqueue_op(thread)
            self._log.append(events.Ended(thread, stopped=True))
        except Cancelled:
            self._log.append(events.Ended(thread, stopped=True))
        except OutOfRange:
            self._log.append(events.Ended(thread, stopped=False))
            if self._running == 1:
                self._queue.close(thread)
        except Failure as failure:
            # Without a Coordinator the thread just dies, and nobody closes its queue.
            self._log.append(events.Failed(thread, failure))
            if self._coordinator:
                self._coordinator.request_stop(thread, failure)
        self._running -= 1
