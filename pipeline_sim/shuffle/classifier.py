"""Why order matters: a softmax classifier, trained by plain gradient descent on the batches as they come."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline_sim.core.words import Text
from pipeline_sim.shuffle.measures import Run, full_batches
from pipeline_sim.shuffle.tasks import Labels, LearningTask, Vectors

CHECKS = 40  # points on a curve
MOST_STEPS = 2000
LARGEST_BATCH = 256
# Smaller gaps from a perfect shuffle come by luck, between two perfect shuffles too.
GAP_AT_THE_END, GAP_ON_THE_WAY, GAP_IN_ONE_CLASS = 0.04, 0.08, 0.2
FEWEST_TESTS = 30  # of a class, to judge it by itself


@dataclass(frozen=True)
class Curve:
    epochs: tuple[float, ...]  # how far training had got
    accuracy: tuple[float, ...]  # on the test records
    every: int  # it trained on one batch in this many
    by_class: dict[int, float]  # the accuracy at the end, on each class that has enough test records


def train(run: Run, task: LearningTask) -> Curve:
    """Train from zero weights. A long run is thinned to evenly spaced batches, and a huge batch to a sample."""
    all_batches = full_batches(run.order, run.batch_size)
    batch_size = all_batches.shape[1]
    all_batches = all_batches[:, :: -(-batch_size // LARGEST_BATCH)]
    every = -(-len(all_batches) // MOST_STEPS)
    batches = all_batches[::every]

    model = _Softmax(task.rows.shape[1], len(task.centres))
    epochs, accuracy, done = [], [], 0
    for stretch in [batches[:0], *np.array_split(batches, min(CHECKS, len(batches)))]:
        for records in stretch:
            labels = task.labels[records]
            model.learn(task.centres[labels] + task.rows[task.row_of[records]], labels, task.learning_rate)
        done += len(stretch)
        epochs.append(min(done * every, len(all_batches)) * batch_size / run.data.records)
        right = model.scores(task.test_features).argmax(axis=1) == task.test_labels
        accuracy.append(float(np.mean(right)))
    tested = np.flatnonzero(np.bincount(task.test_labels) >= FEWEST_TESTS).tolist()
    by_class = {label: float(np.mean(right[task.test_labels == label])) for label in tested}
    return Curve(tuple(epochs), tuple(accuracy), every, by_class)


def harms(curve: Curve, perfect: Curve, names: Sequence[str] = ()) -> list[Text]:
    """Say where an order does worse than a perfect shuffle: at the end, on the way there, or on one class."""
    found = []
    expected = np.interp(curve.epochs, perfect.epochs, perfect.accuracy)
    worst = int(np.argmax(expected - curve.accuracy))
    if perfect.accuracy[-1] - curve.accuracy[-1] >= GAP_AT_THE_END:
        words = {"got": curve.accuracy[-1], "perfect": perfect.accuracy[-1]}
        found.append(Text("The model ends at {got:.0%}, where a perfect shuffle gives {perfect:.0%}.", **words))
    elif expected[worst] - curve.accuracy[worst] >= GAP_ON_THE_WAY:
        found.append(
            Text(
                "The model catches up by the end, but it learns slowly. After {done:.0%} of the training it is at "
                "{got:.0%}, where a perfect shuffle gives {perfect:.0%}.",
                done=curve.epochs[worst] / curve.epochs[-1], got=curve.accuracy[worst], perfect=float(expected[worst]),
            )
        )  # fmt: skip
    gaps = {label: perfect.by_class[label] - got for label, got in curve.by_class.items()}
    if gaps and gaps[label := max(gaps, key=gaps.__getitem__)] >= GAP_IN_ONE_CLASS:
        found.append(
            Text(
                "In the end it gets only {got:.0%} of class {name} right, instead of {perfect:.0%}.",
                got=curve.by_class[label], name=names[label] if names else label, perfect=perfect.by_class[label],
            )
        )  # fmt: skip
    return found


class _Softmax:
    def __init__(self, features: int, classes: int) -> None:
        self.weights = np.zeros((features, classes), dtype=np.float32)
        self.bias = np.zeros(classes, dtype=np.float32)

    def scores(self, features: Vectors) -> Vectors:
        return features @ self.weights + self.bias

    def learn(self, features: Vectors, labels: Labels, learning_rate: float) -> None:
        """Take one step down the gradient of the batch's mean cross-entropy."""
        scores = self.scores(features)
        error = np.exp(scores - scores.max(axis=1, keepdims=True))
        error /= error.sum(axis=1, keepdims=True)
        error[np.arange(len(labels)), labels] -= 1
        error *= learning_rate / len(labels)
        self.weights -= features.T @ error
        self.bias -= error.sum(axis=0)
