"""What the catalogue of mistakes says about the real libraries, where the stage can't run it."""

import re
import traceback

import numpy as np
import pandas as pd
import pytest

from pipeline_sim.core.mistakes import MISTAKES
from pipeline_sim.pasted.messages.diagnosis import diagnose
from tests.conformance.forking import forking, start, until

TENSORFLOW_1 = """
import importlib
import numpy as np
import tensorflow

def fails(attempt):
    try:
        attempt()
    except (AttributeError, ImportError) as error:
        print(f"{type(error).__name__}: {error}".splitlines()[0])

fails(lambda: tensorflow.train.slice_input_producer)
fails(lambda: tensorflow.layers)

import tensorflow.compat.v1 as tf
tf.disable_v2_behavior()
[row] = tf.train.slice_input_producer([np.ones((8, 4), "f4")])
x = tf.train.batch([row], 2)
fails(lambda: tf.layers.dense(x, 10))
fails(lambda: importlib.import_module("tensorflow.examples.tutorials.mnist"))
fails(lambda: importlib.import_module("tensorflow.contrib"))
assert not hasattr(tf, "contrib") and callable(tf.keras.datasets.mnist.load_data)

loss = tf.reduce_mean(tf.keras.layers.Dense(10)(x) ** 2)
step = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    coord = tf.train.Coordinator()
    threads = tf.train.start_queue_runners(sess, coord)
    losses = [sess.run([loss, step])[0] for _ in range(10)]
    coord.request_stop()
    coord.join(threads)
assert losses[-1] < losses[0] / 2
"""
JOIN = """
import multiprocessing, os, sys, tempfile
from datetime import timedelta
import torch, torch.distributed as dist

def main(rank, store):
    dist.init_process_group("gloo", store, timedelta(seconds=60), 2, rank)
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(1, 1))
    with model.join():
        for batch in torch.utils.data.DataLoader([range(8), range(8, 12)][rank], batch_size=2):
            model(batch.float()[:, None]).sum().backward()
            os.write(1, f"{batch.tolist()}".encode())
    dist.destroy_process_group()

store = f"file://{tempfile.mkdtemp()}/store"
ranks = [multiprocessing.get_context("fork").Process(target=main, args=(rank, store)) for rank in range(2)]
for process in ranks:
    process.start()
for process in ranks:
    process.join()
sys.exit(any(process.exitcode for process in ranks))
"""
WORKERS = """
import random
import numpy as np, torch
from torch.utils.data import DataLoader

class Draws:
    own = np.random.default_rng(0)

    def __len__(self):
        return 12

    def __getitem__(self, index):
        return index, torch.rand(1).item(), random.random(), np.random.rand(), self.own.random()

def epochs(workers):
    torch.manual_seed(0)
    loader = DataLoader(Draws(), None, True, num_workers=workers, multiprocessing_context="fork" if workers else None)
    return [list(loader) for _ in range(2)]

two, none = epochs(2), epochs(0)
print([first == other for first, other in zip(two[0][0][1:], two[0][1][1:])])
print([[row[0] for row in one] == [row[0] for row in other] for one, other in zip(two, none)])
"""
KEPT = """
import resource, torch
from torch.utils.data import DataLoader

resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))
torch.multiprocessing.set_sharing_strategy("file_descriptor")
loader = DataLoader(range(200), num_workers=1, multiprocessing_context="fork", timeout=20)
print(len([batch.clone() for batch in loader]))
kept = []
try:
    for batch in loader:
        kept.append(batch)
except RuntimeError as error:
    kept.clear()
    print(f"RuntimeError: {error}")
"""
# The mistake, a line that makes it, and the change that its entry advises.
TORCH_ERRORS = [
    ("ran_out", "it = iter(DataLoader(x, 6)); next(it); next(it)", "next(it); next(it)", "[each for each in it]"),
    ("needs_workers", "DataLoader(x, prefetch_factor=2)", ", prefetch_factor=2", ""),
    ("needs_workers", "DataLoader(x, persistent_workers=True)", "True", "True, num_workers=1"),
    ("not_a_list", "DataLoader(x)[0]", "DataLoader(x)[0]", "next(iter(DataLoader(x)))"),
    ("not_a_list", "iter(DataLoader(x)).next()", "iter(DataLoader(x)).next()", "next(iter(DataLoader(x)))"),
    ("unequal_lengths", "TensorDataset(x, x.T)", "x.T", "x"),
    ("negative_stride", "list(DataLoader([np.flip(np.ones(3))]))", "(3))", "(3)).copy()"),
    ("unequal_shapes", "list(DataLoader([x, x[:2]], 2))", ", 2)", ", 2, collate_fn=nn.utils.rnn.pad_sequence)"),
    ("not_collatable", "list(DataLoader([object()]))", "object()", "x"),
    ("last_batch_of_one", "[nn.BatchNorm1d(4)(each) for each in DataLoader(x, 5)]", "5", "4"),
    ("last_batch_of_one", "nn.BatchNorm1d(4)(x[:1])", "(4)", "(4).eval()"),
    ("short_batch", "[x.view(5, 784) for x in DataLoader(torch.ones(7, 784), 5)]", "5, 784", "x.size(0), -1"),
    ("shuffle_not_allowed", "DataLoader(x, shuffle=True, sampler=RandomSampler(x))", "shuffle=True, ", ""),
    ("split_lengths", "random_split(x, [int(6 * 0.8), int(6 * 0.2)])", "int(6 * 0.2)", "6 - int(6 * 0.8)"),
    ("split_lengths", "random_split(x, [4, 1])", "4, 1", "0.8, 0.2"),
    ("not_contiguous", "x.T.view(-1)", ".view", ".contiguous().view"),
    ("channel_order", "nn.Conv2d(3, 1, 1)(torch.ones(2, 8, 8, 3))", "8, 3)", "8, 3).permute(0, 3, 1, 2)"),
    ("size_mismatch", "torch.ones(3073).view(3, 32, 32)", ".view", "[1:].view"),
    ("label_out_of_range", "nn.CrossEntropyLoss()(x[:2], torch.tensor([1, 4]))", "4])", "4]) - 1"),
    ("pandas_index", "list(DataLoader(pd.Series([7, 8])[1:]))", "[1:]", "[1:].reset_index(drop=True)"),
]
TENSORFLOW_ERRORS = [
    ("not_a_list", "ds.batch(2)[0]", "ds.batch(2)[0]", "next(iter(ds.batch(2)))"),
    ("unequal_lengths", "tf.data.Dataset.from_tensor_slices(([1, 2], [1]))", "[1])", "[1, 2])"),
    ("unequal_shapes", "list(ds.map(tf.range).batch(2))", "batch", "padded_batch"),
    ("ran_out", "it = iter(ds.batch(6)); next(it); next(it)", "(6)", "(6).repeat()"),
    ("compressed_or_damaged", "list(tf.data.TFRecordDataset(zipped))", "zipped", "zipped, compression_type='GZIP'"),
    ("no_files", "tf.data.Dataset.list_files(zipped + '.x')", " + '.x'", ""),
]


def check_advice(names, mistake, line, old, new):
    with pytest.raises(Exception) as raised:
        exec(line, names)
    assert diagnose("".join(traceback.format_exception(raised.value))).cause == mistake
    exec(line.replace(old, new), names)


@pytest.mark.parametrize("case", TORCH_ERRORS, ids=lambda case: case[0])
def test_an_error_of_pytorch_is_named_and_its_fix_ends_it(torch, case):
    names = {"torch": torch, "nn": torch.nn, "np": np, "pd": pd, "x": torch.rand(6, 4)}
    check_advice(vars(torch.utils.data) | names, *case)


@pytest.mark.parametrize("case", TENSORFLOW_ERRORS, ids=lambda case: case[0])
def test_an_error_of_tensorflow_is_named_and_its_fix_ends_it(tf, tmp_path, case):
    zipped = str(tmp_path / "a.tfrecord")
    with tf.io.TFRecordWriter(zipped, "GZIP") as writer:
        writer.write(b"record")
    check_advice({"tf": tf, "ds": tf.data.Dataset.range(6), "zipped": zipped}, *case)


def printed(forker, program, folder):
    _, (out, err, _, status) = start(forker, program, folder)
    until(status.read_text)
    assert status.read_text() == "0", err.read_text()
    return out.read_text()


@pytest.fixture(scope="module")
def forker(torch):
    with forking("torch") as process:
        yield process


def test_the_advice_for_tensorflow_1_trains_a_model_and_each_failure_gets_its_own_fix(tf, tmp_path):
    with forking("tensorflow") as process:
        errors = printed(process, TENSORFLOW_1, tmp_path).splitlines()
    assert [diagnose(error).fix for error in errors] == ["compat", "layers", "layers", "examples", "contrib"]


def test_join_lets_unequal_ranks_train_on_every_record(forker, tmp_path):
    assert sorted(map(int, re.findall(r"\d+", printed(forker, JOIN, tmp_path)))) == list(range(12))


def test_only_a_datasets_own_generator_is_copied_and_workers_can_change_a_later_order(forker, tmp_path):
    assert printed(forker, WORKERS, tmp_path).splitlines() == ["[False, False, False, True]", "[True, False]"]


def test_clones_of_batches_hold_no_files_open(forker, tmp_path):
    count, error = printed(forker, KEPT, tmp_path).split("\n", 1)
    assert (count, diagnose(error).cause) == ("200", "too_many_open_files")


def test_sharding_by_record_mends_too_few_files(tf, tmp_path):
    (tmp_path / "a.txt").write_text("a\nb\nc\nd\n")
    from tensorflow.python.data.experimental.ops.distribute import _AutoShardDataset  # what a strategy applies

    lines = tf.data.TextLineDataset([str(tmp_path / "a.txt")])
    with pytest.raises(tf.errors.InvalidArgumentError) as raised:
        list(_AutoShardDataset(lines, 2, 0))
    assert diagnose(f"InvalidArgumentError: {raised.value}").cause == "too_few_shards"
    options = tf.data.Options()
    options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.DATA
    shares = [[line.numpy() for line in _AutoShardDataset(lines.with_options(options), 2, index)] for index in (0, 1)]
    assert shares == [[b"a", b"c"], [b"b", b"d"]]


def test_a_label_of_minus_one_can_be_ignored(torch):
    scores, labels = torch.zeros(2, 3), torch.tensor([1, -1])
    with pytest.raises(IndexError) as raised:
        torch.nn.functional.cross_entropy(scores, labels)
    assert diagnose(f"IndexError: {raised.value}").answer.fixes == (
        MISTAKES["label_out_of_range"].fix("torch", "ignore"),
    )
    assert torch.nn.functional.cross_entropy(scores, labels, ignore_index=-1) == pytest.approx(np.log(3))
