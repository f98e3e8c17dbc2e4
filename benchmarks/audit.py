"""Is auditing cheap? Run: python -m benchmarks.audit [log | loader]

log: a log of a million rows beside pandas reading it, and beside a tenth of it.
loader: auditing a CIFAR-sized DataLoader that gives ids, beside only iterating it.
"""

import io
import tracemalloc
from collections import deque
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.timing import medians, run_parts, timed
from pipeline_sim.auditing.log_file import read_logs
from pipeline_sim.auditing.watching import audit


def _log(rows: int, named: bool) -> bytes:
    """Two epochs on four ranks, with 1,000 classes."""
    generator, records = np.random.default_rng(0), rows // 2
    ids, place = np.concatenate([generator.permutation(records) for _ in range(2)]), np.arange(rows) % records
    columns = {"epoch": np.arange(rows) // records, "rank": place // 125 % 4, "batch": place // 500}
    names = [f"img_{number}.png" for number in ids] if named else ids
    return pd.DataFrame(columns | {"id": names, "label": ids * 1000 // records}).to_csv(index=False).encode()


def log() -> None:
    print("A million rows (targets: 5 times pandas, under 500 MB, about 10 times a tenth)")
    for named in False, True:
        large, small = [("large", _log(1_000_000, named))], [("small", _log(100_000, named))]
        timers = {
            "pandas": partial(timed, lambda content: pd.read_csv(io.BytesIO(content)), large[0][1]),
            "large": partial(timed, read_logs, large),
            "small": partial(timed, read_logs, small),
        }
        pandas, ours, tenth = medians(timers, rounds=3).values()
        tracemalloc.start()
        read_logs(large)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(
            f"  ids are {'names' if named else 'numbers':8}{ours:6.0f} ms, {ours / pandas:.1f} times pandas, "
            f"{peak:.0f} MB, {ours / tenth:.1f} times a tenth"
        )


def loader() -> None:
    import torch

    ids = torch.arange(50_000)
    data = torch.utils.data.TensorDataset(torch.zeros(len(ids), 3, 32, 32, dtype=torch.uint8), ids // 5000, ids)
    batches = torch.utils.data.DataLoader(data, 128, shuffle=True)
    timers = {
        "plain": partial(timed, lambda: [deque(batches, maxlen=0) for _ in range(2)]),
        "audited": partial(timed, lambda: audit(batches, ids=2, labels=1, progress=False)),
    }
    plain, audited = medians(timers, rounds=5).values()
    print(f"Two epochs of 50,000 pictures: {plain:.0f} ms. Auditing adds {audited / plain - 1:.0%} (target: 20%)")


if __name__ == "__main__":
    run_parts({"log": log, "loader": loader}, __doc__)
