"""Are recording and auditing cheap? Run: python -m benchmarks.audit [step | memory | recording | log | loader]

step: what the recorder adds to a step of 50 ms, on batches of 32 x 3 x 224 x 224.
memory: the recorder's memory early and late in a run.
recording: three epochs of 1.28 million records on 8 ranks: their size on disk, and the audit's time and memory.
log: a log of a million rows beside pandas reading it, and the memory for logs at the limit and past it.
loader: auditing a CIFAR-sized DataLoader, beside only iterating it.
"""

import gc
import io
import os
import subprocess
import sys
import time
import tracemalloc
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import medians, run_parts, timed
from pipeline_sim.auditing.files import report_on
from pipeline_sim.auditing.recorder import pytorch
from pipeline_sim.auditing.recorder.journal_file import FileJournal
from pipeline_sim.auditing.watching import audit

STEP = 0.05  # seconds
RECORDS, RANKS, BATCH = 1_280_000, 8, 32


@contextmanager
def _recorded(torch: Any) -> Iterator[None]:
    with TemporaryDirectory() as folder:
        pytorch.watch_loaders(torch, journal := FileJournal(folder))
        yield
        journal.unpatch()


def step() -> None:
    import torch

    data = torch.utils.data.TensorDataset(torch.rand(10 * BATCH, 3, 224, 224), torch.arange(10 * BATCH) % 10)
    ready = data[:BATCH]  # as if workers kept up, so that the step alone is the baseline
    batches = torch.utils.data.DataLoader(data, BATCH, shuffle=True, collate_fn=lambda _: ready)

    def train() -> None:
        for _ in batches:
            time.sleep(STEP)

    def recorded() -> float:
        with _recorded(torch):
            return timed(train)

    plain, ours = medians({"plain": partial(timed, train), "recorded": recorded}, rounds=7).values()
    print(f"A step takes {plain / len(batches):.1f} ms. Recording adds {ours / plain - 1:.1%} (target: under 5%)")


def memory() -> None:
    import torch

    data = torch.utils.data.TensorDataset(torch.rand(640, 8), torch.arange(640) % 10)

    def growth() -> float:
        held = []
        tracemalloc.start()
        for epochs in 10, 100:
            for _ in range(epochs):
                deque(torch.utils.data.DataLoader(data, BATCH, shuffle=True), maxlen=0)
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0] / 1000)
        tracemalloc.stop()
        return held[1] - held[0]

    plain = growth()
    with _recorded(torch):
        print(f"100 more epochs add {growth():.0f} kB, and {plain:.0f} kB without the recorder (target: under 50)")


def _audited(*arguments: object) -> str:
    """Return the command's first line, its time and its peak memory. A small process starts it, and not this one."""
    program = (
        "import os, subprocess, sys; usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)[2]; "
        "print(f'{usage.ru_utime + usage.ru_stime:.0f} s, {usage.ru_maxrss / 1000:.0f} MB')"
    )
    command = [sys.executable, "-c", program, sys.executable, "-m", "pipeline_sim", "audit", *map(str, arguments)]
    lines = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True).splitlines()
    return f"{lines[-1]}. {lines[0]}"


def _write_rank(folder: str, rank: int) -> None:
    journal, generator = FileJournal(folder), np.random.default_rng(rank)
    source = {"number": 0, "dataset": "ImageFolder", "records": RECORDS, "fingerprint": 0, "stores": "content"}
    loader = {"library": "torch", "sampler": "DistributedSampler", "draws": "shuffle", "shared": 1, "sources": [source]}
    loader |= {"rank": rank, "ranks": RANKS, "records": RECORDS, "length": RECORDS, "batch_size": BATCH, "workers": 4}
    for epoch in range(3):
        begun = journal.begin(loader)
        for rows in np.random.default_rng(epoch).permutation(RECORDS)[rank::RANKS].reshape(-1, BATCH):
            columns = {"index": rows, "label": rows * 1000 // RECORDS, "stored": 2**52 + rows}
            columns["hash"] = generator.integers(2**53, size=BATCH)
            event = {"event": "batch", "pass": begun.number, "wait": 150, "busy": 50_000, "size": BATCH, "worker": 0}
            journal.write(event | {"width": 150_528} | {name: each.tolist() for name, each in columns.items()})
            journal.write({"event": "step", "optimizer": 1, "model": 2})
        begun.end()


def recording() -> None:
    with TemporaryDirectory() as folder:
        for rank in range(RANKS):
            _write_rank(folder, rank)
        size = sum(map(os.path.getsize, Path(folder).iterdir()))
        print(f"On disk: {size / 1e6:.0f} MB, or {size / 3 / RECORDS:.0f} bytes for each record delivered")
        print(f"Audited in {_audited(folder)} (targets: 60 s, 1,000 MB)")


def _log(rows: int, named: bool, epochs: int = 2) -> bytes:
    """Four ranks, and 1,000 classes."""
    generator, records = np.random.default_rng(0), rows // epochs
    ids, place = np.concatenate([generator.permutation(records) for _ in range(epochs)]), np.arange(rows) % records
    columns = {"epoch": np.arange(rows) // records, "rank": place // 125 % 4, "batch": place // 500}
    names = "img_" + pd.Series(ids).astype(str) + ".png" if named else ids
    return pd.DataFrame(columns | {"id": names, "label": ids * 1000 // records}).to_csv(index=False).encode()


def log() -> None:
    for named in False, True:
        content = _log(1_000_000, named)
        timers = {"pandas": partial(timed, lambda: pd.read_csv(io.BytesIO(content)))}  # noqa: B023
        pandas, ours = medians(timers | {"ours": partial(timed, report_on, [("log", content)])}, rounds=3).values()
        print(f"A million {'names' if named else 'numbers'}: {ours:.0f} ms, {ours / pandas:.1f} times pandas")
    with TemporaryDirectory() as folder:
        for rows, named in (10_000_000, False), (9_900_000, True), (10_200_000, False):
            (path := Path(folder, "log.csv")).write_bytes(
                _log(rows, named, epochs=1)
            )  # one long epoch takes the most memory
            print(f"{rows:,} {'names' if named else 'numbers'} (target: 1,000 MB): {_audited(path)}")


def loader() -> None:
    import torch

    data = torch.utils.data.TensorDataset(torch.rand(50_000, 3, 32, 32).mul(255).byte(), torch.arange(50_000) // 5000)
    batches = torch.utils.data.DataLoader(data, 128, shuffle=True)
    timers = {
        "plain": partial(timed, lambda: [deque(batches, maxlen=0) for _ in range(2)]),
        "audited": partial(timed, lambda: audit(batches, progress=False)),
    }
    plain, audited = medians(timers, rounds=3).values()
    print(f"Two epochs of 50,000 pictures in memory: {plain:.0f} ms. Auditing takes {audited / plain:.1f} times that")


if __name__ == "__main__":
    run_parts({"step": step, "memory": memory, "recording": recording, "log": log, "loader": loader}, __doc__)
