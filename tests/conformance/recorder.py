"""Runs the programs in a JSON file on the real library, and writes what each rank printed beside it."""

import json
import os
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path
from unittest.mock import Mock

import numpy as np

RECORDS = 12


def with_keras(code, names):
    import tensorflow as tf

    class Recorder(tf.keras.Model):
        def train_step(self, batch):
            names["print"]("train 0", batch[0])
            return {}

        def test_step(self, batch):
            names["print"]("val 0", batch[0])
            return {}

        def predict_step(self, batch):
            return batch[0]

    tf.random.set_seed(None)  # the last program's
    model = Recorder()
    model.compile(run_eagerly=True)
    exec(code, names | {"model": model, "number_in": lambda path: tf.strings.to_number(tf.io.read_file(path))})


def in_a_graph(code, names):
    import tensorflow as tf

    with tf.Graph().as_default(), suppress(tf.errors.DeadlineExceededError, tf.errors.OutOfRangeError):
        exec(code, names)


def with_torch(code, names):
    def prepare(loader):
        """What Accelerator.prepare does with a loader, without a process group."""
        from accelerate.data_loader import prepare_data_loader

        return prepare_data_loader(loader, num_processes=2, process_index=int(os.environ["RANK"]))

    exec(code, names | {"Accelerator": lambda: Mock(prepare=prepare)})


def run(library, code, rank, ranks):
    got = {}

    def record(name, batch=None, *_):
        if batch is not None:
            got.setdefault(name, []).append(np.asarray(batch).astype(float).astype(int).tolist())

    os.environ.update(RANK=str(rank), WORLD_SIZE=str(ranks))
    names = {
        name: Mock()
        for name in ("loss", "optimizer", "gradients", "network", "accuracy_score", "DistributedDataParallel")
    }
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        runner = {"torch": with_torch, "tf.data": with_keras, "queues": in_a_graph}[library]
        runner(code, names | {"print": record, "__name__": "__main__"})
    if any("ran out of data" in str(warning.message) for warning in warned):
        got["ran out"] = []
    return got


if __name__ == "__main__":
    path = Path(sys.argv[1]).resolve()
    cases = json.loads(path.read_text("utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("data").mkdir()
        for number in range(RECORDS):
            Path(f"data/{number:02}.txt").write_text(str(number))
        results = [[run(library, code, rank, ranks) for rank in range(ranks)] for library, code, ranks in cases]
        os.chdir(path.parent)
    path.write_text(json.dumps(results), "utf-8")
