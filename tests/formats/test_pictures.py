import base64
import io
from unittest import mock

import numpy as np
import pytest
from PIL import ExifTags, Image

from pipeline_sim.formats import album, limits, pictures
from pipeline_sim.formats.opening import open_uploads
from pipeline_sim.formats.pictures import decode_picture, thumbnail_url
from tests.formats.makers import PHOTOS, flipped, notes, refusal, saved, tfrecord, upload

RED = Image.new("RGB", (3, 2), (255, 0, 0))


@pytest.mark.parametrize(
    ("content", "pixel"),
    [
        (saved(RED), [255, 0, 0]),
        (saved(RED.quantize()), [255, 0, 0]),
        (saved(RED.quantize(), transparency=0), [255, 0, 0, 0]),
        (saved(Image.new("1", (3, 2), 1)), [255]),
        (saved(Image.new("LA", (3, 2), (9, 50))), [9, 9, 9, 50]),
        (saved(np.full((2, 3), 0x8000, np.uint16)), [128]),
        (saved(Image.new("L", (3, 2), 70), "JPEG"), [70]),
        (saved(RED.convert("CMYK"), "JPEG"), [255, 0, 0]),
    ],
    ids=["RGB", "palette", "palette with alpha", "one bit", "grey with alpha", "16-bit", "grey JPEG", "CMYK"],
)
def test_every_kind_of_picture_becomes_1_3_or_4_channels(content, pixel):
    picture = upload(content).examples[0].picture
    assert picture.shape == (2, 3, len(pixel))
    np.testing.assert_allclose(picture[0, 0].astype(int), pixel, atol=2)


def test_exif_rotation_is_applied_and_mentioned():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    file = upload(saved(RED, "JPEG", exif=exif))
    assert file.examples[0].picture.shape == file.shape == (3, 2, 3)
    assert "EXIF" in notes(file)


def test_several_pictures_become_one_file_and_a_bad_one_is_left_out():
    opened = open_uploads([("猫.png", saved(RED)), ("cut.png", saved(RED)[:45]), ("b.jpg", saved(RED, "JPEG"))])
    assert [[example.text for example in file.examples] for file in opened.files] == [["猫.png", "b.jpg"]]
    assert [str(problem)[:31] for problem in opened.problems] == ["cut.png: The picture is damaged"]


def test_a_png_that_is_damaged_in_the_middle_is_refused_under_its_own_name():
    assert refusal(flipped(saved(PHOTOS[0]), 500), "cat.png").startswith("cat.png: The picture is damaged")


def test_a_photograph_is_shrunk_and_says_so():
    file = upload(saved(Image.new("RGB", (4096, 64)), "JPEG"))
    assert (file.shape, file.examples[0].whole_picture().shape) == ((64, 4096, 3), (16, 1024, 3))
    assert "shrunk" in notes(file)


def test_forty_photographs_give_one_note():
    photo = saved(Image.new("RGB", (2000, 8)), "JPEG")
    (file,) = open_uploads([(f"{at}.jpg", photo) for at in range(40)]).files
    assert list(map(str, file.notes)) == ["Pictures shrunk to 1,024 pixels: 40."]


@pytest.mark.parametrize(("kind", "options"), [("BMP", {}), ("TIFF", {}), ("WEBP", {"lossless": True})])
def test_a_dark_picture_in_another_format_is_that_picture(kind, options):
    dark = np.tile(PHOTOS[0] // 32, (4, 4, 1))
    assert np.array_equal(upload(saved(dark, kind, **options)).examples[0].picture, dark)


def test_further_pages_are_mentioned():
    assert "first frame" in notes(upload(saved(RED, "TIFF", save_all=True, append_images=[RED])))


def test_a_picture_is_decoded_once_and_small_however_often_it_is_looked_at():
    photo = saved(Image.new("RGB", (2048, 1536)), "JPEG")
    with mock.patch.object(album, "decode_picture", wraps=decode_picture) as decode:
        file = upload(tfrecord(*[{"image/encoded": [photo], "label": [1]}] * 3))
        assert decode.call_count == 0
        assert {example.picture.shape for _ in range(5) for example in file.examples} == {(96, 128, 3)}
        assert decode.call_count == 3


def test_a_cut_picture_in_a_tfrecord_is_called_damaged():
    photo = saved(PHOTOS[0], "JPEG")
    file = upload(tfrecord(*({"image/encoded": [each]} for each in (photo, photo[:-99], photo[:-99]))))
    assert "can't be shown: 2. The first is record 1: The picture is damaged" in notes(file)
    assert [bool(example.damage) for example in file.examples] == [False, True, True]


def test_ink_on_a_transparent_ground_stays_visible():
    ink = np.zeros((1, 2, 4), np.uint8)
    ink[0, 0, 3] = 255
    drawn = decode_picture(base64.b64decode(thumbnail_url(ink).partition(",")[2]))
    assert drawn.tolist() == [[[0, 0, 0], [255, 255, 255]]]


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "BMP", "TIFF", "WEBP"])
def test_the_limit_on_pixels_holds_for_each_format(monkeypatch, kind):
    monkeypatch.setattr(limits, "MAX_PIXELS", 1000)
    assert "32 × 32 pixels are more than the limit" in refusal(saved(PHOTOS[0], kind))


def test_too_many_pixels_are_refused_from_the_header_alone():
    assert "9,000 × 8,000 pixels" in refusal(saved(Image.new("1", (9000, 8000)))[:100])


@pytest.mark.parametrize(
    ("shape", "shown"), [((32, 32, 3),) * 2, ((128, 32, 1), (64, 16, 1)), ((1, 500, 4), (1, 64, 3))]
)
def test_a_thumbnail_is_shrunk_only_if_larger(shape, shown):
    url = thumbnail_url(np.zeros(shape, np.uint8))
    assert decode_picture(base64.b64decode(url.removeprefix("data:image/png;base64,"))).shape == shown


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGB", "RGBA", "I;16", "F"])
def test_a_huge_picture_is_shrunk_in_strips_to_what_it_would_be_whole(monkeypatch, mode):
    ramp = np.add.outer(np.arange(301), np.arange(403)) * 255 // 702
    image = Image.fromarray((ramp << 8).astype(np.uint16)) if mode == "I;16" else Image.fromarray(ramp.astype(np.uint8))
    output = io.BytesIO()
    image.convert(mode).save(output, "TIFF" if mode == "F" else "PNG")
    whole = pictures.decode_picture(output.getvalue(), 32)
    monkeypatch.setattr(pictures, "_HUGE", 1000)
    monkeypatch.setattr(pictures, "_STRIP", 10_000)
    in_strips = pictures.decode_picture(output.getvalue(), 32)
    assert in_strips.shape == whole.shape
    assert np.abs(in_strips.astype(int) - whole).mean() < 2
