import hashlib
import pickle
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline_sim.formats import samples
from tests.formats.makers import CIFAR10_BYTES, CIFAR100_BYTES, DIGITS, notes, refusal, upload

ROWS = np.frombuffer(CIFAR10_BYTES, np.uint8).reshape(20, 3073)


def records(file):
    return b"".join(example.raw for example in file.examples)


def test_the_samples_are_the_first_test_images():
    digest = hashlib.sha256(records(samples.cifar10())).hexdigest()
    assert digest == "7a75c7f3d741a45b5f79cc341c8607a874c6f441de815b9d426ace5249b5c733"
    assert [str(example.class_name) for example in samples.cifar10().examples[:2]] == ["cat", "ship"]
    assert [str(example.class_name) for example in samples.cifar100().examples[:2]] == ["mountain", "forest"]
    assert samples.text_files()[1].examples[-1].text == "test2 line6"
    for packed, plain in zip(samples.tfrecord().examples, samples.cifar10().examples, strict=True):
        assert (packed.picture.tobytes(), packed.class_name) == (plain.picture.tobytes(), plain.class_name)


def test_a_pixel_is_one_byte_from_each_plane_and_is_not_copied():
    picture = upload(CIFAR10_BYTES).examples[1].picture
    assert picture[2, 5].tolist() == [CIFAR10_BYTES[3073 + 1 + plane * 1024 + 2 * 32 + 5] for plane in range(3)]
    assert np.shares_memory(picture, ROWS)


@given(st.sampled_from([("CIFAR-10,", CIFAR10_BYTES), ("CIFAR-100,", CIFAR100_BYTES)]), st.data())
def test_a_cut_batch_keeps_its_whole_records(dataset, data):
    name, content = dataset
    size = len(content) // 20
    count, extra = data.draw(st.integers(3, 19)), data.draw(st.integers(1, size - 1))
    file = upload(content[: count * size + extra])
    assert str(file.detected).startswith(name)
    assert records(file) == content[: count * size]
    assert f"at byte {count * size:,}, has only {extra:,}" in notes(file)


@pytest.mark.parametrize(("content", "label"), [(CIFAR10_BYTES[:3073], 3), (CIFAR100_BYTES[:3074], 49)], ids=[10, 100])
def test_a_single_record_is_recognised(content, label):
    assert upload(content).labels.tolist() == [label]


def test_a_label_out_of_range_is_kept_and_placed():
    file = upload(CIFAR10_BYTES[:6146] + b"\x9c" + CIFAR10_BYTES[6147:])
    assert (file.examples[2].label, file.examples[2].class_name) == (156, "")
    assert "156 in record 2, at byte 6,146" in notes(file)


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("labels", [ROWS[:, 0].tolist(), ROWS[:, 0].astype(">i8"), list(ROWS[:, 0].astype(int))])
def test_the_python_version_gives_the_binary_versions_records(protocol, order, labels):
    batch = {b"batch_label": b"1 of 1", b"labels": labels, b"data": ROWS[:, 1:].copy(order), b"filenames": [b"a"] * 20}
    file = upload(pickle.dumps(batch, protocol))
    assert (str(file.detected), records(file)) == ("CIFAR-10, python version", CIFAR10_BYTES)


def test_a_batch_as_python_2_wrote_it():
    pixels = ROWS[:2, 1:].tobytes()
    content = (
        b"\x80\x02}q\x01(U\x04dataq\x02cnumpy.core.multiarray\n_reconstruct\nq\x03cnumpy\nndarray\nq\x04K\x00\x85U\x01b"
        b"\x87Rq\x05(K\x01K\x02M\x00\x0c\x86cnumpy\ndtype\nq\x06U\x02u1K\x00K\x01\x87Rq\x07(K\x03U\x01|NNN"
        b"J\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tb\x89T" + struct.pack("<I", len(pixels)) + pixels + b"tb"
        b"U\x06labelsq\x08]q\t(K\x03K\x08eu."
    )
    assert records(upload(content)) == CIFAR10_BYTES[:6146]


def test_the_python_version_of_cifar100():
    rows = np.frombuffer(CIFAR100_BYTES, np.uint8).reshape(20, 3074)
    batch = {"coarse_labels": rows[:, 0].tolist(), "fine_labels": rows[:, 1].tolist(), "data": rows[:, 2:].copy()}
    assert records(upload(pickle.dumps(batch))) == CIFAR100_BYTES


def test_nothing_that_a_pickle_names_is_called(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    assert "isn't a CIFAR batch" in refusal(pickle.dumps({"data": Trap(), "labels": [1]}))
    assert len(upload(pickle.dumps({"data": ROWS[:1, 1:].copy(), "labels": [1], "more": Trap()})).examples) == 1
    assert not (tmp_path / "sprung").exists()


def test_a_cut_pickle_is_reported():
    content = pickle.dumps({"data": ROWS[:, 1:].copy()})
    for size in (*range(3, 200), 50_000, len(content) - 1):
        assert f"cut short at byte {size:,}." in refusal(content[:size])


@pytest.mark.parametrize(
    "content",
    [
        CIFAR10_BYTES[100:],
        CIFAR10_BYTES[1:],
        ROWS[:, 1:].tobytes(),
        bytes(ROWS[:, 1:] // 32),
        np.insert(DIGITS.reshape(20, -1), 0, 3, axis=1).tobytes(),
        np.resize(np.insert(DIGITS.reshape(20, -1), 0, 3, axis=1), (3073, 785)).tobytes(),
        bytes(40_000),
        bytes(range(64, 250)) * 99,
    ],
    ids=["head lost", "one byte lost", "no labels", "dark", "785", "785 x 3073", "zeros", "bright"],
)
def test_other_binary_files_are_not_cifar(content):
    assert "record_bytes" in refusal(content, "data.bin")
