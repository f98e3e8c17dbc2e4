"""Why order matters: a softmax classifier, trained by plain gradient descent on the batches as they come."""

from dataclasses import dataclass

import numpy as np

from pipeline_sim.shuffle.measures import Run, full_batches
from pipeline_sim.shuffle.tasks import Labels, LearningTask, Vectors

CHECKS = 40  # points on a curve
MOST_STEPS = 2000
LARGEST_BATCH = 256


@dataclass(frozen=True)
class Curve:
    epochs: tuple[float, ...]  # how far training had got
    accuracy: tuple[float, ...]  # on the test records
    every: int  # it trained on one batch in this many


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
        accuracy.append(float(np.mean(model.scores(task.test_features).argmax(axis=1) == task.test_labels)))
    return Curve(tuple(epochs), tuple(accuracy), every)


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
