"""The order of an uploaded shard against real WebDataset."""

import random

import pytest

from tests.formats.makers import PHOTOS, saved, tar, upload


def test_a_shards_records_come_as_webdataset_yields_them(torch, tmp_path):
    webdataset = pytest.importorskip("webdataset")
    members = {"__meta__/0.json": b"{}", "no_extension": b""}
    for number in random.Random(0).sample(range(200), 12):
        key = f"part.{number % 3}/{number}"
        members |= {f"{key}.cls": b"%d" % (number % 4), f"{key}.left.png": saved(PHOTOS[0])}
    (path := tmp_path / "shard.tar").write_bytes(tar(members, "w"))
    real = [(sample["__key__"], int(sample["cls"])) for sample in webdataset.WebDataset(str(path), shardshuffle=False)]
    assert [(example.text, example.label) for example in upload(path.read_bytes()).examples] == real
    assert len(real) == 12
