"""Runs the programs in a JSON file on the real library, and writes what each rank printed beside it."""

import json
import os
import sys
import tempfile
from itertools import accumulate
from pathlib import Path

import numpy as np


def keras_model(record):
    import tensorflow as tf

    tf.random.set_seed(None)  # the last program's

    class Recorder(tf.keras.Model):
        def train_step(self, batch):
            record("train", batch[0])
            return {}

        def test_step(self, batch):
            record("val", batch[0])
            return {}

    model = Recorder()
    model.compile(run_eagerly=True)
    return model


def run(code, files, rank, ranks):
    got = {}

    def record(name, batch=None, *_):
        if isinstance(name, str) and batch is not None:
            got.setdefault(name, []).append(np.asarray(batch).astype(float).astype(int).tolist())

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("data").mkdir()
        for number, (end, count) in enumerate(zip(accumulate(files), files, strict=True)):
            Path(f"data/part-{number}.txt").write_text("".join(f"{record}\n" for record in range(end - count, end)))
        os.environ.update(RANK=str(rank), WORLD_SIZE=str(ranks))
        names = {"print": record, "__name__": "__main__"}
        if "tensorflow" in code:
            names["model"] = keras_model(record)
        exec(code, names)
    return got


if __name__ == "__main__":
    path = Path(sys.argv[1])
    cases = json.loads(path.read_text("utf-8"))
    results = [[run(code, files or [], rank, ranks) for rank in range(ranks)] for code, files, ranks in cases]
    path.write_text(json.dumps(results), "utf-8")
