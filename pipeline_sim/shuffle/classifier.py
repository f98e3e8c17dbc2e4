"""Why order matters: a softmax classifier, trained by plain gradient descent on the batches as they come."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.shuffle.dataset import Dataset
from pipeline_sim.shuffle.measures import Run, full_batches

Features = NDArray[np.float32]

CHECKS = 40  # points on a curve
TEST_RECORDS = 1000
MOST_STEPS = 2000
MOST_WORK = 50_000_000  # records times classes, which is what a step's time grows with
LARGEST_BATCH = 1024
SYNTHETIC_FEATURES = 24
SYNTHETIC_NOISES = 20_011
PICTURE_SIDE = 8
HELD_OUT = 5  # one picture in this many is kept for testing
FEWEST_PICTURES = 20  # of each class


@dataclass(frozen=True, eq=False)
class Task:
    """What the classifier sees. A record's features are its class's centre plus one of the `rows`."""

    centres: Features
    rows: Features
    row_of: NDArray[np.integer]  # for each record
    test_features: Features
    test_labels: NDArray[np.integer]
    learning_rate: float

    @classmethod
    def synthetic(cls, data: Dataset) -> Self:
        """Make each class a Gaussian cloud, overlapping the others a little."""
        generator = np.random.default_rng(0)
        centres, noise, test_noise = (
            generator.standard_normal((count, SYNTHETIC_FEATURES), dtype=np.float32)
            for count in (data.classes, SYNTHETIC_NOISES, TEST_RECORDS)
        )
        centres *= (1 + np.sqrt(2 * np.log(data.classes))) / np.linalg.norm(centres, axis=1, keepdims=True)
        labels = generator.choice(data.labels, TEST_RECORDS)
        row_of = np.arange(data.records, dtype=np.int32) % SYNTHETIC_NOISES
        return cls(centres, noise, row_of, centres[labels] + test_noise, labels, 0.5 * np.sqrt(data.classes / 10))

    @classmethod
    def from_pictures(cls, data: Dataset, features: Features, labels: NDArray[np.int16]) -> Self:
        """Give each record a real picture of its class, reusing them if need be. Test pictures are never trained on."""
        features = (features - features.mean()) / (features.std() or 1)
        row_of = np.empty(data.records, dtype=np.int32)
        held_out = []
        for label in range(data.classes):
            pictures, records = np.flatnonzero(labels == label), np.flatnonzero(data.labels == label)
            row_of[records] = np.resize(np.delete(pictures, np.s_[::HELD_OUT]), len(records))
            held_out.append(pictures[::HELD_OUT])
        test = np.random.default_rng(0).permutation(np.concatenate(held_out))[:TEST_RECORDS]
        centres = np.zeros((data.classes, features.shape[1]), dtype=np.float32)
        return cls(centres, features, row_of, features[test], labels[test], 0.03)


def enough_pictures(data: Dataset, labels: NDArray[np.int16]) -> bool:
    counts = np.bincount(labels)
    return len(counts) == data.classes and bool(counts.min() >= FEWEST_PICTURES)


def shrunk(pictures: NDArray[np.uint8]) -> Features:
    """Average pictures (count x height x width x channels) down to a few pixels, and return each as one row."""
    small = pictures.astype(np.float32)
    for axis in 1, 2:
        starts = np.unique(np.arange(PICTURE_SIDE) * small.shape[axis] // PICTURE_SIDE)
        widths = np.diff(starts, append=small.shape[axis]).astype(np.float32)
        small = np.add.reduceat(small, starts, axis=axis)
        small /= widths.reshape(-1, *[1] * (3 - axis))
    return small.reshape(len(pictures), -1)


@dataclass(frozen=True)
class Curve:
    epochs: tuple[float, ...]  # how far training had got
    accuracy: tuple[float, ...]  # on the test records
    every: int  # it trained on one batch in this many


def train(run: Run, task: Task) -> Curve:
    """Train from zero weights. A long run is thinned to evenly spaced batches, and a huge batch to a sample."""
    all_batches = full_batches(run.order, run.loader.batch_size)
    batch_size = all_batches.shape[1]
    all_batches = all_batches[:, :: -(-batch_size // LARGEST_BATCH)]
    most_steps = min(MOST_STEPS, MOST_WORK // (all_batches.shape[1] * run.data.classes))
    every = -(-len(all_batches) // most_steps)
    batches = all_batches[::every]

    model = _Softmax(task.rows.shape[1], run.data.classes)
    epochs, accuracy, done = [], [], 0
    for stretch in [batches[:0], *np.array_split(batches, min(CHECKS, len(batches)))]:
        for records in stretch:
            labels = run.data.labels[records]
            model.learn(task.centres[labels] + task.rows[task.row_of[records]], labels, task.learning_rate)
        done += len(stretch)
        epochs.append(min(done * every, len(all_batches)) * batch_size / run.data.records)
        accuracy.append(float(np.mean(model.scores(task.test_features).argmax(axis=1) == task.test_labels)))
    return Curve(tuple(epochs), tuple(accuracy), every)


class _Softmax:
    def __init__(self, features: int, classes: int) -> None:
        self.weights = np.zeros((features, classes), dtype=np.float32)
        self.bias = np.zeros(classes, dtype=np.float32)

    def scores(self, features: Features) -> Features:
        return features @ self.weights + self.bias

    def learn(self, features: Features, labels: NDArray[np.int16], learning_rate: float) -> None:
        """Take one step down the gradient of the batch's mean cross-entropy."""
        scores = self.scores(features)
        error = np.exp(scores - scores.max(axis=1, keepdims=True))
        error /= error.sum(axis=1, keepdims=True)
        error[np.arange(len(labels)), labels] -= 1
        error *= learning_rate / len(labels)
        self.weights -= features.T @ error
        self.bias -= error.sum(axis=0)
