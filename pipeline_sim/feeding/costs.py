"""What each record and each step costs. Every way of feeding pays the same, so that they can be compared."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.feeding.setup import Setup, Way

Times = NDArray[np.float64]


@dataclass(frozen=True)
class Costs:
    """Records are numbered through all epochs. `open` is zero but for the first record of each file."""

    files: list[range]
    open: Times
    read: Times
    preprocess: Times
    train: Times


def draw_costs(setup: Setup, way: Way) -> Costs:
    # NumPy promises never to change RandomState's numbers, so a link keeps showing the same run.
    random = np.random.RandomState(setup.seed)

    def vary(mean: float, count: int) -> Times:
        return mean * (1 + setup.jitter_percent / 100 * random.uniform(-1, 1, count))

    stalls = random.uniform(0, 100, setup.examples) < setup.stall_percent
    read = vary(setup.read_ms, setup.examples) + stalls * setup.stall_ms
    preprocess = vary(setup.preprocess_ms, setup.examples)
    train = vary(setup.train_ms, setup.steps)
    files = _files(setup, way)
    is_first = np.zeros(setup.examples, bool)
    is_first[[file.start for file in files]] = True
    return Costs(files, vary(setup.open_ms, setup.examples) * is_first, read, preprocess, train)


def _files(setup: Setup, way: Way) -> list[range]:
    """Return each file's records, in the order of the filename queue."""
    count = {Way.SMALL_FILES: setup.records, Way.MANY_READERS: min(setup.num_threads, setup.records)}.get(way, 1)
    edges = (np.arange(count * setup.num_epochs + 1) * setup.records // count).tolist()
    return list(map(range, edges, edges[1:]))
