"""PyTorch's DataLoader on a map-style data set, with worker processes.

- Batches go to the workers in turn, and a worker reads and preprocesses a whole batch by itself.
- prefetch_factor × num_workers batches are requested at the start, and one more for each that the trainer takes.
- The trainer takes them in order, so one slow batch holds up those behind it.
- Nothing of an epoch is requested until the last step of the epoch before has ended.
"""

import numpy as np

from pipeline_sim.core.timing import Costs, Loading, Timing, in_a_row


def timed(costs: Costs, loading: Loading) -> Timing:
    workers, prefetch_factor = loading.threads, loading.room
    sizes, firsts = costs.batch_sizes, costs.batch_ends - costs.batch_sizes
    making, training = np.add.reduceat(costs.load, firsts).tolist(), costs.train.tolist()
    each_epoch, ahead = len(sizes) // loading.epochs, prefetch_factor * workers

    worker_of, started = [], []
    step_start: list[float] = []
    worker_free = [0.0] * workers
    epoch_start = trainer_free = 0.0
    for batch in range(len(sizes)):
        place = batch % each_epoch
        if place == 0:
            epoch_start = trainer_free
        worker = place % workers
        worker_of.append(worker)
        requested = step_start[batch - ahead] if place >= ahead else epoch_start
        started.append(max(requested, worker_free[worker]))
        worker_free[worker] = started[-1] + making[batch]
        step_start.append(max(worker_free[worker], trainer_free))
        trainer_free = step_start[-1] + training[batch]

    before = in_a_row(costs.load)
    begun = np.repeat(started, sizes) + (before - np.repeat(before[firsts], sizes))
    return Timing(costs, np.repeat(worker_of, sizes), begun, begun + costs.load, np.array(step_start), requested=begun)
