"""The three readers against live TensorFlow, on seeded random files, most of them damaged."""

import gzip
import json
import os
import random
import zlib
from itertools import pairwise

import numpy as np
import pytest

from pipeline_sim.formats.features import pack_example
from pipeline_sim.formats.pictures import decode_picture, opaque
from pipeline_sim.formats.tf_example import parse_example
from pipeline_sim.formats.tfrecord import frame
from pipeline_sim.formats.tfrecord_writer import write_tfrecord
from tests.formats.makers import flipped, saved, upload

CASES = int(os.environ.get("READER_CASES", "80"))
BUFFER = 256 * 1024  # TensorFlow reads and inflates this much at a time
PACKERS = {"": bytes, "GZIP": lambda content: gzip.compress(content, mtime=0), "ZLIB": zlib.compress}


def tensorflow_reads(tf, path, reader, options):
    with tf.Graph().as_default():
        if reader == "text":
            live = tf.TextLineReader(**options)
        elif reader == "fixed":
            sizes = {name: value for name, value in options.items() if name != "compression"}
            live = tf.FixedLengthRecordReader(**sizes, encoding=options["compression"] or None)
        else:
            live = tf.TFRecordReader(options=tf.io.TFRecordOptions(options["compression"]))
        names = tf.FIFOQueue(1, tf.string, shapes=[()])
        fill, close, read = names.enqueue(str(path)), names.close(), live.read(names)
        records = []
        with tf.Session() as session:
            session.run(fill)
            session.run(close)
            try:
                while True:
                    key, value = session.run(read)
                    records.append({"key": key.decode(), "hex": value.hex()})
            except tf.errors.OutOfRangeError:
                return records, None
            except tf.errors.OpError as error:
                return records, type(error).__name__


def text_case(rng):
    pieces = [b"\n", b"\n", b"\r", b"\r\n", b"a", b"bc", b"\0", b"\xef\xbb\xbf", b"\xff\xfe", b" ", "上".encode()]
    content = b"".join(rng.choices(pieces, k=rng.randrange(12)))
    if rng.random() < 0.2:
        content = b"x" * (BUFFER - rng.randrange(6)) + content
    return content, {"skip_header_lines": rng.choice([0, 0, 1, 2, 5])}


def fixed_case(rng):
    scale = rng.choice([1, 1, 1, 20_000])
    options = {
        "record_bytes": rng.randint(scale, 8 * scale),
        "header_bytes": rng.choice([0, rng.randrange(12 * scale)]),
        "footer_bytes": rng.choice([0, rng.randrange(12 * scale)]),
    }
    content, compression = stored(rng, noise(rng, rng.randrange(40 * scale)))
    return content, options | {"compression": compression}


def tfrecord_case(rng):
    longest = rng.choice([30, 30, 200_000])
    content = b"".join(frame(noise(rng, rng.randrange(longest))) for _ in range(rng.randrange(9)))
    content, compression = stored(rng, harmed(rng, content) if rng.random() < 0.3 else content)
    return content, {"compression": compression}


def noise(rng, size):
    """Bytes that compress well or not at all, so that either of TensorFlow's two buffers may be the one to fill."""
    return rng.randbytes(size) if rng.random() < 0.5 else (rng.randbytes(50) * (size // 50 + 1))[:size]


def stored(rng, content):
    """Return the content as one or more streams, perhaps harmed, and the compression that the reader is told."""
    compression = rng.choice(list(PACKERS))
    places = [0, len(content), BUFFER, rng.randint(0, len(content)), rng.randint(0, len(content))]
    cuts = [0, *sorted(rng.choices(places, k=rng.choice([0, 0, 1, 2]))), None]
    packed = b"".join(PACKERS[compression](content[start:end]) for start, end in pairwise(cuts))
    told = compression if rng.random() < 0.9 else rng.choice(list(PACKERS))
    return harmed(rng, packed) if rng.random() < 0.7 else packed, told


def harmed(rng, content):
    if not content or rng.random() < 0.2:
        return content + rng.choice([b"\0", b"\n", b"\x1f", bytes(20), rng.randbytes(5)])
    at = rng.choice([rng.randrange(len(content)), rng.randint(-12, 12) % len(content)])
    return content[:at] if rng.random() < 0.5 else flipped(content, at, rng.randrange(8))


@pytest.mark.parametrize(("reader", "make"), [("text", text_case), ("fixed", fixed_case), ("tfrecord", tfrecord_case)])
def test_read_yields_what_tensorflow_yields(tf, cli, tmp_path, reader, make):
    path = tmp_path / "case"
    for seed in range(CASES):
        content, options = make(random.Random(seed))
        path.write_bytes(content)
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        ours = json.loads(cli("read", path, f"--reader={reader}", *flags, "--json").out)
        records, error = tensorflow_reads(tf, path, reader, options)
        assert (len(ours["records"]), ours["error"]) == (len(records), error), (seed, options)
        assert ours["records"] == records, (seed, options)


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("storage", ["raw", "PNG", "JPEG"])
def test_tensorflow_reads_the_pictures_that_we_write(tf, tmp_path, storage, channels):
    picture = (np.add.outer(np.arange(5), np.arange(7))[:, :, None] * 4 + np.arange(channels) * 40).astype(np.uint8)
    path = tmp_path / "pictures.tfrecord"
    path.write_bytes(write_tfrecord([(picture, 9)], storage))
    (payload,) = tf.data.TFRecordDataset(str(path))
    number, string = tf.io.FixedLenFeature([], tf.int64), tf.io.FixedLenFeature([], tf.string)
    if storage == "raw":
        wanted = dict.fromkeys(["label", "height", "width", "depth"], number) | {"img_raw": string}
        found = tf.io.parse_single_example(payload, wanted)
        shape = [found["height"], found["width"], found["depth"]]
        decoded = tf.reshape(tf.io.decode_raw(found["img_raw"], tf.uint8), shape)
    else:
        found = tf.io.parse_single_example(payload, {"label": number, "image/encoded": string})
        decoded = tf.io.decode_image(found["image/encoded"])
    assert int(found["label"]) == 9
    if storage == "JPEG":
        np.testing.assert_allclose(decoded.numpy().astype(int), opaque(picture), atol=6)
    else:
        np.testing.assert_array_equal(decoded, picture)


@pytest.mark.parametrize("compression", ["", "GZIP", "ZLIB"])
def test_we_read_the_pictures_that_tensorflow_writes(tf, tmp_path, compression):
    picture = np.arange(24, dtype=np.uint8).reshape(2, 4, 3)
    example = tf.train.Example()
    example.features.feature["image/encoded"].bytes_list.value.append(tf.io.encode_png(picture).numpy())
    example.features.feature["image/class/label"].int64_list.value.append(7)
    with tf.io.TFRecordWriter(str(tmp_path / "shard"), compression) as writer:
        writer.write(example.SerializeToString())
    (read,) = upload((tmp_path / "shard").read_bytes()).examples
    assert (read.label, read.picture.tolist()) == (7, picture.tolist())


def test_an_example_survives_a_trip_through_tensorflow(tf):
    features = {"名字": [b"", b"\xff"], "floats": [0.5, -2.0], "integers": [-1, 2**63 - 1], "none": []}
    theirs = tf.train.Example.FromString(pack_example(features))
    assert theirs.features.feature["integers"].int64_list.value == features["integers"]
    assert parse_example(theirs.SerializeToString()) == features


def test_sixteen_bit_grey_becomes_what_tensorflow_makes_of_it(tf):
    png = saved(np.array([[0, 255, 256, 40_000, 65_535]], np.uint16))
    np.testing.assert_array_equal(decode_picture(png), tf.io.decode_png(png))
