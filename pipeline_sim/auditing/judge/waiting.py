"""How much of each step the model spends waiting for its batch."""

from collections.abc import Sequence

import numpy as np

from pipeline_sim.auditing.evidence import Waiting
from pipeline_sim.auditing.passes import Pass

_FEWEST_STEPS = 5


def waiting_in(passes: Sequence[Pass]) -> Waiting | None:
    """The median of the time between batches leaves out compiling, validation and checkpoints."""
    waits, busy = (np.concatenate([each.columns[name] for each in passes]) / 1000 for name in ("wait", "busy"))
    if passes[0].loader.role or (busy >= 0).sum() < _FEWEST_STEPS:
        return None
    wait, train = float(waits.mean()), float(np.median(busy[busy >= 0]))
    load = wait
    if workers := passes[0].loader.workers:
        # Workers that keep up would be faster than this, and a pass's first batch is the only one that shows it.
        first = float(np.median([each.columns["wait"][0] for each in passes])) / 1000
        load = min(first, (wait + train) * workers)
    return Waiting(wait / max(wait + train, 1e-9), wait, train, load)
