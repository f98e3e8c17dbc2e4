"""The code that the shuffle lab shows, run by real TensorFlow, gives the order that the lab shows."""

import random
import time
from unittest import mock

import pytest

from pipeline_sim.shuffle import Queue, TfData


def write_files(tf, folder, files):
    """Write TFRecord files in which each record is its own number."""
    paths = [str(folder / f"{number:03}.tfrecord") for number in range(len(files))]
    for number, path in enumerate(paths):
        with tf.io.TFRecordWriter(path) as writer:
            for record in range(sum(files[:number]), sum(files[: number + 1])):
                writer.write(str(record).encode())
    return paths


@pytest.mark.parametrize("case", range(25))
def test_tf_data(tf, tmp_path, case):
    chance = random.Random(case)
    files = [chance.randint(1, 30), *(chance.choice([0, 4, 6, 17, 40]) for _ in range(chance.randint(0, 6)))]
    loader = TfData(
        seed=chance.choice([0, chance.randrange(2**40)]),
        epochs=chance.randint(1, 3),
        buffer_size=chance.choice([1, 2, 7, 50, 1000]),
        cycle_length=chance.randint(1, 8),
        block_length=chance.randint(1, 4),
        shuffle_files=chance.random() < 0.5,
        repeat_before_shuffle=chance.random() < 0.5,
        reshuffle_each_iteration=chance.random() < 0.5,
    )
    real = []
    exec(loader.code(), {"paths": write_files(tf, tmp_path, files), "train": lambda batch: real.extend(batch.numpy())})
    assert loader.deliver(files).records.tolist() == [int(record) for record in real]


def test_tf_data_with_a_large_buffer(tf):
    real = tf.data.Dataset.range(100_000).shuffle(10_000, seed=7).batch(100_000).get_single_element()
    assert TfData(buffer_size=10_000, seed=7).deliver([100_000]).records.tolist() == real.numpy().tolist()


def real_queue_order(tf, folder, queue, files):
    real = []
    # A graph of its own keeps eager mode on for the other tests.
    code = queue.code().replace("tf.disable_eager_execution()", "").replace("import time", "")
    names = {"paths": write_files(tf, folder, files), "train": real.extend}
    with tf.Graph().as_default():
        exec(code, names | {"time": mock.Mock(sleep=lambda seconds: time.sleep(seconds / 4))})
    return [int(record) for record in real]


@pytest.mark.parametrize("shuffle", [True, False])
def test_queue_with_one_reader_and_a_slow_trainer(tf, tmp_path, shuffle):
    files = [9, 12, 8]
    queue = Queue(
        min_after_dequeue=6,
        capacity=20,
        batch_size=12,
        epochs=2,
        shuffle=shuffle,
        shuffle_files=True,
        allow_smaller_final_batch=True,
    )
    assert queue.why_inexact is None
    assert queue.deliver(files).records.tolist() == real_queue_order(tf, tmp_path, queue, files)


def test_racing_readers_deliver_the_same_records(tf, tmp_path):
    files = [10, 10, 10]
    queue = Queue(min_after_dequeue=6, capacity=20, batch_size=5, readers=3, trainer="eager")
    assert sorted(queue.deliver(files).records) == sorted(real_queue_order(tf, tmp_path, queue, files))
