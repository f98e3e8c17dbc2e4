import pytest

from pipeline_sim.formats.opening import open_folder, open_uploads
from tests.formats.makers import PHOTOS, label_names, notes, saved, tar, tfrecord, upload, zipped

PNG = saved(PHOTOS[0])


def of_pictures(*paths):
    return dict.fromkeys(paths, PNG)


@pytest.mark.parametrize("pack", [tar, zipped])
def test_folders_are_classes(pack):
    clutter = {"__MACOSX/pets/._1.png": b"\0\5", "pets/cat/Thumbs.db": b"\0\1", "LICENSE": b"MIT"}
    content = pack(of_pictures("pets/dog/1.png", "pets/cat/1.png", "pets/cat/2.png") | clutter)
    assert label_names(upload(content)) == ["cat", "cat", "dog"]
    assert upload(content, label="none").labels is None


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_zip_that_does_not_state_its_names_encoding(encoding):
    content = zipped(of_pictures(*(letter * len("飞机".encode(encoding)) + "/1.png" for letter in "YZ")))
    for letter, name in (b"Y", "飞机"), (b"Z", "卡车"):
        content = content.replace(letter * len(name.encode(encoding)), name.encode(encoding))
    assert label_names(upload(content)) == ["卡车", "飞机"]


def test_numbered_folders_keep_their_numbers_and_loose_test_pictures_have_none():
    content = zipped(of_pictures("train/300/a.png", "train/7/a.png", "train/8/a.png", "test/a.png"))
    known, unknown = open_uploads([("a.zip", content)]).files
    assert (known.labels.tolist(), unknown.labels) == ([300, 7, 8], None)


@pytest.mark.parametrize(
    "paths",
    [
        ("holiday/1.png", "holiday/2.png"),
        ("cover.png", "holiday/1.png"),
        ("cat.0.png", "cat.1.png", "dog.0.png", "dog.1.png"),
    ],
)
def test_other_folders_are_not_classes_nor_samples(paths):
    file = upload(tar(of_pictures(*paths)))
    assert (len(file.examples), file.labels) == (len(paths), None)


@pytest.mark.parametrize("pack", [tar, zipped])
@pytest.mark.parametrize(
    ("paths", "labels"),
    [
        ("train/1 bus/1 mask/1 photo/1", "bus mask photo train"),
        ("a/cat-2/1 a/cat/1", "cat cat-2"),
        ("cat/old/1 cat/young/1 cat/2 dog/1", "cat cat cat dog"),
        ("animals/cat/1 animals/dog/1 things/bus/1 things/car/1", "animals animals things things"),
        ("n1/images/1 n2/images/1", "n1 n2"),
        ("d/train/cat/1 d/train/dog/x/1 d/val/cat/1", "cat dog cat"),
        ("fit/fit/cat/1 fit/fit/dog/1 held/held/cat/1 held/held/dog/1", "cat dog cat dog"),
    ],
)
def test_classes_follow_image_folders_rule_in_each_split(pack, paths, labels):
    assert label_names(upload(pack(of_pictures(*(f"{path}.png" for path in paths.split()))))) == labels.split()


@pytest.mark.parametrize("pack", [tar, zipped])
@pytest.mark.parametrize(
    "others", ["cat/0.txt cat/1.txt dog/0.txt", "cat/0.json", "cat/notes.txt", "captions.csv", "words/0.txt"]
)
def test_captions_cost_class_folders_nothing(pack, others):
    file = upload(pack(of_pictures("dog/0.png", "cat/1.png", "cat/0.png") | dict.fromkeys(others.split(), b"a\nb\n")))
    assert label_names(file) == ["cat", "cat", "dog"]
    assert others.split()[0] in notes(file)


def test_a_shard_keeps_the_order_of_its_tar():
    keys = ["b/7", "a/10", "b/2"]
    file = upload(tar({f"{key}.{kind}": part for key in keys for kind, part in (("png", PNG), ("txt", b"a caption"))}))
    assert ([example.text for example in file.examples], label_names(file)) == (keys, ["b", "a", "b"])
    assert [example.text for example in upload(tar(of_pictures("7.png", "10.png"))).examples] == ["7.png", "10.png"]


def test_a_shard_that_webdataset_would_split_says_so():
    assert "would split" in notes(upload(tar(of_pictures("0.png", "1.png") | {"0.cls": b"1", "1.cls": b"2"})))


def test_more_pictures_than_files_may_be_uploaded():
    assert len(upload(zipped(of_pictures(*(f"{at % 2}/{at}.png" for at in range(1200))))).examples) == 1200


@pytest.mark.parametrize(("extension", "content"), [("cls", "{}"), ("json", '{{"label": {}, "size": [1]}}')])
def test_a_shard_has_one_record_for_each_sample(extension, content):
    members = of_pictures("0.png", "1.png") | {f"{at}.{extension}": content.format(at + 41).encode() for at in (0, 1)}
    file = upload(tar(members))
    assert (file.labels.tolist(), file.shape) == ([41, 42], (32, 32, 3))


def test_tables_that_share_a_name_are_no_shard():
    members = {f"part{at}.{kind}": b"a\n" for at in (1, 2) for kind in ("csv", "json")}
    assert len(open_uploads([("a.tar.gz", tar(members))]).files) == 4


def test_a_tfds_folder_names_its_classes(tmp_path):
    members = {
        "dataset_info.json": b"{}",
        "features.json": b"{}",
        "label.labels.txt": b"disc\nbox\n",
        "shapes-train.tfrecord-00000-of-00001": tfrecord({"label": [1]}, {"label": [0]}),
    }
    (tmp_path / "shapes/1.0.0").mkdir(parents=True)
    for name, content in members.items():
        (tmp_path / "shapes/1.0.0" / name).write_bytes(content)
    for opened in open_folder(tmp_path), open_uploads(list(members.items())):
        (file,) = opened.files
        assert label_names(file) == ["1 box", "0 disc"]
        assert "features.json" in notes(file)
    assert len(upload(b"1\n0\n", "train.labels.txt").examples) == 2


@pytest.mark.parametrize("pack", [tar, zipped])
def test_a_hidden_folder_is_no_class_unless_it_holds_everything(pack):
    pets = ["pets/cat/1.png", "pets/dog/1.png"]
    content = pack(of_pictures(*pets, "pets/cat/.ipynb_checkpoints/1-checkpoint.png") | {"pets/.git/HEAD": b"ref"})
    assert label_names(upload(content)) == ["cat", "dog"]
    assert label_names(upload(pack(of_pictures(*(f"home/.cache/{path}" for path in pets))))) == ["cat", "dog"]
