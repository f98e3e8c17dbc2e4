"""The generated program, run as it is on TensorFlow, prints the engine's batches and fails in the engine's way."""

import ast
import os
import re
import signal

import pytest

from pipeline_sim.core.paths import SAMPLE_DATA
from pipeline_sim.engine import simulate
from pipeline_sim.formats import samples
from pipeline_sim.formats.opening import open_uploads
from pipeline_sim.formats.options import Options
from pipeline_sim.libraries.queues.causes import console
from pipeline_sim.libraries.queues.download import code as shown_code
from pipeline_sim.libraries.queues.download import runnable
from pipeline_sim.libraries.queues.narration.messages import local_variables
from pipeline_sim.libraries.queues.presets import SETTINGS
from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.stage.records import own_records, own_settings, sample_records
from tests.conformance.forking import FIRST_SEED, forking, start, until
from tests.formats import makers
from tests.scenarios import draw

ONE_THREAD = {"num_threads": 1, "num_readers": 1, "schedule": "settled"}


@pytest.fixture(scope="module")
def forker(tf):
    with forking("tensorflow.compat.v1", "--lines") as process:
        yield process


def execute(forker, code, folder, hangs_after):
    """Return a program's output, its errors, and its exit status or None if it hangs in a fetch."""
    child, (out, err, lines, status) = start(forker, code.text, folder)
    fetches = [code.lines[name][0] + 1 for name in ("fetch", "second fetch") if name in code.lines]

    def is_stuck():
        latest = {int(line) for line in lines.read_text().splitlines()[-25:]}
        return len(latest) == 1 and latest <= set(fetches) and out.read_text().count("batch") >= hangs_after

    try:
        until(lambda: status.read_text() or (hangs_after is not None and is_stuck()))
    finally:
        if not status.read_text():
            os.kill(child, signal.SIGKILL)
    return out.read_text(), err.read_text(), int(status.read_text()) if status.read_text() else None


def check(forker, scenario, folder, files=(), own_labels=None):
    trace = simulate(scenario)
    dataset = own_records(scenario, files) if files else sample_records(scenario)
    hangs = trace.end == "hang"
    out, err, status = execute(forker, runnable(trace, dataset), folder, len(trace.batches) if hangs else None)
    assert status == (None if hangs else int(bool(trace.join_error))), err
    printed = [
        ast.literal_eval(f"{keys}, {labels}") for keys, labels in re.findall(r"(?m)^batch \d+ (\[.*?\]) (\[.*\])$", out)
    ]
    if scenario.doubts():
        assert [len(keys) for keys, _ in printed] == [len(batch.records) for batch in trace.batches]
        return

    def key(number):
        text = dataset.key(number)
        return number if not scenario.reads_files else text if files else text.encode()

    def label(number):
        if own_labels:
            return own_labels[number]
        example = dataset.example(number)
        line = example.raw.decode() if files and dataset.reader == "text" else example.raw
        return line if dataset.reader == "text" else example.label or 0

    assert printed == [([*map(key, b.records)], [*map(label, b.labels_from)]) for b in trace.batches]
    shown = shown_code(trace, dataset)
    assert re.findall(r"(?m)^batch .*", out) == re.findall(r"(?m)^batch .*", shown.prints)
    assert "\\xe9" not in shown.prints + shown.download  # the first byte of 飞
    assert {line for line in shown.text.splitlines() if not line.startswith("#")} <= set(shown.download.splitlines())
    assert ("OutOfRangeError" in out) == (trace.end == "OutOfRangeError")
    said = re.sub(r"Queue '_\d+_", "Queue '_1_", out + err)
    variables = local_variables(scenario)
    for rival in variables[1:]:  # the page says that TensorFlow may name this one instead
        said = said.replace(f"uninitialized value {rival}", f"uninitialized value {variables[0]}")
    for line in console(trace, dataset):
        kind, message = line.split(": ", 1)
        assert kind in said
        assert message in said


@pytest.mark.parametrize("name", SETTINGS.presets)
def test_presets(forker, tmp_path, name):
    values = SETTINGS.defaults(name)
    check(
        forker,
        LIBRARIES["queues"].scenario(values | {"schedule": values["schedule"].replace("manual", "random")}),
        tmp_path,
    )


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 25))
def test_fresh_scenarios(forker, tmp_path, seed):
    check(forker, draw(seed, **ONE_THREAD), tmp_path)


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 25))
def test_fresh_mistakes(forker, tmp_path, seed):
    check(forker, draw(seed, faults=True, **ONE_THREAD), tmp_path)


@pytest.mark.parametrize("producer", ["range_input_producer", "slice_input_producer"])
def test_no_initializer_in_memory(forker, tmp_path, producer):
    check(
        forker,
        QueueScenario(producer=producer, num_epochs=1, producer_seed=1, local_variables_initializer=False),
        tmp_path,
    )


@pytest.mark.parametrize(("num_epochs", "shuffle"), [(None, True), (1, False), (1, True)])
def test_no_initializer_and_a_pattern(forker, tmp_path, num_epochs, shuffle):
    mistakes = {"empty_file_list": True, "local_variables_initializer": False}
    check(forker, QueueScenario(num_epochs=num_epochs, shuffle=shuffle, producer_seed=1, **mistakes), tmp_path)


def test_a_fault_met_after_the_last_batch(forker, tmp_path):
    queue = {"batching": "batch", "batch_size": 30, "capacity": 30}
    scenario = QueueScenario(files=(59, None), shuffle=False, max_batches=1, **queue)
    assert simulate(scenario).join_error
    check(forker, scenario, tmp_path)


@pytest.mark.parametrize("kind", ["csv", "long", "tfrecord", "cut", "cifar100"])
def test_own_files(forker, tmp_path, kind):
    tfrecord = (SAMPLE_DATA / samples.tfrecord().name).read_bytes()
    name, content = {
        "csv": ("my 'data'.csv", "x,y\r\n1,飞机\r\n2,'b\"\r\n3,\\\r\n".encode()),
        "long": ("long.txt", b"".join(b"%d\n" % number for number in range(5000))),
        "tfrecord": ("t.tfrecord", tfrecord),
        "cut": ("t.tfrecord", tfrecord[:10_000]),
        "cifar100": ("c.bin", (SAMPLE_DATA / "cifar100_sample.bin").read_bytes()),
    }[kind]
    files = open_uploads([(name, content)], Options(skip_header_lines=1)).files
    shuffled = {"batching": "shuffle_batch", "capacity": 5, "min_after_dequeue": 2, "seed": 3, "batch_size": 2}
    check(
        forker,
        QueueScenario(**own_settings(files, QueueScenario), **shuffled, data="own", max_batches=4),
        tmp_path,
        files,
    )


def test_files_whose_headers_differ_lose_no_line(forker, tmp_path):
    files = open_uploads([("a.csv", b"id,label\n1,3\n2,7\n"), ("b.csv", b"3,3\n4,7\n")]).files
    scenario = QueueScenario(**own_settings(files, QueueScenario), data="own", shuffle=False, max_batches=4)
    check(forker, scenario, tmp_path, files)


@pytest.mark.parametrize("producer", ["string_input_producer", "slice_input_producer", "range_input_producer"])
@pytest.mark.parametrize("count", [4, 300])
def test_the_learners_own_lines_arrive_whole(forker, tmp_path, producer, count):
    files = open_uploads([("long.txt", "".join(f"{n} {'飞机' * 40}\n" for n in range(count)).encode())]).files
    scenario = QueueScenario(
        **own_settings(files, QueueScenario),
        data="own",
        producer=producer,
        producer_seed=1,
        batch_size=2,
        max_batches=2,
    )
    check(forker, scenario, tmp_path, files)


@pytest.mark.parametrize(
    ("content", "producer", "labels"),
    [
        (makers.tfrecord({"label": [300]}, {"label": [-7]}), "string_input_producer", [300, -7]),
        (makers.tfrecord({"label": [b"cat"]}, {"other": [1]}), "string_input_producer", ["cat", "no label"]),
        (makers.tfrecord({"label": [b"dog"]}, {"label": [b"cat"]}), "slice_input_producer", ["dog", "cat"]),
        (b"\x2a" + bytes(784) + b"\x07" + bytes(784), "string_input_producer", [42, 7]),
    ],
    ids=["large", "names", "in memory", "785 bytes"],
)
def test_the_program_prints_the_learners_own_labels(forker, tmp_path, content, producer, labels):
    files = open_uploads([("own.bin", content)], Options(record_bytes=785)).files
    scenario = QueueScenario(
        **own_settings(files, QueueScenario),
        data="own",
        producer=producer,
        shuffle=False,
        batching="batch",
        batch_size=2,
        max_batches=1,
    )
    check(forker, scenario, tmp_path, files, labels)
