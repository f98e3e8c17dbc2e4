"""Files from the real writers open with the pictures and labels that went in."""

import numpy as np
import pytest
from PIL import Image

from tests.formats.makers import PHOTOS, PLANES, label_names, notes, pictures, refusal, upload


def shard(tf, path, payloads):
    with tf.io.TFRecordWriter(str(path)) as writer:
        for payload in payloads:
            writer.write(payload)
    return upload(path.read_bytes())


@pytest.mark.parametrize("arrays", [PHOTOS, PLANES, (PHOTOS / 255).astype(np.float32)], ids=["HWC", "CHW", "float"])
def test_serialize_tensor(tf, tmp_path, arrays):
    def example(array, label):
        made = tf.train.Example()
        for name, value in ("image", array), ("label", label):
            made.features.feature[name].bytes_list.value.append(tf.io.serialize_tensor(value).numpy())
        return made.SerializeToString()

    file = shard(tf, tmp_path / "a", map(example, arrays, range(20)))
    assert file.labels.tolist() == list(range(20))
    assert "serialize_tensor" in notes(file)
    assert np.array_equal(pictures(file), PHOTOS)
    bare = shard(tf, tmp_path / "b", (tf.io.serialize_tensor(array).numpy() for array in arrays))
    assert np.array_equal(pictures(bare), PHOTOS)


def test_a_sequence_example_with_no_context(tf, tmp_path):
    example = tf.train.SequenceExample()
    example.feature_lists.feature_list["tokens"].feature.add().int64_list.value.append(1)
    file = shard(tf, tmp_path / "a", [example.SerializeToString()])
    assert "SequenceExample, and its sequences aren't shown: 'tokens'" in notes(file)


def test_webdataset(tmp_path):
    with pytest.importorskip("webdataset").TarWriter(str(tmp_path / "a.tar")) as writer:
        for at, photo in enumerate(PHOTOS):
            writer.write({"__key__": f"train/{at:04}", "png": Image.fromarray(photo), "cls": at * 20, "txt": "a"})
    file = upload((tmp_path / "a.tar").read_bytes())
    assert file.labels.tolist() == list(range(0, 400, 20))
    assert np.array_equal(pictures(file), PHOTOS)


def test_hugging_face(tmp_path):
    datasets = pytest.importorskip("datasets")
    features = datasets.Features({"img": datasets.Image(), "label": datasets.ClassLabel(names=["cat", "ship"])})
    data = datasets.Dataset.from_dict({"img": list(map(Image.fromarray, PHOTOS[:2])), "label": [0, 1]}, features)
    data.save_to_disk(tmp_path)
    assert "Save it with to_parquet" in refusal(next(tmp_path.glob("*.arrow")).read_bytes())
    data.to_parquet(tmp_path / "a.parquet")
    file = upload((tmp_path / "a.parquet").read_bytes())
    assert label_names(file) == ["0 cat", "1 ship"]
    assert np.array_equal(pictures(file), PHOTOS[:2])
