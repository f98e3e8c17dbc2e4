"""Threads that fill a shuffle queue while the trainer empties it.

Timing depends only on how many records have gone in and out, not on which. So the queue's rules come down to two:

- The k-th record can go in once the (k - capacity)-th has come out.
- The k-th record can come out once the (k + min_after_dequeue)-th has gone in, or the queue has closed.

Each rule looks only backwards, so one pass over the records settles every time, with no list of events.
"""

from heapq import heappop, heapreplace
from itertools import chain

import numpy as np

from pipeline_sim.core.timing import Costs, Loading, Timing

_NONE = -1


def timed(costs: Costs, loading: Loading) -> Timing:
    """Run threads, which share one reader or have one each."""
    readers, capacity, examples = loading.readers, loading.room, len(costs.read)
    # The loop runs once a record, and plain lists and local names keep it quick.
    reading, preprocessing = (costs.open + costs.read).tolist(), costs.preprocess.tolist()
    training, batch_size, level = costs.train.tolist(), loading.batch_size, loading.kept_back
    thread_of, begun, handed = [0] * examples, [0.0] * examples, [0.0] * examples

    filename_queue = iter(costs.files)
    next_records = [chain.from_iterable(filename_queue) for _ in range(readers)]
    reader_free = [0.0] * readers
    enqueued = 0
    dequeued: list[float] = []
    trainer_free = 0.0

    def dequeue(allowed: float) -> None:
        """A waiting batch takes each record as soon as it may, and the last one starts the step."""
        nonlocal trainer_free
        if allowed > trainer_free:
            trainer_free = allowed
        dequeued.append(trainer_free)
        if len(dequeued) % batch_size == 0:
            trainer_free += training[len(dequeued) // batch_size - 1]

    # Each thread, by when its record is ready. That is also the order in which waiting enqueues go in.
    hands = [(0.0, thread, _NONE) for thread in range(loading.threads)]
    while hands:
        now, thread, record = hands[0]
        if record != _NONE:
            if enqueued >= capacity and (room := dequeued[enqueued - capacity]) > now:
                now = room  # it waits with the record in hand
            handed[record] = now
            enqueued += 1
            if enqueued > level:
                dequeue(now)
        reader = thread % readers
        record = next(next_records[reader], _NONE)
        if record == _NONE:
            heappop(hands)
            continue
        if reader_free[reader] > now:
            now = reader_free[reader]  # a reader serves one thread at a time
        thread_of[record], begun[record] = thread, now
        reader_free[reader] = now = now + reading[record]
        heapreplace(hands, (now + preprocessing[record], thread, record))

    closed = max(handed)
    for _ in range(enqueued - len(dequeued)):
        dequeue(closed)
    out = np.array(dequeued)
    return Timing(costs, np.array(thread_of), np.array(begun), np.array(handed), out[costs.batch_ends - 1], out)
