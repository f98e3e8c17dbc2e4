"""A log as the shuffle lab sees a run, so that it gets the lab's pictures."""

import numpy as np

from pipeline_sim.core import lab_limits
from pipeline_sim.core.findings.deliveries import TRAIN, Deliveries
from pipeline_sim.core.loader import Order
from pipeline_sim.shuffle import Dataset
from pipeline_sim.shuffle.baselines import NoShuffle, PerfectShuffle
from pipeline_sim.shuffle.chart_data import group_names
from pipeline_sim.shuffle.measures import Run

UNBATCHED = 32  # records in a bar, where the log has no batches


def beside_a_full_shuffle(table: Deliveries) -> tuple[Run, Run]:
    """Return the log's training order, and a full shuffle of the same records."""
    first = next(table.passes(TRAIN))
    labels = np.zeros(table.record.max() + 1, np.int16)
    labels[table.record] = table.label.clip(0).astype(np.int64) * _classes(table) // max(1, table.label.max() + 1)
    data = Dataset((len(labels),), labels, 1)
    size = int(np.bincount(table.batches(first)).max())
    size = size if size > 1 else UNBATCHED
    shuffled = np.random.default_rng(0).permutation(table.record[first])
    perfect = Order(shuffled, np.zeros(len(first), np.uint8), 0)
    return Run(data, NoShuffle(batch_size=size), Order.of(table, 0)), Run(
        data, PerfectShuffle(batch_size=size), perfect
    )


def _classes(table: Deliveries) -> int:
    return min(max(1, int(table.label.max()) + 1), lab_limits.CLASSES)


def legend(table: Deliveries) -> list[str]:
    """Name each colour by its class, or by its first and last."""
    groups = group_names(int(table.label.max()) + 1)
    return ["–".join(table.class_name(int(label)) for label in group.split("–")) for group in groups]
