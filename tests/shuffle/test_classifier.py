import numpy as np
import pytest

from pipeline_sim.core.datafile import DataFile, Example
from pipeline_sim.core.words import Text
from pipeline_sim.shuffle import Dataset, TfData, classifier, run
from pipeline_sim.shuffle.baselines import NoShuffle, PerfectShuffle
from pipeline_sim.shuffle.classifier import MOST_STEPS, train
from pipeline_sim.shuffle.tasks import LearningTask, Photos


def final_accuracy(data, loader, task):
    return train(run(data, loader), task).accuracy[-1]


def test_on_sorted_data_a_small_buffer_is_little_better_than_none():
    data = Dataset.described(20_000, 1, 10)
    loaders = NoShuffle(), TfData(buffer_size=2000), PerfectShuffle()
    none, window, perfect = (final_accuracy(data, loader, LearningTask.synthetic(data)) for loader in loaders)
    assert none < window < perfect - 0.05
    assert perfect > 0.8


def test_on_mixed_data_the_order_hardly_matters():
    data = Dataset.described(20_000, 1, 10, "mixed")
    none, perfect = (final_accuracy(data, kind(), LearningTask.synthetic(data)) for kind in (NoShuffle, PerfectShuffle))
    assert none == pytest.approx(perfect, abs=0.04)


def test_a_long_run_is_thinned_and_still_spans_every_epoch():
    data = Dataset.described(5 * MOST_STEPS, 1, 1000)
    curve = train(run(data, PerfectShuffle(batch_size=2, epochs=2)), LearningTask.synthetic(data))
    assert (curve.every, curve.epochs[0], curve.epochs[-1]) == (5, 0, 2)


def picture_file(count):
    """Noise, with one bright channel that gives away the class."""
    labels = np.arange(count) % 3
    pictures = np.random.default_rng(0).integers(0, 200, (count, 32, 32, 3), dtype=np.uint8)
    pictures[np.arange(count), :, :, labels] += 40
    examples = [Example(n, b"x", picture=pictures[n], label=int(labels[n])) for n in range(count)]
    return DataFile("pictures", "fixed", Text("x"), examples, labels)


def test_real_pictures_are_learnt_and_test_pictures_are_never_trained_on():
    data, photos = Dataset.described(900, 1, 3), Photos.from_files([picture_file(150)])
    assert photos.enough_for(data)
    task = LearningTask.from_photos(data, photos)
    assert np.array_equal(photos.labels[task.row_of], data.labels)
    assert not {row.tobytes() for row in task.rows[task.row_of]} & {row.tobytes() for row in task.test_features}
    assert final_accuracy(data, PerfectShuffle(), task) > 0.95


def test_pictures_that_cannot_stand_for_the_classes_are_not_used():
    assert not Photos.from_files([picture_file(30)]).enough_for(Dataset.described(900, 1, 3))
    assert not Photos.from_files([picture_file(150)]).enough_for(Dataset.described(900, 1, 10))
    assert Photos.from_files([DataFile("lines", "text", Text("x"), [Example(1, b"a")])]) is None


def test_harm_is_named_where_there_is_some_and_not_between_two_perfect_shuffles():
    def harms(data, loader):
        task, shared = LearningTask.synthetic(data), {"batch_size": 128, "epochs": 2}
        curves = (classifier.train(run(data, each.changed(**shared)), task) for each in (loader, PerfectShuffle()))
        return " ".join(map(str, classifier.harms(*curves)))

    data = Dataset.described(20_000, 5, 10)
    assert "ends at" in harms(data, TfData(buffer_size=100))
    assert "learns slowly" in harms(data, TfData(buffer_size=14_000))
    assert not any(harms(data, PerfectShuffle(seed=seed)) for seed in range(2, 8))
