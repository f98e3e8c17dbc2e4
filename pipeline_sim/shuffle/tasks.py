"""Something for the classifier to learn: real pictures if there are any, or else synthetic classes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.caching import cached_property
from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.pausing import pause
from pipeline_sim.shuffle.lab_data import Dataset

Vectors = NDArray[np.float32]
Labels = NDArray[np.int16]

TEST_RECORDS = 1000
MOST_CLASSES = 100  # more are merged with their neighbours

SYNTHETIC_FEATURES = 24
SYNTHETIC_NOISES = 20_011
SYNTHETIC_RATE = 1.0

PICTURE_SIDE = 8
PICTURE_RATE = 0.03
MOST_PICTURES = 60_000
FEWEST_PICTURES = 20  # of each class
HELD_OUT = 5  # one picture in this many is kept for testing


@dataclass(frozen=True, eq=False)
class Photos:
    """Labelled pictures, each averaged down to a few pixels and laid out as one row."""

    features: Vectors
    labels: Labels

    @classmethod
    def from_files(cls, files: Sequence[DataFile]) -> Self | None:
        """Return the pictures in the files that have labels, or None if there are none or their channels differ."""
        files = [file for file in files if file.labels is not None and len(file.examples)]
        every = max(1, -(-sum(len(file.examples) for file in files) // MOST_PICTURES))
        pictures: list[NDArray[np.uint8]] = []
        labels = []
        for file in files:
            for example in file.examples[::every]:
                pause()
                if example.picture is None or example.label is None:
                    return None
                pictures.append(_cells(example.picture))
                labels.append(example.label)
        if len({picture.shape for picture in pictures}) != 1:
            return None
        features = np.stack(pictures).mean(axis=(2, 4), dtype=np.float32).reshape(len(pictures), -1)
        features = (features - features.mean()) / (features.std() or 1)
        return cls(features, np.unique(labels, return_inverse=True)[1].astype(np.int16))

    def enough_for(self, data: Dataset) -> bool:
        counts = np.bincount(self.labels)
        return len(counts) == data.classes <= MOST_CLASSES and bool(counts.min() >= FEWEST_PICTURES)

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.features.tobytes() + self.labels.tobytes()).hexdigest()

    def __repr__(self) -> str:
        return f"<Photos {self.fingerprint}>"


def _cells(picture: NDArray[np.uint8], pixels: int = 2) -> NDArray[np.uint8]:
    """Sample a picture of any size as a grid of cells, each of a few pixels that will be averaged."""
    side = PICTURE_SIDE * pixels
    rows, columns = (np.arange(side) * length // side for length in picture.shape[:2])
    return np.asarray(picture[rows][:, columns]).reshape(PICTURE_SIDE, pixels, PICTURE_SIDE, pixels, -1)


@dataclass(frozen=True, eq=False)
class LearningTask:
    """A record's features are its class's centre plus one of the `rows`, so a million records cost little memory."""

    centres: Vectors
    rows: Vectors
    labels: Labels  # for each record
    row_of: NDArray[np.int32]  # for each record
    test_features: Vectors
    test_labels: Labels
    learning_rate: float

    @classmethod
    def synthetic(cls, data: Dataset) -> Self:
        """Make each class a Gaussian cloud that overlaps the others a little."""
        classes = min(data.classes, MOST_CLASSES)
        labels = (data.labels.astype(np.int32) * classes // data.classes).astype(np.int16)
        generator = np.random.default_rng(0)
        centres, noise, test_noise = (
            generator.standard_normal((count, SYNTHETIC_FEATURES), dtype=np.float32)
            for count in (classes, SYNTHETIC_NOISES, TEST_RECORDS)
        )
        centres *= (1 + np.sqrt(2 * np.log(classes))) / np.linalg.norm(centres, axis=1, keepdims=True)
        tested = generator.choice(labels, TEST_RECORDS)
        row_of = np.arange(data.records, dtype=np.int32) % SYNTHETIC_NOISES
        return cls(centres, noise, labels, row_of, centres[tested] + test_noise, tested, SYNTHETIC_RATE)

    @classmethod
    def from_photos(cls, data: Dataset, photos: Photos) -> Self:
        """Give each record a real picture of its class, reusing them if need be. Test pictures are never trained on."""
        row_of = np.empty(data.records, dtype=np.int32)
        held_out = []
        for label in range(data.classes):
            rows, records = np.flatnonzero(photos.labels == label), np.flatnonzero(data.labels == label)
            row_of[records] = np.resize(np.delete(rows, np.s_[::HELD_OUT]), len(records))
            held_out.append(rows[::HELD_OUT])
        test = np.random.default_rng(0).permutation(np.concatenate(held_out))[:TEST_RECORDS]
        centres = np.zeros((data.classes, photos.features.shape[1]), dtype=np.float32)
        return cls(
            centres, photos.features, data.labels, row_of, photos.features[test], photos.labels[test], PICTURE_RATE
        )
