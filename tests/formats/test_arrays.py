import gzip

import numpy as np
import pytest

from pipeline_sim.formats import limits
from pipeline_sim.formats.opening import open_uploads
from tests.formats.makers import (
    DIGITS,
    PHOTOS,
    PLANES,
    idx,
    label_names,
    notes,
    npy,
    pictures,
    refusal,
    upload,
    written,
)

LABELS = np.arange(20) % 3 * 7


@pytest.mark.parametrize(
    ("array", "stored"),
    [
        (PHOTOS, "HWC"),
        (PLANES, "CHW"),
        (PLANES.reshape(20, -1), "CHW"),
        (np.asfortranarray(PHOTOS), "HWC"),
        ((PLANES / 255).astype(">f4"), "CHW"),
        (PHOTOS / 127.5 - 1, "HWC"),
        (PHOTOS.astype(np.int64), "HWC"),
        (PHOTOS[0], "HWC"),
    ],
    ids=["NHWC", "NCHW", "flat", "by column", "0 to 1", "-1 to 1", "int64", "one picture"],
)
def test_an_array_gives_its_pictures(array, stored):
    file = upload(npy(array))
    assert file.stored == stored
    assert np.array_equal(pictures(file), PHOTOS[: 1 if array.ndim == 3 else 20])


@pytest.mark.parametrize("shape", [(20, 4), (20, 768), (20,), (20, 5, 3), (20, 2, 8, 8, 3)])
def test_features_are_neither_pictures_nor_labels(shape):
    file = upload(npy(np.random.default_rng(0).normal(size=shape)))
    assert (len(file.examples), file.shape, file.labels) == (20, None, None)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_mnists_four_files_find_each_other(pack):
    parts = {
        "train-labels-idx1": LABELS,
        "t10k-images-idx3": DIGITS,
        "t10k-labels-idx1": LABELS + 1,
        "train-images-idx3": DIGITS,
    }
    test, train = open_uploads([(f"{name}-ubyte", pack(idx(array))) for name, array in parts.items()]).files
    assert (train.labels.tolist(), test.labels.tolist()) == (LABELS.tolist(), (LABELS + 1).tolist())
    assert np.array_equal(pictures(train)[..., 0], DIGITS)


@pytest.mark.parametrize("y", [LABELS, LABELS[:, None], LABELS.astype(float), np.eye(15)[LABELS], LABELS.astype(str)])
def test_an_npz_pairs_x_with_y(y):
    content = written(
        np.savez_compressed, x_train=PHOTOS, y_train=y, ids=np.arange(20), x_test=PHOTOS[:5], y_test=y[:5]
    )
    files = {file.name: label_names(file) for file in open_uploads([("a.npz", content)]).files}
    assert files["a.npz/x_train.npy"] == list(map(str, LABELS))
    assert files["a.npz/x_test.npy"] == list(map(str, LABELS[:5]))


def test_row_numbers_are_not_labels():
    assert open_uploads([("x.npy", npy(PHOTOS)), ("ids.npy", npy(np.arange(20)))]).files[0].labels is None


def test_labels_of_another_length_are_not_used():
    images, _ = open_uploads([("images", idx(DIGITS)), ("labels", idx(LABELS[:19]))]).files
    assert images.labels is None
    assert "no file of labels has 20 records" in notes(images)


def test_a_cut_array_keeps_its_whole_records():
    file = upload(idx(DIGITS)[:5000])
    assert len(file.examples) == 6
    assert "promises 20 records" in notes(file)


@pytest.mark.parametrize("write", [npy, idx])
def test_the_limit_on_pixels(monkeypatch, write):
    monkeypatch.setattr(limits, "MAX_PIXELS", 700)
    assert "28 × 28 pixels are more than the limit" in refusal(write(DIGITS))


@pytest.mark.parametrize("shape", [None, (28, 28)])
def test_records_of_another_size_are_read_once_it_is_given(shape):
    content = np.insert(DIGITS.reshape(20, -1), 0, LABELS, axis=1).tobytes()
    assert open_uploads([("a.bin", content)]).options == {"record_bytes", "shape"}
    file = upload(content, record_bytes=785, shape=shape)
    assert file.labels.tolist() == LABELS.tolist()
    assert np.array_equal(pictures(file)[..., 0], DIGITS)


def test_an_array_that_may_be_one_picture_or_many_records_says_so_and_can_be_corrected():
    series, photo = np.random.default_rng(0).normal(size=(100, 50, 3)), PHOTOS[0]
    for array, records, shape in (series, 100, None), (photo, 1, (32, 32, 3)), (photo / 255, 1, (32, 32, 3)):
        file = upload(npy(array))
        assert (len(file.examples), file.shape, "a guess" in notes(file)) == (records, shape, True)
    assert upload(npy(series), shape=(100, 50, 3)).shape == (100, 50, 3)
    assert len(upload(npy(photo), shape=(32, 3)).examples) == 32
