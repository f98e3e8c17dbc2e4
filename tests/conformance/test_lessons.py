"""The lessons' own listings, run on their real libraries, and the claims that the engine can't show."""

import inspect
import re
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from pipeline_sim.formats import samples
from pipeline_sim.lessons.experiment import Reference
from tests.lessons.examples import COURSE


def question(name, number=1):
    return COURSE.lessons[name].predictions[number - 1]


def says(part, reference):
    return part.experiment.value(Reference.parse(reference))


def built(code, **given):
    """Run a listing, which has to import its own library."""
    exec(code, given)
    return given


@pytest.fixture
def graph(tf, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines(6)
    with tf.Graph().as_default() as fresh:
        yield fresh


def write_lines(count):
    for name in ("test.txt", "test2.txt"):
        Path(name).write_text("line\n" * count)


def filenames(tf):
    return tf.train.string_input_producer(["test.txt", "test2.txt"], num_epochs=1, shuffle=False)


@contextmanager
def running(tf):
    # A probe of a counter waits on the reader's lock, which can deadlock a small pool.
    with tf.Session(config=tf.ConfigProto(inter_op_parallelism_threads=16)) as session:
        session.run(tf.local_variables_initializer())
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(session, coordinator)
        try:
            yield session
        finally:
            coordinator.request_stop()
            coordinator.join(threads)


def comes_to_rest_at(session, counter, expected):
    """Wait for a counter to reach a value, and then see that it stays there."""
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        if session.run(counter) == expected:
            time.sleep(0.3)
            if session.run(counter) == expected:
                return True
    return False


def drained(tf, session, fetch):
    results = []
    with pytest.raises(tf.errors.OutOfRangeError):
        while True:
            results.append(session.run(fetch))
    return results


@pytest.mark.parametrize("lines", [6, 5000])
def test_the_filename_queue_fills_whatever_the_files_size(tf, graph, lines):
    write_lines(lines)
    part = question("filename-queue")
    size = built(part.code)["names"].size()
    with running(tf) as session:
        assert comes_to_rest_at(session, size, says(part, "names_queued"))


@pytest.mark.parametrize("run", ["", "shuffled."])
def test_the_order_of_names(tf, graph, run):
    part = question("filename-queue", 2)
    code = part.code.replace("shuffle=False", f"seed={says(part, 'producer_seed')}") if run else part.code
    name = built(code)["name"]
    with running(tf) as session:
        assert " ".join(session.run(name).decode() for _ in range(6)) == says(part, f"{run}names(6)")


def test_the_reader_runs_ahead(tf, graph):
    part = question("read-ahead")
    made = built(part.code, names=filenames(tf))
    counter = made["reader"].num_records_produced()
    with running(tf) as session:
        for batches in (1, 2):
            session.run(made["lines"])
            assert comes_to_rest_at(session, counter, says(part, f"read({batches})"))


def test_a_batch_may_be_larger_than_the_queue(tf, graph):
    part = question("shuffle-batch", 2)
    images = built(part.code, image=tf.TextLineReader().read(filenames(tf)).value)["images"]
    with running(tf) as session:
        assert [len(batch) for batch in drained(tf, session, images)] == [6] * says(part, "batches")


@pytest.mark.parametrize(("program", "run"), [(1, ""), (2, "b.")], ids=["the trap", "a true join"])
def test_two_reads_are_not_two_readers(tf, graph, program, run):
    write_lines(500)
    part = question("threads")
    pieces = re.split(r"^# [AB]$", part.code, flags=re.MULTILINE)
    keys, _ = built(pieces[0] + pieces[program], q=filenames(tf))["batch"]
    readers = [op for op in graph.get_operations() if op.type == "TextLineReaderV2"]
    threads = tf.get_collection(tf.GraphKeys.QUEUE_RUNNERS)[-1].enqueue_ops
    assert len(readers) == len(threads) == says(part, f"{run}open_files") == program
    with running(tf) as session:
        files = [key.split(b":")[0] for batch in drained(tf, session, keys) for key in batch]
    assert len(files) == 1000
    # One reader reaches the second file only near the middle. Two have both open from the start.
    assert (len(set(files[:450])) == 2) == (program == 2)


def test_threads_on_one_reader_finish_one_file_before_the_next(tf, graph):
    write_lines(1000)
    keys = built(question("threads", 2).code, names=filenames(tf))["keys"]
    with running(tf) as session:
        files = [key.split(b":")[0] for batch in drained(tf, session, keys) for key in batch]
    # Each of the other two threads can hold back one record of the first file, which costs two more changes.
    assert 1 <= sum(first != second for first, second in pairwise(files)) <= 5


def test_range_input_producer_shuffles_by_default(tf, graph):
    part = question("pairs")
    made = built(part.code, images=np.arange(6) * 10, labels=np.arange(6))
    with running(tf) as session:
        pairs = [session.run([made["image"], made["label"]]) for _ in range(6)]
    assert " ".join(str(label) for _, label in pairs) == says(part, "names(6)")
    assert all(image == label * 10 for image, label in pairs)


def test_two_calls_pull_a_dict_apart(tf, graph):
    part = question("pairs", 2)
    building, fetching = part.code.split("\n\n")
    made = built(building, images=np.arange(12), labels=np.arange(12))
    with running(tf) as session:
        made = built(fetching, batch=made["batch"], sess=session)
    assert [" ".join(map(str, made[name])) for name in "xy"] == [says(part, "batch(1)"), says(part, "labels(1)")]


@pytest.mark.parametrize("together", [list, lambda pair: dict(enumerate(pair))], ids=["list", "dict"])
def test_one_call_keeps_pairs_through_shuffles_and_races(tf, graph, together):
    pair = tf.train.slice_input_producer([np.arange(400), -np.arange(400)], num_epochs=1)
    batch = tf.train.shuffle_batch(together(pair), 8, capacity=30, min_after_dequeue=10, num_threads=4)
    with running(tf) as session:
        batches = drained(tf, session, batch)
    assert len(batches) == 50
    assert all((each[0] == -each[1]).all() for each in batches)


def test_reshape_scrambles_and_transpose_mends(tf, graph):
    example = samples.cifar10().examples[0]
    first, second = question("bytes"), question("bytes", 2)
    made = built(first.code + "\n" + second.code, record=example.raw)
    with tf.Session() as session:
        flat, image, batch = session.run([made["flat"], made["image"], made["batch"]])
    assert (says(first, "first_pixel"), image[0, 0].tolist()) == ("[0, 1, 2]", flat[:3].tolist())
    assert str(list(batch.shape)) == says(second, "result_shape")
    assert np.array_equal(batch[0], example.picture)


def test_a_tfrecord_adds_its_frame_and_compresses_nothing(tf, tmp_path):
    with tf.io.TFRecordWriter(str(tmp_path / "zeros")) as writer:
        writer.write(bytes(3000))
    assert (tmp_path / "zeros").stat().st_size == 3000 + says(question("feeding"), "frame_bytes")


def test_the_closed_queue_message_hides_the_real_error(tf, graph):
    part = question("diagnosis", 2)
    tf.get_variable_scope().set_use_resource(False)  # TensorFlow 1's variables, as after disable_v2_behavior
    batch = tf.train.batch([tf.TextLineReader().read(filenames(tf)).key], says(part, "batch_size"))
    with tf.Session() as session:
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(session, coordinator)
        with pytest.raises(tf.errors.OutOfRangeError) as raised:
            session.run(batch)
        assert " ".join(part.code.split()).split("_1_")[1] in raised.value.message
        with pytest.raises(getattr(tf.errors, says(part, "joining"))):
            coordinator.join(threads)


def test_the_queue_api_is_deprecated_and_refuses_eager_mode(tf):
    today = pytest.importorskip("tensorflow")
    assert not hasattr(today.train, "string_input_producer")
    assert "deprecated" in tf.train.string_input_producer.__doc__
    with pytest.raises(RuntimeError, match="not supported when eager execution is enabled"):
        tf.train.string_input_producer(["a"])


def test_tf_data_mixes_as_poorly_and_raises_its_errors_directly(tf, tmp_path):
    part, paths = question("today"), [str(tmp_path / f"{label}.tfrecord") for label in range(10)]
    for label, path in enumerate(paths):
        with tf.io.TFRecordWriter(path) as writer:
            for _ in range(says(part, "file_records")):
                writer.write(bytes([label + 1]))
    today = pytest.importorskip("tensorflow")
    classes = [len(set(batch.numpy())) for batch in built(part.code, paths=paths)["dataset"]]
    assert np.mean(classes) == pytest.approx(says(part, "classes_per_batch"), abs=0.5)
    with pytest.raises(tf.errors.NotFoundError):
        list(today.data.TFRecordDataset(str(tmp_path / "missing")))


def test_the_table_names_real_parts_of_tf_data(tf):
    data = pytest.importorskip("tensorflow").data
    column = " ".join(str(row[1]) for row in question("today", 2).table[1:])
    assert [name for name in re.findall(r"\.(\w+)", column) if not hasattr(data.Dataset, name)] == []
    assert [name for name in re.findall(r"`(\w+Dataset)`", column) if not hasattr(data, name)] == []
    assert [len(batch) for batch in data.Dataset.range(5).batch(3)] == [3, 2]


def test_a_dataloader_mixes_well_and_fetches_only_what_it_delivers():
    pytest.importorskip("torch").manual_seed(0)
    part, fetched = question("today", 2), []

    class Labels:
        def __len__(self):
            return says(part, "records")

        def __getitem__(self, index):
            fetched.append(index)
            return index // says(part, "file_records")

    classes = []
    for batch in built(part.code, dataset=Labels())["loader"]:
        classes.append(len(batch.unique()))
        assert len(fetched) == len(classes) * says(part, "batch_size")
    assert sorted(fetched) == list(range(says(part, "records")))
    assert np.mean(classes) == pytest.approx(says(part, "classes_per_batch"), abs=0.2)


def test_the_table_names_real_parts_of_pytorch():
    data = pytest.importorskip("torch").utils.data
    column = " ".join(str(row[2]) for row in question("today", 2).table[1:])
    classes, arguments = set(re.findall(r"`([A-Z]\w+)", column)), set(re.findall(r"`([a-z_]+)[=`]", column)) - {"for"}
    assert classes and classes <= set(dir(data))
    assert arguments and arguments <= set(inspect.signature(data.DataLoader).parameters)
    assert [len(batch) for batch in data.DataLoader(range(5), batch_size=3)] == [3, 2]
