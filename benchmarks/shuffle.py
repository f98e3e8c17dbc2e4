"""Is the shuffle lab quick? Run: python -m benchmarks.shuffle [tensorflow | pytorch | growth | page]

tensorflow: the order-only path beside the real queue and the real tf.data.
pytorch: 8 ranks of 4 workers beside the real DistributedSampler and BatchSampler.
growth: time and memory at one size and at ten times that.
page: a changed setting beside a bare Altair rerun, alone and while another viewer works at the largest size.
"""

import os
import time
import tracemalloc
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from typing import Any

from benchmarks.bare_page import bare_page, time_a_click, time_the_baseline
from benchmarks.timing import medians, report, run_parts, timed
from pipeline_sim.core import lab_limits
from pipeline_sim.core.loader import Loader
from pipeline_sim.libraries.hugging_face import HuggingFace
from pipeline_sim.libraries.queues.loader import Queue
from pipeline_sim.libraries.tf_data.chain_loader import TfChain
from pipeline_sim.libraries.tf_data.ops import chain
from pipeline_sim.libraries.torch.loader import Torch
from pipeline_sim.libraries.webdataset import WebDataset
from pipeline_sim.shuffle import Dataset, TfData
from scripts.browsing import chromium, serving, settle

IMAGENET = Dataset.described(1_281_167, 1024, 1000).files
CIFAR = (10_000,) * 5
TUTORIAL = Queue(min_after_dequeue=20_000, capacity=20_384, batch_size=128, shuffle_files=True)
BUFFER = 10_000
QUEUE = Queue(batch_size=128).with_buffer(BUFFER)


def _faster(title: str, real: Callable[[], float], files: tuple[int, ...], ours: Mapping[str, Loader]) -> None:
    timers = {name: partial(timed, loader.deliver, files) for name, loader in ours.items()}
    found = medians({"real TensorFlow": real, **timers}, rounds=5)
    print(title)
    for name, median in found.items():
        print(f"  {name:36}{median:7.1f} ms{found['real TensorFlow'] / median:8.1f} times as fast")


def _real_queue(tf: Any) -> float:
    """Move bare record numbers, with no files to read: the least that the real queue can take."""
    with tf.Graph().as_default():
        number = tf.train.range_input_producer(sum(CIFAR), num_epochs=1, shuffle=False).dequeue()
        batch = tf.train.shuffle_batch([number], TUTORIAL.batch_size, TUTORIAL.capacity, TUTORIAL.min_after_dequeue)
        with tf.train.MonitoredSession() as session:
            start = time.perf_counter()
            for _ in range(sum(CIFAR) // TUTORIAL.batch_size):
                session.run(batch)
            elapsed = time.perf_counter() - start
    return 1000 * elapsed


def against_tensorflow() -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    import tensorflow

    tf = tensorflow.compat.v1
    tf.logging.set_verbosity(tf.logging.ERROR)
    _faster("The tutorial's queue, 50,000 records (target: 50)", partial(_real_queue, tf), CIFAR, {"queue": TUTORIAL})
    numbers = tf.data.Dataset.range(sum(IMAGENET)).shuffle(BUFFER, seed=1).batch(4096)
    _faster(
        "tf.data, 1,281,167 records, buffer 10,000 (target for tf.data: 10)",
        partial(timed, list, numbers),
        IMAGENET,
        {
            "tf.data": TfData(buffer_size=BUFFER),
            "tf.data, 16 files side by side": TfData(buffer_size=BUFFER).with_readers(16),
            "tf.data, as any chain": TfChain(ops=chain(f"files().shuffle({BUFFER},seed=1).batch(4096)")),
            "queue, slow trainer": QUEUE,
            "queue, eager trainer": QUEUE.changed(trainer="eager"),
            "queue, 16 readers": QUEUE.with_readers(16),
            "PyTorch": Torch(),
            "Hugging Face": HuggingFace(buffer_size=BUFFER),
            "WebDataset": WebDataset(bufsize=BUFFER),
        },
    )


def _peak_megabytes(loader: Loader, files: tuple[int, ...]) -> float:
    tracemalloc.start()
    loader.deliver(files)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def against_pytorch() -> None:
    from torch.utils.data import BatchSampler, DistributedSampler

    ours = Torch(sampler="distributed", world_size=8, num_workers=4, batch_size=256)

    def real() -> list[list[list[int]]]:
        samplers = (DistributedSampler(range(sum(IMAGENET)), 8, rank, seed=ours.seed) for rank in range(8))
        return [list(BatchSampler(sampler, ours.batch_size, drop_last=False)) for sampler in samplers]

    assert ours.deliver(IMAGENET).records[256:512].tolist() == real()[1][0]
    found = medians({"real": partial(timed, real), "ours": partial(timed, ours.deliver, IMAGENET)}, rounds=5)
    print("1,281,167 records on 8 ranks of 4 workers (targets: 3 times as fast, under 200 MB)")
    print(
        f"  PyTorch {found['real']:.0f} ms, the lab {found['ours']:.0f} ms: {found['real'] / found['ours']:.1f} times"
    )
    print(f"  {_peak_megabytes(ours, IMAGENET):.0f} MB")


def weighted_and_resumed() -> None:
    import torch
    from torch.utils.data import DataLoader, WeightedRandomSampler

    total, size = sum(IMAGENET), 256
    weights = 1 / torch.tensor(IMAGENET).double().repeat_interleave(torch.tensor(IMAGENET))
    stop = total // size // 2

    def batches(**order: Any) -> Any:
        loader: Any = DataLoader(range(total), size, **order)
        return iter(loader.batch_sampler)

    def weighted() -> list[list[int]]:
        return list(batches(sampler=WeightedRandomSampler(weights, total, generator=torch.Generator().manual_seed(1))))

    def resumed() -> list[list[int]]:
        first, second = (batches(shuffle=True, generator=torch.Generator().manual_seed(1)) for _ in range(2))
        return [*islice(first, stop), *islice(second, stop, None)]

    print(f"{total:,} records, against PyTorch's own samplers")
    for real, ours in (
        (weighted, Torch(sampler="weighted", batch_size=size)),
        (resumed, Torch(stop_after=stop, restores="position", batch_size=size)),
    ):
        found = medians({"real": partial(timed, real), "ours": partial(timed, ours.deliver, IMAGENET)}, rounds=5)
        print(f"  {real.__name__:10}{found['ours']:5.0f} ms, {found['real'] / found['ours']:.1f} times as fast")


def growth() -> None:
    print("From 100,000 records to 1,000,000 (targets: about 10 times, and under 200 MB)")
    small, large = (1000,) * 100, (1000,) * 1000
    for loader in QUEUE, TfData(buffer_size=BUFFER), Torch(), HuggingFace(buffer_size=BUFFER), WebDataset():
        timers = {"small": partial(timed, loader.deliver, small), "large": partial(timed, loader.deliver, large)}
        before, after = medians(timers, rounds=7).values()
        memory = _peak_megabytes(loader, large)
        print(
            f"  {loader.name:12}{after:6.0f} ms{after / before:6.1f} times"
            f"{memory:8.0f} MB{memory / _peak_megabytes(loader, small):6.1f} times"
        )


def page() -> None:
    with serving() as app, chromium() as browser, bare_page(browser) as bare:
        lab, other = browser.new_page(), browser.new_page()
        lab.goto(f"{app.url}/shuffle?preset=cifar_sorted")
        settle(lab)
        lab.get_by_text("Data and batches").click()
        panels = lab.locator(".st-key-panels .view")

        def step_up(key: str) -> Callable[[], float]:
            button = lab.locator(f".st-key-{key}-en").get_by_test_id("stNumberInputStepUp")
            return partial(time_a_click, button, panels, chart=True)

        report(
            "From a click to the new chart in Chromium, 50,000 records, nothing cached (target: 4 times)",
            {
                "bare Altair rerun": partial(time_the_baseline, bare),
                "capacity, which changes one chart": step_up("a-capacity"),
                "batch size, which changes all four": step_up("batch_size"),
            },
        )
        largest = f"records={lab_limits.RECORDS}&epochs={lab_limits.DELIVERED // lab_limits.RECORDS}"
        other.goto(f"{app.url}/shuffle?{largest}&b=hf&view=sweep")
        other.get_by_role("progressbar").wait_for()
        slowest = max(step_up("a-capacity")() for _ in range(15))
        still_busy = other.get_by_role("progressbar").count() > 0
        print(f"  slowest of 15 beside the largest sweep {slowest:.0f} ms (it was still running: {still_busy})")


if __name__ == "__main__":
    run_parts(
        {
            "growth": growth,
            "page": page,
            "pytorch": against_pytorch,
            "weighted": weighted_and_resumed,
            "tensorflow": against_tensorflow,
        },
        __doc__,
    )
