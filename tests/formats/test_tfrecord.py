import base64
import gzip
import zlib

import google_crc32c
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline_sim.core.errors import InputError
from pipeline_sim.formats.crc import plain_crc32c
from pipeline_sim.formats.features import pack_example
from pipeline_sim.formats.raw_pixels import parse_shape
from pipeline_sim.formats.record_spans import record_spans
from pipeline_sim.formats.tf_example import parse_example
from pipeline_sim.formats.tfrecord import frame, read_tfrecord
from pipeline_sim.formats.tfrecord_writer import write_tfrecord
from tests.formats.makers import DIGITS, PHOTOS, PLANES, flipped, label_names, notes, pictures, saved, tfrecord, upload

PICTURE = np.arange(30, dtype=np.uint8).reshape(2, 5, 3)
RAW = PICTURE.tobytes()
FIVE = write_tfrecord((PICTURE, label) for label in range(5))
SIZE = len(FIVE) // 5


@pytest.mark.parametrize(
    "features",
    [
        {"img_raw": [RAW], "label": [4], "height": [2], "width": [5], "depth": [3]},
        {"image_raw": [RAW], "label": [4.0], "height": [2], "width": [5]},
        {"image": [RAW], "label": [0, 0, 0, 0, 1], "shape": [2, 5, 3]},
        {"image/encoded": [saved(PICTURE)], "image/class/label": [4], "image/height": [2], "image/width": [5]},
        {"photo": [saved(PICTURE)], "label": [b"4"]},
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress, zlib.compress])
def test_pictures_and_labels_are_found_under_their_usual_names(features, pack):
    file = upload(pack(tfrecord(features)))
    assert (file.labels.tolist(), file.notes) == ([4], ())
    np.testing.assert_array_equal(file.examples[0].picture, PICTURE)


def test_a_guessed_shape_is_called_a_guess():
    file = upload(tfrecord({"img_raw": [bytes(3072)]}))
    assert file.examples[0].picture.shape == (32, 32, 3)
    assert "a guess" in notes(file)


@pytest.mark.parametrize("stated", [{}, {"height": [32], "width": [32], "depth": [3]}])
@pytest.mark.parametrize(("stored", "arrays"), [("CHW", PLANES), ("HWC", PHOTOS)])
def test_the_pixels_of_even_one_record_tell_planes_from_pixels(stated, stored, arrays):
    for array, photo in zip(arrays, PHOTOS, strict=True):
        file = upload(tfrecord({"image": [array.tobytes()], **stated}))
        assert file.stored == stored
        assert np.array_equal(file.examples[0].picture, photo)


def test_a_stated_shape_outranks_the_pixels_and_the_viewer_outranks_both():
    def stored(shape, **options):
        return upload(tfrecord({"image": [PLANES[0].tobytes()], "shape": shape}), **options)

    assert (stored([3, 32, 32]).stored, stored([3, 32, 32]).notes) == ("CHW", ())
    assert stored([32, 32, 3]).stored == "HWC"
    assert "look like planes first" in notes(stored([32, 32, 3]))
    assert np.array_equal(pictures(stored([32, 32, 3], stored="CHW")), PHOTOS[:1])
    assert upload(tfrecord({"image": [RAW]}), shape=parse_shape("3,2,5")).stored == "CHW"


@pytest.mark.parametrize("stated", [True, False])
@pytest.mark.parametrize("arrays", [DIGITS[..., None], PHOTOS], ids=["grey", "colour"])
@pytest.mark.parametrize(
    ("named", "write"),
    [
        ("float32", lambda array: [(array / 255).astype(np.float32).tobytes()]),
        ("float32", lambda array: [array.astype(np.float32).tobytes()]),
        ("float32", lambda array: (array / 255).ravel().tolist()),
        ("float64", lambda array: [(array / 255).tobytes()]),
        ("float64", lambda array: [array.astype(np.float64).tobytes()]),
        ("int32", lambda array: [array.astype(np.int32).tobytes()]),
        ("int64", lambda array: [array.astype(np.int64).tobytes()]),
        ("base64", lambda array: [base64.b64encode(array.tobytes())]),
        ("base64", lambda array: [base64.encodebytes(saved(array.squeeze()))]),
    ],
)
def test_other_ways_to_store_pixels_are_read_and_named(stated, arrays, named, write):
    sides = {"height": [arrays.shape[1]], "width": [arrays.shape[2]]} if stated else {}
    file = upload(tfrecord(*({"image_raw": write(array), **sides} for array in arrays)))
    assert named in notes(file)
    assert np.array_equal(pictures(file), arrays)


@pytest.mark.parametrize("alpha", [0, 128, 255])
def test_real_rgba_is_not_taken_for_floats(alpha):
    rgba = np.dstack([PHOTOS[0], np.full((32, 32), alpha, np.uint8)])
    file = upload(tfrecord({"image_raw": [rgba.tobytes()], "height": [32], "width": [32]}))
    assert np.array_equal(file.examples[0].picture, rgba)


def test_a_blank_first_record_does_not_decide_the_type():
    arrays = np.concatenate([DIGITS[:1] * 0, DIGITS[1:]])
    file = upload(
        tfrecord(*({"image": [(each / 255).astype("f4").tobytes()], "h": [28], "w": [28]} for each in arrays))
    )
    assert file.shape == (28, 28, 1)
    assert np.array_equal(pictures(file)[..., 0], arrays)


@pytest.mark.parametrize(
    "features", [{"image": [b"cats/001.jpg"]}, {"data": [b"A line of prose." * 48]}, {"data": [0.5] * 100}]
)
def test_what_is_no_picture_is_not_drawn(features):
    assert upload(tfrecord(features)).shape is None


@pytest.mark.parametrize(
    ("name", "values", "names"),
    [
        ("label", [[b"ring"], [b"box"], [b"ring"]], ["ring", "box", "ring"]),
        ("image/class/text", [["猫".encode()], [b"dog"]], ["猫", "dog"]),
        ("image/object/class/label", [[300], [1, 0], []], ["300", "1", "no label"]),
        ("label", [[0.25], [0.5]], ["no label"] * 2),
    ],
)
def test_labels_are_the_users_own(name, values, names):
    assert label_names(upload(tfrecord(*({name: each} for each in values)))) == names


def test_an_unknown_shape_can_be_given():
    content = tfrecord({"img_raw": [RAW], "label": [1]})
    file = upload(content)
    assert ("shape" in file.options, file.examples[0].picture) == (True, None)
    assert file.examples[0].text == "img_raw: bytes[30], label: 1"
    np.testing.assert_array_equal(upload(content, shape=parse_shape("2x5x3")).examples[0].picture, PICTURE)


@pytest.mark.parametrize("typed", ["", "32", "5,32,32", "0,1,3", "-1,2,3", "1,1,1,1", "a b"])
def test_a_bad_shape_is_refused(typed):
    with pytest.raises(InputError, match="isn't a height"):
        parse_shape(typed)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tfrecord({"img_raw": [RAW * 4], "shape": [2, 5, 3]}), "float32"),
        (write_tfrecord([(PICTURE, 0), (PICTURE[:1], 0)]), "shape differs"),
        (frame(b"plain words"), "isn't a tf.train.Example"),
        (gzip.compress(FIVE)[:-20], "GZIP stream is cut short"),
    ],
    ids=["type", "shapes", "payload", "stream"],
)
def test_a_surprise_is_named(content, cause):
    assert cause in notes(upload(content))


@given(st.integers(0, len(FIVE) - 1), st.integers(0, 7))
def test_any_flipped_bit_is_placed_and_spares_the_records_before_it(offset, bit):
    file = upload(flipped(FIVE, offset, bit), "a.tfrecords")
    assert file.damaged
    assert [example.label for example in file.examples] == list(range(offset // SIZE))
    assert f"at byte {offset - offset % SIZE}" in notes(file)


@given(st.integers(0, len(FIVE)))
def test_a_cut_is_an_error_only_after_a_whole_header(size):
    reading = read_tfrecord(memoryview(FIVE[:size]))
    assert (len(reading), reading.damaged, bool(reading.notes)) == (size // SIZE, size % SIZE >= 12, size % SIZE > 0)


def test_records_that_tensorflow_loses_to_a_damaged_stream_can_be_recovered():
    packed = gzip.compress(FIVE)
    file = upload(flipped(packed, len(packed) - 6))
    assert (len(file.examples), file.damaged) == (0, True)
    assert file.repaired.labels.tolist() == [0, 1, 2, 3, 4]


def test_spans_point_at_names_and_values():
    features = {"label": [300], "img_raw": [b"label"]}
    framed = frame(pack_example(features))
    found = [(span.kind, framed[span.start : span.end]) for span in record_spans(features, framed) if span.feature]
    assert found == [("name", b"label"), ("value", b"\xac\x02"), ("name", b"img_raw"), ("value", b"label")]


VALUES = st.lists(st.binary()) | st.lists(st.integers(-(2**63), 2**63 - 1)) | st.lists(st.floats(width=32))


@given(st.binary())
def test_the_plain_checksum_is_the_librarys(data):
    assert plain_crc32c(data) == google_crc32c.value(data)


@given(st.dictionaries(st.text(), VALUES, max_size=4))
def test_protobuf_reads_what_is_written_and_spans_cover_every_byte_once(features):
    assert repr(parse_example(pack_example(features))) == repr(features)  # as text, so that NaN is equal
    framed = frame(pack_example(features))
    spans = record_spans(features, framed)
    assert [at for span in spans for at in range(span.start, span.end)] == list(range(len(framed)))
    assert all(framed[span.start : span.end] == span.feature.encode() for span in spans if span.kind == "name")
