"""`pipeline-sim run` at its limit: the processor's time, and peak memory.

usage: python -m benchmarks.run [NAME ...]
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from scripts.browsing import ROOT

RECORDS = 999_000
SHUFFLE_BATCH = {"kind": "shuffle_batch", "batch_size": 128, "capacity": 1000, "min_after_dequeue": 500, "seed": 1}
QUEUES: dict[str, Any] = {
    "files": [RECORDS],
    "producer": {"kind": "string_input_producer", "num_epochs": 1},
    "max_batches": None,
}
CHAIN: dict[str, Any] = {"library": "tf.data", "files": [RECORDS]}
LOADER: dict[str, Any] = {"library": "torch", "files": [RECORDS]}
SCENARIOS: dict[str, dict[str, Any]] = {
    "queues": QUEUES | {"batching": SHUFFLE_BATCH},
    "queues, one by one": QUEUES,
    "tf.data, one by one": CHAIN | {"ops": [{"op": "from_tensor_slices"}]},
    "tf.data, too long": CHAIN | {"ops": [{"op": "from_tensor_slices"}, {"op": "batch", "batch_size": 128}]},
    "torch": LOADER | {"sampler": {"kind": "random", "seed": 1}, "loader": {"batch_size": 128, "num_workers": 2}},
    "torch, one by one": LOADER,
}


def cost(*arguments: object) -> str:
    command = [sys.executable, "-m", "pipeline_sim", "run", *map(str, arguments)]
    process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{'refused, ' * bool(status)}{used.ru_utime + used.ru_stime:.1f} s, {megabytes:,.0f} MB"


def main(names: list[str]) -> None:
    print(f"| {RECORDS:,} records | Table | `--json` |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scenario.json")
        for name in names or SCENARIOS:
            path.write_text(json.dumps({"version": 1, **SCENARIOS[name]}))
            print(f"| {name} | {cost(path)} | {cost(path, '--json')} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
