"""How far tf.data and DataLoader load ahead of a stopped trainer. Their timing is in benchmarks/feeding.py."""

import subprocess
import sys
import threading
import time
from dataclasses import replace

import pytest

from pipeline_sim.feeding import Setup, Way, measure
from pipeline_sim.feeding.costs import draw_costs
from pipeline_sim.feeding.ways import time_way
from tests.support import ROOT

SLOW_TRAINER = Setup(records=200, num_epochs=1, batch_size=3, min_after_dequeue=5, train_ms=60_000)
WORKERS = [(0, 2, 200), (1, 1, 200), (2, 3, 200), (3, 2, 200), (2, 3, 10)]


def comes_to_rest_at(count, expected):
    """A busy machine can only make the count late, so wait long for it, and then briefly for any more."""
    deadline = time.monotonic() + 30
    while count() < expected and time.monotonic() < deadline:
        time.sleep(0.01)
    time.sleep(0.2)
    return count() == expected


@pytest.mark.parametrize(("calls", "prefetch"), [(2, 0), (4, 3)])
def test_tf_data_reads_as_far_ahead_past_a_slow_call_and_then_of_the_trainer(tf, calls, prefetch):
    setup = replace(SLOW_TRAINER, num_parallel_calls=calls, prefetch=prefetch)
    costs = draw_costs(setup, Way.TF_DATA)
    costs.preprocess[0] = 60_000
    model = time_way(setup, Way.TF_DATA, costs)
    read, released = [], threading.Event()

    def reader():
        for record in range(setup.records):
            read.append(record)
            yield record

    def preprocess(place, record):
        if place == 0:
            released.wait()
        return record

    options = tf.data.Options()
    options.threading.private_threadpool_size = 8
    records = tf.data.Dataset.from_generator(reader, output_signature=tf.TensorSpec([], tf.int64))
    shuffled = records.shuffle(setup.min_after_dequeue + 1).enumerate()
    mapped = shuffled.map(lambda *pair: tf.numpy_function(preprocess, pair, tf.int64), calls)
    batches = iter(mapped.batch(setup.batch_size).prefetch(prefetch).with_options(options))
    trainer = threading.Thread(target=next, args=(batches,))
    trainer.start()
    try:
        assert comes_to_rest_at(read.__len__, (model.buffered < model.step_start[0]).sum()), len(read)
    finally:
        released.set()
        trainer.join()
    assert comes_to_rest_at(read.__len__, (model.buffered < model.step_end[0]).sum()), len(read)


def check_data_loader():
    import torch

    for workers, factor, records in WORKERS:
        setup = replace(SLOW_TRAINER, records=records, num_epochs=2, num_workers=workers, prefetch_factor=factor)
        model = measure(setup, Way.DATA_LOADER).schedule
        early = model.thread[model.begun < model.step_end[0]]
        loaded_by = torch.full([records], -1).share_memory_()

        def note(indices, loaded_by=loaded_by):
            worker = torch.utils.data.get_worker_info()
            loaded_by[indices] = worker.id if worker else 0

        options = {"num_workers": workers, "prefetch_factor": factor, "multiprocessing_context": "fork"}
        loader = torch.utils.data.DataLoader(
            range(records), setup.batch_size, collate_fn=note, **(options if workers else {})
        )
        batches = iter(loader)
        next(batches)
        assert comes_to_rest_at(lambda loaded_by=loaded_by: (loaded_by >= 0).sum(), len(early)), setup
        assert loaded_by[: len(early)].tolist() == early.tolist()
        assert 2 * len(loader) == len(model.step_start)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows can't fork the workers")
def test_data_loader_gives_the_same_batches_to_the_same_workers_in_advance(torch):
    # In a fresh process, since a fork hangs once TensorFlow has run.
    command = [sys.executable, "-c", "from tests.conformance.test_feeding import *; check_data_loader()"]
    subprocess.run(command, cwd=ROOT, check=True, timeout=300)
