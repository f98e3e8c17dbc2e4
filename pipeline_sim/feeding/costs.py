"""What each record and each step costs. Every way of feeding pays the same, so that they can be compared."""

import numpy as np

from pipeline_sim.core.timing import Costs, RecordCounts, Times
from pipeline_sim.feeding.setup import Setup, Way


def draw_costs(setup: Setup, way: Way) -> Costs:
    # NumPy promises never to change RandomState's numbers, so a link keeps showing the same run.
    random = np.random.RandomState(setup.seed)

    def vary(mean: float, count: int) -> Times:
        return mean * (1 + setup.jitter_percent / 100 * random.uniform(-1, 1, count))

    stalls = random.uniform(0, 100, setup.examples) < setup.stall_percent
    read = vary(setup.read_ms, setup.examples) + stalls * setup.stall_ms
    preprocess = vary(setup.preprocess_ms, setup.examples)
    files, batch_ends = _files(setup, way), _batch_ends(setup, way)
    train = vary(setup.train_ms, len(batch_ends))
    is_first = np.zeros(setup.examples, bool)
    if way is Way.DATA_LOADER:  # each worker opens the file for its first batch of an epoch
        by_epoch = is_first.reshape(setup.num_epochs, setup.records)
        by_epoch[:, : setup.readers(way) * setup.batch_size : setup.batch_size] = True
    else:
        is_first[[file.start for file in files]] = True
    return Costs(files, batch_ends, vary(setup.open_ms, setup.examples) * is_first, read, preprocess, train)


def least_loading(setup: Setup, way: Way, costs: Costs) -> float:
    """Return how long loading would take if it never waited for the trainer: the readers' time, or the threads'."""
    reading = costs.open.sum() + costs.read.sum()
    return float(max(reading / setup.readers(way), costs.load.sum() / (setup.threads(way) or 1)))


def _batch_ends(setup: Setup, way: Way) -> RecordCounts:
    """The last batch may be smaller, as may the last before each new start."""
    stretch = setup.examples // setup.starts(way)
    ends = np.append(np.arange(setup.batch_size, stretch, setup.batch_size), stretch)
    return np.concatenate([start + ends for start in range(0, setup.examples, stretch)])


def _files(setup: Setup, way: Way) -> list[range]:
    """Return each file's records, in the order of the filename queue."""
    count = {Way.SMALL_FILES: setup.records, Way.MANY_READERS: min(setup.num_threads, setup.records)}.get(way, 1)
    edges = (np.arange(count * setup.num_epochs + 1) * setup.records // count).tolist()
    return list(map(range, edges, edges[1:]))
