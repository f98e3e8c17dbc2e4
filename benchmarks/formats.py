"""Time and memory to open an upload, beside a plain eager loader, and at ten times the data;
and what large photographs cost the home page, beside the samples.

usage: python -m benchmarks.formats [opening|photos]
"""

import csv
import io
import pickle
import timeit
import tracemalloc
from collections.abc import Callable
from unittest import mock

import numpy as np
from numpy.typing import NDArray
from streamlit.testing.v1 import AppTest

from benchmarks.timing import report, run_parts, timed
from pipeline_sim.core.paths import APP_ROOT
from pipeline_sim.formats import album, samples
from pipeline_sim.formats.opening import open_uploads
from pipeline_sim.formats.pictures import decode_picture
from pipeline_sim.formats.tf_example import parse_example
from pipeline_sim.formats.tfrecord import read_tfrecord
from pipeline_sim.formats.tfrecord_writer import write_tfrecord
from pipeline_sim.layout.cifar_records import fitted
from pipeline_sim.ui.server.uploads import Upload

BATCH = 10_000  # records in one CIFAR batch: 30,730,000 bytes
REPEATS = 3


def saved_array(array: NDArray[np.uint8]) -> bytes:
    output = io.BytesIO()
    np.save(output, array)
    return output.getvalue()


def files(count: int) -> dict[str, bytes]:
    rows = np.random.default_rng(1).integers(0, 256, (count, 3073), np.uint8)
    rows[:, 0] %= 10
    return {
        "CIFAR binary": rows.tobytes(),
        "CIFAR python": pickle.dumps({"data": rows[:, 1:].copy(), "labels": rows[:, 0].tolist()}, 4),
        "TFRecord": write_tfrecord((row[1:].reshape(32, 32, 3), int(row[0])) for row in rows),
        "text": b"".join(b"this is line number %010d\n" % at for at in range(count * 100)),
        "CSV with labels": b"id,a,b,c,label\n"
        + b"".join(b"%016d,3.5,1.4,0.2,%d\n" % (at, at % 10) for at in range(count * 100)),
        "NumPy": saved_array(rows[:, 1:].reshape(-1, 3, 32, 32)),
    }


def eager_cifar(content: bytes) -> object:
    rows = np.frombuffer(content, np.uint8).reshape(-1, 3073)
    return [(int(row[0]), row[1:].reshape(3, 32, 32).transpose(1, 2, 0).copy()) for row in rows]


BASELINES: dict[str, Callable[[bytes], object]] = {
    "CIFAR binary": eager_cifar,
    "CIFAR python": pickle.loads,  # safe only because this benchmark wrote the bytes
    "TFRecord": lambda content: [parse_example(payload) for _, payload in read_tfrecord(memoryview(content))],
    "text": lambda content: io.TextIOWrapper(io.BytesIO(content), "utf-8").readlines(),
    "CSV with labels": lambda content: list(csv.reader(io.TextIOWrapper(io.BytesIO(content), "utf-8"))),
    "NumPy": lambda content: np.load(io.BytesIO(content)),
}


def open_and_look(content: bytes) -> object:
    (file,) = open_uploads([("upload", content)]).files
    return file, list(file.examples[:20])


def seconds(load: Callable[[bytes], object], content: bytes) -> float:
    return min(timeit.repeat(lambda: load(content), number=1, repeat=REPEATS))


def memory(load: Callable[[bytes], object], content: bytes) -> float:
    """Return the peak, counting the upload itself, as a multiple of the upload's size."""
    tracemalloc.start()
    load(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return 1 + peak / len(content)


def opening() -> None:
    tenths = files(BATCH // 10)
    print("| Format | Bytes | Opens in | Time / baseline | Memory / size | The baseline's | Time for 10x the data |")
    print("|---|---|---|---|---|---|---|")
    for name, content in files(BATCH).items():
        ours, baseline = seconds(open_and_look, content), BASELINES[name]
        print(
            f"| {name} | {len(content):,} | {ours * 1000:.1f} ms | {ours / seconds(baseline, content):.2f} "
            f"| {memory(open_and_look, content):.2f} | {memory(baseline, content):.2f} "
            f"| {ours / seconds(open_and_look, tenths[name]):.1f}x |"
        )


def home_page(**query: str) -> AppTest:
    app = AppTest.from_file(str(APP_ROOT / "app.py"), default_timeout=120)
    app.query_params.update(query)
    return app


def photos() -> None:
    grain = np.random.default_rng(1).integers(0, 24, (3000, 4000, 3), np.uint8)
    enlarged = (
        fitted(picture // 2, 3000, 4000, 3) + grain
        for picture in np.array([each.picture for each in samples.cifar10().examples[:12]])
    )
    content = write_tfrecord(zip(enlarged, range(12), strict=True), "JPEG")
    sample, own = home_page().run(), home_page(data="own")
    own.session_state["own_uploads"] = (Upload("photos.tfrecord", content, "photos"),)
    with mock.patch.object(album, "decode_picture", wraps=decode_picture) as decode:
        first = timed(own.run)
        assert not own.exception and not own.error
        print(f"Twelve 12-megapixel JPEGs in {len(content):,} bytes. First run: {first:.0f} ms")
        report(
            "An unchanged rerun", {"The samples": lambda: timed(sample.run), "The photographs": lambda: timed(own.run)}
        )
        print(f"Decodes in all: {decode.call_count}")


if __name__ == "__main__":
    run_parts({"opening": opening, "photos": photos}, __doc__)
