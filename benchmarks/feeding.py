"""Is the feeding model true, and is it quick? Run: python -m benchmarks.feeding [tensorflow | speed]

tensorflow: examples per second in the model and in real TensorFlow threads, where each cost is a sleep.
speed: 10,000 records beside a rerun of a page that holds only a button and an Altair chart.
"""

import os
import statistics
import tempfile
import threading
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from streamlit.testing.v1 import AppTest

from benchmarks.baseline import BARE_ALTAIR, bare_page, report, run_parts, time_a_click, time_the_baseline, timed
from pipeline_sim.feeding import Setup, Way, compare, measure, try_margins
from pipeline_sim.feeding.costs import Costs, draw_costs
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


def real_rate(tf: Any, setup: Setup, way: Way) -> float:
    """Return the examples per second that real TensorFlow reaches, from the first batch on."""
    costs = draw_costs(setup, way)
    starts: list[float] = []

    def train(batch: Any) -> int:
        starts.append(time.perf_counter())
        _sleep(costs.train[len(starts) - 1])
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
            coordinator = tf.train.Coordinator()
            threads = tf.train.start_queue_runners(session, coordinator)
            batches = ([session.run(examples[0][0]) for _ in range(setup.batch_size)] for _ in range(setup.steps))
            if way.has_queue:
                trained = sum(session.run(step) for _ in range(setup.steps))
            else:
                fed = list(batches) if way is Way.PRELOADED else batches
                trained = sum(session.run(step, {batch: records}) for records in fed)
            seconds = time.perf_counter() - starts[0]
            coordinator.request_stop()
            coordinator.join(threads)
    return float(trained / seconds)


def against_tensorflow() -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    import tensorflow.compat.v1 as tf

    tf.logging.set_verbosity(tf.logging.ERROR)
    print(f"{'Examples per second':36}{'model':>8}{'real':>8}{'error':>8}")
    errors = []
    for name, setup in CASES.items():
        for way in Way:
            model, real = measure(setup, way).examples_per_second, real_rate(tf, setup, way)
            errors.append(abs(model / real - 1))
            print(f"{name:22}{way:14}{model:8.1f}{real:8.1f}{model / real - 1:+8.1%}", flush=True)
    print(f"Median error {statistics.median(errors):.1%}, worst {max(errors):.1%} (target: 10%)\n")


def against_altair() -> None:
    setup = Setup(records=10_000, num_epochs=1)
    report(
        "In Python alone (target: about 2 times)",
        {
            "bare Altair rerun, through AppTest": partial(
                timed, AppTest.from_string(BARE_ALTAIR, default_timeout=60).run
            ),
            "10,000 records, one queue": partial(timed, partial(measure, setup, Way.ONE_READER)),
            "10,000 records, all five ways": partial(timed, partial(compare, setup)),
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
    run_parts({"speed": against_altair, "tensorflow": against_tensorflow}, __doc__)
