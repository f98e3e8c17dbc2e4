"""The measures, against figures that others published or that were measured in real TensorFlow."""

import numpy as np
import pytest

from pipeline_sim.core.datafile import DataFile, Example
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text
from pipeline_sim.libraries.queues.loader import Queue
from pipeline_sim.libraries.torch.loader import Torch
from pipeline_sim.libraries.webdataset import WebDataset
from pipeline_sim.shuffle import Dataset, TfData, run
from pipeline_sim.shuffle.baselines import NoShuffle, PerfectShuffle
from pipeline_sim.shuffle.measures import correlation, measure

ESSAY_RECORDS = 16384
EIGHT = [3, 1, 0, 4, 5, 2, 7, 6]
ONE_CLASS_PER_FILE = Dataset.described(5000, 10, 10, "per_file", record_bytes=100)


# Read back from the pictures of Brian Kihoon Lee's "How to shuffle in TensorFlow" (2018).
@pytest.mark.parametrize(
    ("published", "buffers", "shards", "at_a_time"),
    [
        (0.9996, [1], [0], 1),
        (0.9990, [164], [0], 1),
        (0.947, [1639], [0], 1),
        (0.351, [8193], [0], 1),
        (-0.006, [16385], [0], 1),
        (0.570, [4097] * 2, [0], 1),
        (0.727, [2049] * 4, [0], 1),
        (0.694, [164], EIGHT, 1),
        (0.733, [163], EIGHT, 2),
        (0.502, [163], [0, 1], 2),
        (0.251, [163], [0, 2, 1, 3], 4),
        (0.125, [163], EIGHT, 8),
    ],
)
def test_published_correlations(published, buffers, shards, at_a_time):
    files = [ESSAY_RECORDS // len(shards)] * len(shards)
    found = []
    for seed in range(12):
        order = np.arange(ESSAY_RECORDS).reshape(len(shards), -1)[shards].ravel()
        for stage, size in enumerate(buffers):
            loader = TfData(buffer_size=size, cycle_length=at_a_time, seed=100 * stage + seed)
            order = order[loader.deliver(files).records]
        found.append(correlation(order))
    assert np.mean(found) == pytest.approx(published, abs=0.02)


def eager_queue(level, **settings):
    return Queue(min_after_dequeue=level, capacity=level + 150, trainer="eager", batch_size=50, **settings)


@pytest.mark.parametrize(
    ("real", "loader"),
    [
        (1.84, eager_queue(100)),
        (4.36, eager_queue(500)),
        (8.35, eager_queue(2000)),
        (9.98, eager_queue(5000)),
        (1.89, eager_queue(100, shuffle_files=True)),
        (1.80, TfData(buffer_size=100, batch_size=50)),
        (4.32, TfData(buffer_size=500, batch_size=50)),
        (8.42, TfData(buffer_size=2000, batch_size=50)),
        (9.95, TfData(buffer_size=5000, batch_size=50)),
    ],
)
def test_classes_per_batch_in_real_tensorflow(real, loader):
    """Each real figure is one run. Its noise is our spread over seeds; the furthest, 8.42, is 2.7 of those away."""
    ours = [measure(ONE_CLASS_PER_FILE, loader.changed(seed=seed)).classes_per_batch for seed in range(100)]
    assert np.std(ours) < 0.1
    assert real == pytest.approx(np.mean(ours), abs=3 * np.std(ours))


def test_ten_readers_in_real_tensorflow():
    """Real readers race and gave 9.64. These take even turns, which is the best case."""
    assert 9.64 <= measure(ONE_CLASS_PER_FILE, eager_queue(100, readers=10)).classes_per_batch <= 10


@pytest.mark.parametrize(
    ("loader", "fewest", "most"),
    [
        (Queue(min_after_dequeue=50, capacity=60, trainer="eager", batch_size=10, epochs=3), 13, 17),
        (TfData(buffer_size=50, repeat_before_shuffle=True, epochs=3), 11, 17),
        (TfData(buffer_size=50, epochs=3), 0, 0),
    ],
)
def test_early_repeats_in_real_tensorflow(loader, fewest, most):
    data = Dataset.described(100, 1, 10)
    assert fewest <= np.mean([measure(data, loader.changed(seed=seed)).repeats for seed in range(30)]) <= most


def test_the_baselines_are_the_ends_of_the_scale():
    none, perfect = (measure(ONE_CLASS_PER_FILE, kind(batch_size=50, seed=5)) for kind in (NoShuffle, PerfectShuffle))
    assert (none.correlation, none.classes_per_batch, none.grade) == (pytest.approx(1), 1, "poorly")
    assert (perfect.correlation, perfect.grade) == (pytest.approx(0, abs=0.05), "well")


@pytest.mark.parametrize("records", [8, 16, 48])
@pytest.mark.parametrize(
    "loader", [Torch(), PerfectShuffle(), TfData(buffer_size=48), Queue(capacity=48, min_after_dequeue=1), WebDataset()]
)
def test_a_full_shuffle_is_well_mixed_however_unlucky(records, loader):
    data = Dataset.described(records, 4, 4, "per_file")
    assert {measure(data, loader.changed(batch_size=4, seed=seed)).grade for seed in range(100)} == {"well"}


@pytest.mark.parametrize(
    "loader",
    [
        NoShuffle(),
        TfData(buffer_size=47),
        TfData(buffer_size=48, repeat_before_shuffle=True, epochs=2),
        Queue(shuffle=False),
        Queue(capacity=48, min_after_dequeue=1, trainer="eager"),
        WebDataset(initial=4),
    ],
)
def test_a_buffer_that_lets_records_out_early_is_no_full_shuffle(loader):
    assert not loader.is_full_shuffle(48)


def test_only_small_data_is_allowed_some_luck():
    toy = Dataset.described(48, 4, 4, "per_file")
    nearly_full = [measure(toy, TfData(buffer_size=47, batch_size=8, seed=seed)) for seed in range(100)]
    assert sum(measures.mixing < 0.9 for measures in nearly_full) > 5
    assert sum(measures.grade != "well" for measures in nearly_full) <= 1
    assert measure(toy, TfData(buffer_size=8, batch_size=8)).grade != "well"
    assert measure(ONE_CLASS_PER_FILE, TfData(batch_size=50)).well_from == 0.9


@pytest.mark.parametrize("batch_size", [1, 4, 9])
def test_an_unshuffled_order_is_either_poor_or_too_little_to_judge(batch_size):
    for records in range(1, 40):
        measures = measure(Dataset.described(records, 1, 1), NoShuffle(batch_size=batch_size))
        assert measures.too_little == (records < max(12, 2 * batch_size))
        assert measures.grade == ("unknown" if measures.too_little else "poorly")


def test_mixed_labels_alone_do_not_count_as_shuffled():
    measures = measure(Dataset.described(5000, 10, 10, "mixed"), NoShuffle(batch_size=50))
    assert measures.class_variety > 0.95
    assert measures.grade == "poorly"


def test_batches_of_one_do_not_hide_a_sorted_order():
    assert measure(ONE_CLASS_PER_FILE, NoShuffle(batch_size=1)).grade == "poorly"


@pytest.mark.parametrize(
    ("loader", "held", "read_first"),
    [
        (Queue(min_after_dequeue=200, capacity=1000, batch_size=10), 1000, 1001),
        (Queue(min_after_dequeue=200, capacity=1000, batch_size=10, trainer="eager"), 1000, 210),
        (TfData(buffer_size=300, batch_size=10), 300, 309),
        (TfData(buffer_size=10**9, batch_size=10), 5000, 5000),
        (WebDataset(bufsize=1000, initial=100, batch_size=10), 1000, 118),
    ],
)
def test_memory_and_wait(loader, held, read_first):
    measures = measure(ONE_CLASS_PER_FILE, loader)
    assert (measures.memory, measures.read_first) == (held * 100, read_first)


def test_a_loader_that_delivers_nothing_says_why():
    with pytest.raises(InputError, match="never fill a batch"):
        run(Dataset.described(5, 1, 1), Torch(batch_size=6, drop_last=True))


def test_described_data():
    assert Dataset.described(7, 3, 2, "sorted").files == (3, 2, 2)
    assert Dataset.described(7, 3, 2, "sorted").labels.tolist() == [0, 0, 0, 0, 1, 1, 1]
    assert Dataset.described(7, 3, 2, "per_file").labels.tolist() == [0, 0, 0, 1, 1, 0, 0]
    assert Dataset.described(70, 3, 2, "mixed").sorted_by_class() == Dataset.described(70, 3, 2, "sorted")


@pytest.mark.parametrize(
    ("description", "named"),
    [((2_000_001, 1, 1), "records"), ((5, 6, 1), "files"), ((5, 1, 6), "classes"), ((9, 2, 3, "per_file"), "3 files")],
)
def test_impossible_descriptions_are_refused(description, named):
    with pytest.raises(InputError, match=named):
        Dataset.described(*description)


def test_own_files_give_their_labels_or_else_count_as_classes():
    def file(labels, known=True):
        return DataFile(
            "f", "fixed", Text("x"), [Example(0, b"abc")] * len(labels), np.array(labels) if known else None
        )

    data = Dataset.from_files([file([70, -3]), file([]), file([70])])
    assert (data.files, data.labels.tolist(), data.record_bytes) == ((2, 1), [1, 0, 1], 3)
    assert Dataset.from_files([file([5, 6], known=False), file([7])]).labels.tolist() == [0, 0, 1]
