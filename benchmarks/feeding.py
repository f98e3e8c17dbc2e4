"""Is the feeding model true, and is it quick? Run: python -m benchmarks.feeding [tensorflow | speed]

tensorflow: examples per second in the model and in real TensorFlow threads, where each cost is a sleep.
speed: 10,000 records beside a rerun of a page that holds only a button and an Altair chart.
"""

import argparse
import os
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator
from streamlit.testing.v1 import AppTest

from pipeline_sim.feeding import Setup, Way, compare, measure, try_margins
from pipeline_sim.feeding.costs import Costs, draw_costs
from scripts.browsing import STREAMLIT, chromium, serving, settle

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
ROUNDS = 15

BARE_ALTAIR = """
import altair as alt, pandas as pd, streamlit as st
st.container(key="header").title("Bare")
st.button("Next")
st.session_state["runs"] = runs = st.session_state.get("runs", 0) + 1
bars = pd.DataFrame({"x": range(60), "y": [(x + runs) % 7 for x in range(60)]})
st.altair_chart(alt.Chart(bars, title=f"Run {runs}").mark_bar().encode(x="x", y="y"))
"""
# Milliseconds from a click to the end of the first frame in which the text under `watched` has changed.
_TIME_A_CLICK = """async ([button, watched]) => {
  const before = watched.textContent, start = performance.now();
  button.click();
  while (!watched.textContent || watched.textContent === before) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}"""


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


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def _click(button: Locator, watched: Locator) -> float:
    button.page.bring_to_front()
    elapsed = button.page.evaluate(_TIME_A_CLICK, [button.element_handle(), watched.element_handle()])
    settle(button.page)
    return float(elapsed)


def _report(title: str, timers: dict[str, Callable[[], float]]) -> None:
    """Time each in turn, so that all meet the same load. The first is the baseline."""
    times = defaultdict(list)
    for _ in range(ROUNDS + 1):
        for name, timer in timers.items():
            times[name].append(timer())
    medians = {name: statistics.median(each[1:]) for name, each in times.items()}
    print(f"{title}, median of {ROUNDS} (target: about 2 times the baseline)")
    for name, median in medians.items():
        print(f"  {name:42}{median:6.0f} ms{median / next(iter(medians.values())):6.2f} times")


def against_altair() -> None:
    setup = Setup(records=10_000, num_epochs=1)
    _report(
        "In Python alone",
        {
            "bare Altair rerun, through AppTest": partial(
                _timed, AppTest.from_string(BARE_ALTAIR, default_timeout=60).run
            ),
            "10,000 records, one queue": partial(_timed, partial(measure, setup, Way.ONE_READER)),
            "10,000 records, all five ways": partial(_timed, partial(compare, setup)),
            "the queue sizes, added for uneven reads": partial(_timed, partial(try_margins, setup)),
        },
    )
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "bare.py")
        script.write_text(BARE_ALTAIR)
        with serving((*STREAMLIT, str(script))) as baseline, serving() as app, chromium() as browser:
            bare, page = browser.new_page(), browser.new_page()
            bare.goto(baseline.url)
            page.goto(f"{app.url}/feeding?records=10000&num_epochs=1")
            settle(bare)
            settle(page)
            longer_step = page.locator(".st-key-train_ms-en").get_by_test_id("stNumberInputStepUp")
            _report(
                "From a click to the new picture in Chromium",
                {
                    "bare Altair rerun": partial(
                        _click, bare.get_by_role("button", name="Next"), bare.get_by_test_id("stMain")
                    ),
                    "/feeding, 10,000 records, nothing cached": partial(
                        _click, longer_step, page.locator(".view:has(.answer)")
                    ),
                },
            )


def main() -> None:
    parts = {"speed": against_altair, "tensorflow": against_tensorflow}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="?", choices=parts)
    chosen = parser.parse_args().part
    for name, run in parts.items():
        if chosen in (None, name):
            run()


if __name__ == "__main__":
    main()
