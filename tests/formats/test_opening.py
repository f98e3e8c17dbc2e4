import gzip
import lzma
import pickle
import random
import zlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline_sim.core.datafile import NO_LABEL
from pipeline_sim.formats import limits
from pipeline_sim.formats.opening import open_folder, open_uploads
from pipeline_sim.formats.options import Options
from pipeline_sim.formats.tfrecord import frame
from pipeline_sim.formats.tfrecord_writer import write_tfrecord
from tests.formats.makers import (
    CIFAR10_BYTES,
    DIGITS,
    PHOTOS,
    damaged,
    idx,
    label_names,
    notes,
    npy,
    parquet,
    refusal,
    saved,
    tar,
    upload,
    written,
    zipped,
)

PICTURE = np.arange(48, dtype=np.uint8).reshape(4, 4, 3)
PICKLED = pickle.dumps({"labels": [1], "data": np.zeros((1, 3072), np.uint8)}, 4)
TFRECORD = write_tfrecord([(PICTURE, 1)] * 3)
OFFICIAL = {
    "cifar-10-batches-bin/data_batch_2.bin": CIFAR10_BYTES[:6146],
    "cifar-10-batches-bin/readme.html": b"<meta>",
    "cifar-10-batches-bin/batches.meta.txt": b"airplane\n",
    "cifar-10-batches-bin/data_batch_1.bin": CIFAR10_BYTES,
}
SOUND = {
    "a.csv": "a,飞机\r\nb,2\r\n".encode("utf-16"),
    "a.bin": CIFAR10_BYTES[:9219],
    "a.tfrecord": TFRECORD,
    "a.tfrecord.gz": gzip.compress(TFRECORD, mtime=0),
    "a.zz": zlib.compress(TFRECORD),
    "a.png": saved(PICTURE),
    "a.jpg": saved(PICTURE, "JPEG"),
    "data_batch_1": PICKLED,
    "a.tar": tar({"data_batch_1": PICKLED}, "w"),
    "a.tar.gz": gzip.compress(tar({"data_batch_1": PICKLED}, "w"), mtime=0),
    "a.bmp": saved(PICTURE, "BMP"),
    "a.tif": saved(PICTURE, "TIFF"),
    "a.webp": saved(PICTURE, "WEBP"),
    "a.zip": zipped({"cat/1.png": saved(PICTURE), "dog/1.png": saved(PICTURE)}),
    "a.npy": npy(PHOTOS[:2, :8, :8] / 255),
    "names.npy": npy(np.array(["cat", "dog"] * 3)),
    "a.npz": zipped({"x.npy": npy(DIGITS[:2]), "y.npy": npy(np.arange(2))}),
    "idx": idx(DIGITS[:2]),
    "a.parquet": parquet(image=[saved(PICTURE)] * 2, label=["cat", "dog"]),
    "shard.tar": tar({"0.png": saved(PICTURE), "0.cls": b"1", "0.json": b'{"a": 1}'}, "w"),
    "labels.csv": b'id,label\n1,"a,b"\n2,c\n3,c\n',
    "a.jsonl": b'{"label": 1}\n{"label": [2]}\n{"label": "c"}\n',
    "a.csv.gz": gzip.compress(b"id,label\n1,a\n", mtime=0),
}


def counts(opened):
    return {file.name.rpartition("/")[2]: len(file.examples) for file in opened.files}


def assert_usable(opened):
    assert opened.files or opened.problems
    assert all(map(str, opened.problems))
    for file in opened.files:
        assert all(map(str, file.notes))
        labels = [NO_LABEL if example.label is None else example.label for example in file.examples]
        assert file.labels is None or file.labels.tolist() == labels
        assert all(each.picture is None or each.picture.shape[2] in (1, 3, 4) for each in file.examples)


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
@pytest.mark.parametrize("name", SOUND)
@given(data=st.data())
def test_a_damaged_file_is_read_or_explained(name, data):
    assert_usable(open_uploads([(name, data.draw(damaged(SOUND[name])))]))


@pytest.mark.parametrize("storage", ["raw", "PNG", "JPEG"])
@given(data=st.data())
def test_a_damaged_example_in_a_sound_frame_is_still_a_record(storage, data):
    opened = open_uploads([("a", frame(data.draw(damaged(write_tfrecord([(PICTURE, 1)], storage)[12:-4]))))])
    assert counts(opened) == {"a": 1}
    assert_usable(opened)


def test_the_official_archives_give_their_batches_in_order():
    python = tar({"cifar-10-batches-py/test_batch": PICKLED, "cifar-10-batches-py/batches.meta": pickle.dumps({})})
    opened = open_uploads([("binary.tar.gz", tar(OFFICIAL)), ("python.tar.gz", python)])
    assert list(counts(opened).items()) == [("data_batch_1.bin", 20), ("data_batch_2.bin", 2), ("test_batch", 1)]
    assert opened.problems == ()


def test_a_cut_archive_keeps_what_came_before():
    opened = open_uploads([("cut.tar.gz", tar(OFFICIAL)[:40_000])])
    assert 5 < counts(opened)["data_batch_1.bin"] < 20
    assert "cut short at byte 40,000" in str(opened.problems[0])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04abc", "ZIP archive is damaged"),
        (zipped({"[Content_Types].xml": b"<Types/>"}), "Office files can't be read. Save it as CSV."),
        (zipped({"model/data.pkl": PICKLED}), "PyTorch files"),
        (b"\0\0\0\x18ftypheic" + bytes(4000), "HEIC files can't be read. Save it as JPEG."),
        (written(pd.DataFrame({"a": [0] * 5000}).to_feather), "Arrow files"),
        (lzma.compress(b"a,b\n"), "xz files"),
        (npy(np.array([{}])), "never pickles"),
        (random.Random(1).randbytes(999), "isn't text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_refused_by_name(content, cause):
    assert cause in refusal(content)


@pytest.mark.parametrize("text", ["BMI,age\n22,31\n", "PAR1 and PAR2\n", "II*\n", "RIFF raff\n", "PK is short\n"])
def test_text_that_begins_like_a_signature_is_text(text):
    assert upload(text.encode()).reader == "text"


def test_an_empty_file_is_explained():
    assert "empty" in notes(upload(b""))


def test_the_limits_on_size_and_records():
    assert "limit of 200 MB" in refusal(bytes(limits.MAX_FILE_BYTES + 1))
    assert "limit of 5,000,000 records" in refusal(b"\n" * (limits.MAX_RECORDS + 1))


@pytest.mark.parametrize(
    "packed",
    [
        tar({"a.bin": bytes(614_600)}),
        gzip.compress(frame(bytes(600_000))),
        zipped({"a.bin": bytes(614_600)}),
        written(np.savez_compressed, np.zeros((600, 1000), np.uint8)),
        gzip.compress(b"a" * 600_000),
        gzip.compress(idx(np.zeros((800, 28, 28)))),
        parquet(text=["a" * 600] * 1000),
    ],
    ids=["tar", "TFRecord", "zip", "npz", "text", "idx", "Parquet"],
)
def test_files_share_one_limit_on_unpacked_size(monkeypatch, packed):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MB)
    opened = open_uploads([("first", packed), ("second", packed), ("small.txt", b"a")])
    assert len(opened.files) == 2
    assert list(map(str, opened.problems)) == ["second: Unpacked, the data is larger than the limit of 1 MB."]


def test_a_folder_gives_its_batches_but_not_the_archive_beside_them(tmp_path):
    (tmp_path / "cifar.tar.gz").write_bytes(tar(OFFICIAL))
    from_archive = counts(open_folder(tmp_path))
    (tmp_path / "cifar-10-batches-bin").mkdir()
    for name, content in OFFICIAL.items():
        (tmp_path / name).write_bytes(content)
    opened = open_folder(tmp_path)
    assert len(opened.files) == 2
    assert counts(opened) == from_archive == {"data_batch_1.bin": 20, "data_batch_2.bin": 2}


@pytest.mark.parametrize("packed", [False, True])
def test_new_labels_never_go_to_old_pictures_of_the_same_name(packed):
    old, new = {"x.npy": npy(PHOTOS[:6])}, {"x.npy": npy(PHOTOS[6:12]), "y.npy": npy(np.arange(6) % 2)}
    uploads = [("d.npz", zipped(old)), ("d.npz", zipped(new))] if packed else [*old.items(), *new.items()]
    first, second = open_uploads(uploads).files
    assert (first.labels, second.labels.tolist()) == (None, [0, 1] * 3)
    assert first.digest != second.digest


def test_each_archive_of_class_folders_is_a_file_of_its_own():
    uploads = [(f"{top}.zip", zipped({f"{top}/{name}/1.png": saved(PHOTOS[0]) for name in "ab"})) for top in "xy"]
    assert [label_names(file) for file in open_uploads(uploads).files] == [["a", "b"]] * 2


def test_a_correction_stays_with_its_own_file():
    uploads = [("a.npy", npy(PHOTOS[:3])), ("b.npy", npy(PHOTOS[3:6]))]
    assert [file.stored for file in open_uploads(uploads, corrected={0: Options(stored="CHW")}).files] == ["CHW", "HWC"]


def test_a_header_is_skipped_in_a_file_too_short_to_show_it():
    long = b"file,breed\n" + b"a.jpg,pug\nb.jpg,collie\n" * 3
    files = open_uploads([("a.csv", long), ("b.csv", b"file,breed\nc.jpg,pug\n")]).files
    assert [file.examples[0].text for file in files] == ["a.jpg,pug", "c.jpg,pug"]
