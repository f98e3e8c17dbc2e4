"""Is the feeding model true, and is it quick? Run: python -m benchmarks.feeding [torch | tf.data | tensorflow | speed]

torch, tf.data, tensorflow (its queues): the model beside the real library, where each cost is a sleep.
speed: 10,000 records beside a rerun of a page that holds only a button and an Altair chart.
"""

import os
import statistics
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, product
from pathlib import Path
from typing import Any

from streamlit.testing.v1 import AppTest

from benchmarks.bare_page import BARE_ALTAIR, bare_page, time_a_click, time_the_baseline
from benchmarks.timing import report, run_parts, timed
from pipeline_sim.core.fields import declared
from pipeline_sim.core.timing import Costs
from pipeline_sim.feeding import Setup, Way, compare, measure, try_margins
from pipeline_sim.feeding.costs import draw_costs
from scripts.browsing import chromium, serving, settle

# Long sleeps, so that what TensorFlow and Python spend on each record is small beside them.
_BASE = Setup(records=96, num_epochs=1, batch_size=8, min_after_dequeue=8, margin=0, open_ms=20, stall_ms=600)
CASES = {
    "slow trainer": replace(_BASE, read_ms=5, preprocess_ms=25, train_ms=120),
    "slow preprocessing": replace(_BASE, read_ms=5, preprocess_ms=50, train_ms=60, num_threads=2),
    "slow reads": replace(_BASE, read_ms=25, preprocess_ms=15, train_ms=50),
    "uneven, small queue": replace(
        _BASE, read_ms=5, preprocess_ms=20, train_ms=120, stall_percent=4, jitter_percent=50, capacity=12, seed=2
    ),
}

# For tf.data and DataLoader: two epochs, a short last batch, and each of their own settings.
_TWICE = replace(_BASE, records=44, num_epochs=2, read_ms=10, preprocess_ms=60, train_ms=200)
LOADER_CASES = CASES | {
    "two epochs": _TWICE,
    "least prefetching": replace(_TWICE, stall_percent=4, jitter_percent=50, prefetch=0, prefetch_factor=1),
    "much prefetching": replace(_TWICE, stall_percent=4, jitter_percent=50, prefetch=8, prefetch_factor=4),
    "7 threads, batch of 8": replace(_TWICE, num_threads=7, preprocess_ms=150, train_ms=50),
    "6 threads, batch of 4": replace(_TWICE, num_threads=6, batch_size=4, preprocess_ms=150, train_ms=50),
    "1 call, no workers": replace(_TWICE, records=20, num_parallel_calls=1, num_workers=0),
}


def _slowed(cases: Mapping[str, Setup], times: int = 4) -> dict[str, Setup]:
    """Make the sleeps long beside the starting and stopping of worker processes too."""
    costs = [name for name in declared(Setup) if name.endswith("_ms")]
    return {
        name: replace(setup, **{cost: times * getattr(setup, cost) for cost in costs}) for name, setup in cases.items()
    }


def _sleep(ms: float) -> None:
    time.sleep(ms / 1000)


def _write_files(tf: Any, costs: Costs, folder: Path) -> list[str]:
    """Write the model's files as TFRecords. A record holds only its number."""
    paths = [str(folder / f"{file.start}.tfrecord") for file in costs.files]
    for path, file in zip(paths, costs.files, strict=True):
        with tf.io.TFRecordWriter(path) as writer:
            for record in file:
                writer.write(str(record).encode())
    return paths


def _example(tf: Any, costs: Costs, filenames: Any) -> Any:
    """Return an example from a new reader. TensorFlow's readers can't sleep, so a lock stands in for the reader's."""
    lock = threading.Lock()

    def load(value: bytes) -> int:
        record = int(value)
        with lock:
            _sleep(costs.open[record] + costs.read[record])
        _sleep(costs.preprocess[record])
        return record

    return tf.reshape(tf.py_func(load, [tf.TFRecordReader().read(filenames)[1]], tf.int64), [])


def real_queues(tf: Any, setup: Setup, way: Way) -> float:
    """Return the milliseconds that TensorFlow 1's ways take for the whole job."""
    costs = draw_costs(setup, way)
    training, steps = iter(costs.train), range(len(costs.train))

    def train(batch: Any) -> int:
        _sleep(next(training))
        return len(batch)

    with tempfile.TemporaryDirectory() as folder, tf.Graph().as_default():
        filenames = tf.train.string_input_producer(_write_files(tf, costs, Path(folder)), num_epochs=1, shuffle=False)
        examples = [[_example(tf, costs, filenames)] for _ in range(setup.readers(way))]
        sizes = (setup.batch_size, setup.queue_capacity, setup.min_after_dequeue)
        if way is Way.MANY_READERS:
            batch = tf.train.shuffle_batch_join(examples, *sizes)
        elif way.has_queue:
            batch = tf.train.shuffle_batch(examples[0], *sizes, num_threads=setup.num_threads)
        else:
            batch = tf.placeholder(tf.int64, [setup.batch_size])
        step = tf.py_func(train, [batch], tf.int64)

        # Every sleeping op holds one of the session's threads.
        config = tf.ConfigProto(inter_op_parallelism_threads=32, use_per_session_threads=True)
        with tf.Session(config=config) as session:
            session.run(tf.local_variables_initializer())
            coordinator, start = tf.train.Coordinator(), time.perf_counter()
            threads = tf.train.start_queue_runners(session, coordinator)
            batches = ([session.run(examples[0][0]) for _ in range(setup.batch_size)] for _ in steps)
            if way.has_queue:
                for _ in steps:
                    session.run(step)
            else:
                for records in list(batches) if way is Way.PRELOADED else batches:
                    session.run(step, {batch: records})
            seconds = time.perf_counter() - start
            coordinator.request_stop()
            coordinator.join(threads)
    return 1000 * seconds


def _train(batches: Iterable[object], costs: Costs) -> None:
    for _, duration in zip(batches, costs.train, strict=True):
        _sleep(duration)


def real_tf_data(tf: Any, setup: Setup, way: Way) -> float:
    """Return the milliseconds that tf.data takes, with its default options. A generator is its reader."""
    costs = draw_costs(setup, way)

    def read() -> Iterable[int]:
        for record in range(setup.examples):
            _sleep(costs.open[record] + costs.read[record])
            yield record

    def preprocess(place: int, record: int) -> int:
        _sleep(costs.preprocess[place])
        return record

    records = tf.data.Dataset.from_generator(read, output_signature=tf.TensorSpec([], tf.int64))
    shuffled = records.shuffle(setup.min_after_dequeue + 1).enumerate()
    mapped = shuffled.map(lambda *pair: tf.numpy_function(preprocess, pair, tf.int64), setup.threads(way))
    options = tf.data.Options()
    options.threading.private_threadpool_size = 32  # a sleeping call holds a thread, and there is only one a core
    batches = iter(mapped.batch(setup.batch_size).prefetch(setup.prefetch).with_options(options))
    return timed(_train, batches, costs)


class _Sleeper:
    """One epoch of a map-style data set."""

    def __init__(self, load: Iterable[float]) -> None:
        self.load = list(load)

    def __len__(self) -> int:
        return len(self.load)

    def __getitem__(self, index: int) -> int:
        _sleep(self.load[index])
        return index


def real_data_loader(torch: Any, setup: Setup, way: Way) -> float:
    """Return the milliseconds that DataLoader takes, with the starting and stopping of its workers."""
    costs, workers = draw_costs(setup, way), setup.threads(way)
    options = {"num_workers": workers, "prefetch_factor": setup.prefetch_factor if workers else None}
    epochs = costs.load.reshape(setup.num_epochs, -1)
    loaders = [torch.utils.data.DataLoader(_Sleeper(load), setup.batch_size, **options) for load in epochs]
    return timed(_train, chain.from_iterable(loaders), costs)


def _beside(real: Callable[[Setup, Way], float], cases: Mapping[str, Setup], *ways: Way) -> None:
    print(f"{'The whole job, in ms':38}{'model':>8}{'real':>8}{'error':>8}")
    errors = []
    for (name, setup), way in product(cases.items(), ways):
        model, measured = measure(setup, way).total_ms, real(setup, way)
        errors.append(abs(model / measured - 1))
        print(f"{name:24}{way:14}{model:8.0f}{measured:8.0f}{model / measured - 1:+8.1%}", flush=True)
    print(f"Median error {statistics.median(errors):.1%}, worst {max(errors):.1%} (target: 10%)\n")


def _tensorflow() -> Any:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    import tensorflow

    tensorflow.get_logger().setLevel("ERROR")
    return tensorflow


def against_queues() -> None:
    ways = [way for way in Way if way not in (Way.TF_DATA, Way.DATA_LOADER)]
    _beside(partial(real_queues, _tensorflow().compat.v1), CASES, *ways)


def against_tf_data() -> None:
    _beside(partial(real_tf_data, _tensorflow()), LOADER_CASES, Way.TF_DATA)


def against_torch() -> None:
    import torch

    warnings.filterwarnings("ignore", "This DataLoader will create")  # more workers than cores, but they only sleep
    _beside(partial(real_data_loader, torch), _slowed(LOADER_CASES), Way.DATA_LOADER)


def against_altair() -> None:
    setup = Setup(records=10_000, num_epochs=1)
    report(
        "In Python alone (target: about 2 times)",
        {
            "bare Altair rerun, through AppTest": partial(
                timed, AppTest.from_string(BARE_ALTAIR, default_timeout=60).run
            ),
            "10,000 records, one queue": partial(timed, partial(measure, setup, Way.ONE_READER)),
            "10,000 records, every way": partial(timed, partial(compare, setup)),
            "the queue sizes, added for uneven reads": partial(timed, partial(try_margins, setup)),
        },
    )
    with serving() as app, chromium() as browser, bare_page(browser) as bare:
        page = browser.new_page()
        page.goto(f"{app.url}/feeding?records=10000&num_epochs=1")
        settle(page)
        longer_step = page.locator(".st-key-train_ms-en").get_by_test_id("stNumberInputStepUp")
        report(
            "From a click to the new picture in Chromium (target: about 2 times)",
            {
                "bare Altair rerun": partial(time_the_baseline, bare),
                "/feeding, 10,000 records, nothing cached": partial(
                    time_a_click, longer_step, page.locator(".view:has(.answer)")
                ),
            },
        )


if __name__ == "__main__":
    # PyTorch goes before TensorFlow, after which its workers could not be forked.
    parts = {"speed": against_altair, "torch": against_torch, "tf.data": against_tf_data, "tensorflow": against_queues}
    run_parts(parts, __doc__)
