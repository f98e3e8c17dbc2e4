import base64
import gzip
import json
import re

import pytest

from tests.formats.makers import CIFAR10_BYTES, CIFAR100_BYTES, tfrecord
from tests.support import only_like, recorded


@pytest.fixture
def read(cli, tmp_path):
    def run(content, *flags):
        (tmp_path / "FILE").write_bytes(content)
        return cli("read", tmp_path / "FILE", *flags)

    return run


@pytest.mark.parametrize("case", recorded("tf_readers"), ids=lambda case: case["name"])
def test_recorded_case(read, tmp_path, case):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in case["options"].items()]
    got = json.loads(read(base64.b64decode(case["base64"]), f"--reader={case['reader']}", *flags, "--json").out)
    assert got["records"] == [each | {"key": str(tmp_path / each["key"])} for each in case["expect"]["records"]]
    assert got["error"] == case["expect"]["error"]
    assert got["notes"] or not got["error"]


@pytest.mark.parametrize("case", recorded("uploads") + recorded("more_uploads"), ids=lambda case: case["name"])
def test_recorded_upload(cli, tmp_path, case):
    (tmp_path / case["name"]).write_bytes(base64.b64decode(case["upload"]))
    result = cli("read", tmp_path / case["name"], "--json")
    got = json.loads(result.out or "{}")
    if "expect" in case:
        assert only_like(got, case["expect"]) == case["expect"]
    else:
        assert not got.get("shape")
        assert re.search(case["or_says"], result.out + result.err)


def test_without_a_reader_the_flags_answer_the_pages_questions(read):
    content = b"".join(bytes([label]) + bytes(range(60)) for label in (3, 7, 42))
    assert read(content).status == 2
    printed = read(content, "--record-bytes=61", "--shape=3,4,5").out
    assert "records  3\nclasses  3\nshape    (4, 5, 3)\nstored   CHW\nlabels   3, 7, 42\n" in printed


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--header-bytes=2", "--header-bytes"),
        ("--shape=5", "--shape"),
        ("--label=nope", "--label"),
        ("--reader=text --stored=CHW", "--stored"),
        ("--reader=csv", "--reader"),
        ("--reader=fixed", "--record-bytes"),
        ("--reader=fixed --record-bytes=0", "--record-bytes"),
        ("--reader=fixed --record-bytes=4 --footer-bytes=-1", "--footer-bytes"),
        ("--reader=text --skip-header-lines=1.5", "--skip-header-lines"),
        ("--reader=text --compression=GZIP", "--compression"),
        ("--reader=tfrecord --compression=ZIP", "--compression"),
        ("--reader=tfrecord --header-bytes=3", "--header-bytes"),
    ],
)
def test_a_bad_option_is_named(read, flags, named):
    result = read(b"abcd", *flags.split())
    assert (result.status, result.out) == (2, "")
    assert named in result.err.splitlines()[-1]


def test_a_missing_file_is_named(cli, tmp_path):
    result = cli("read", tmp_path / "nope.txt", "--reader=text")
    assert result.status == 2
    assert "nope.txt" in result.err


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (CIFAR100_BYTES, "--reader=fixed --record-bytes=3073", "looks like CIFAR-100"),
        (CIFAR10_BYTES, "--reader=fixed --record-bytes=3072", "looks like CIFAR-10,"),
        (b"abc", "--reader=fixed --record-bytes=1 --header-bytes=9", "fewer than its header"),
        (CIFAR10_BYTES, "--reader=text", "doesn't look like text"),
        (gzip.compress(tfrecord({})), "--reader=tfrecord", "compression GZIP"),
        (gzip.compress(tfrecord({})), "--reader=tfrecord --compression=ZLIB", "compression GZIP"),
        (tfrecord({}), "--reader=tfrecord --compression=gzip", "isn't compressed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_notes_name_the_cause(read, content, flags, cause):
    assert cause in " ".join(json.loads(read(content, *flags.split(), "--json").out)["notes"])


def test_the_table_shows_text_without_steering_the_terminal(read):
    printed = read("飞机\n\x1b[2J\n".encode(), "--reader=text").out
    assert "飞机" in printed
    assert "␛[2J" in printed
    assert "Records: 2. Error: none." in printed
