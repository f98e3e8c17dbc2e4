"""tf.data: one file, then repeat, shuffle, a parallel map, batch and prefetch.

By default tf.data fuses the map with the batch after it. The fused op's rules are these:

- A call takes its record from the one reader, and then preprocesses it beside the other calls.
- It has a few batches in hand, at first only as many as its calls need. When all are begun, the calls wait for one to
  be taken. But if the oldest is being waited for while a call is free, it keeps one more in hand from then on.
- prefetch takes a finished batch whenever it holds fewer than its size.
"""

from dataclasses import replace
from heapq import heapreplace

import numpy as np

from pipeline_sim.core.timing import Costs, Loading, Times, Timing, in_a_row

MOST_IN_HAND = 16  # TensorFlow's own limit


def timed(costs: Costs, loading: Loading) -> Timing:
    """Run it with a shuffle buffer that keeps back as many records as the queue does."""
    calls, prefetch, examples = loading.threads, loading.room, len(costs.read)
    kept = min(loading.kept_back, examples - 1)
    by_call = replace(costs, open=_read_ahead(costs.open, kept), read=_read_ahead(costs.read, kept))
    reading, preprocessing = (by_call.open + by_call.read).tolist(), costs.preprocess.tolist()
    in_hand = -(-calls // loading.batch_size)

    call_of: list[int] = []
    begun: list[float] = []
    handed: list[float] = []
    # For each batch: the calls may begin it, prefetch or the trainer asks for it, it is finished, and its step starts.
    requested: list[float] = []
    wanted: list[float] = []
    finished: list[float] = []
    step_start: list[float] = []
    free_calls = [(0.0, call) for call in range(calls)]
    reader_free = trainer_free = 0.0
    for batch, (end, training) in enumerate(zip(costs.batch_ends.tolist(), costs.train.tolist(), strict=True)):
        if (oldest := batch - in_hand) < 0:
            requested.append(0.0)
        else:
            starved = max(reader_free, free_calls[0][0], wanted[oldest])
            if starved < finished[oldest] and in_hand < MOST_IN_HAND:
                in_hand += 1
                requested.append(starved)
            else:
                requested.append(max(wanted[oldest], finished[oldest]))
        reader_free, first = max(reader_free, requested[-1]), len(begun)
        for record in range(first, end):
            now, call = free_calls[0]
            if reader_free > now:
                now = reader_free
            call_of.append(call)
            begun.append(now)
            reader_free = now + reading[record]
            handed.append(reader_free + preprocessing[record])
            heapreplace(free_calls, (handed[-1], call))
        if not prefetch or not batch:
            wanted.append(trainer_free)
        else:
            wanted.append(max(wanted[-1], finished[-1], step_start[batch - prefetch] if batch >= prefetch else 0.0))
        finished.append(max(handed[first:]))
        step_start.append(max(finished[-1], trainer_free))
        trainer_free = step_start[-1] + training

    filling = in_a_row((costs.open + costs.read)[: kept + 1])
    return Timing(
        by_call,
        np.array(call_of),
        np.array(begun),
        np.array(handed),
        np.array(step_start),
        requested=np.repeat(requested, costs.batch_sizes),
        buffered=np.concatenate((filling, begun[1 : examples - kept])),
    )


def _read_ahead(costs: Times, kept: int) -> Times:
    """The first call waits for the shuffle buffer to fill, and the last ones only empty it."""
    return np.concatenate(([costs[: kept + 1].sum()], costs[kept + 1 :], np.zeros(kept)))
