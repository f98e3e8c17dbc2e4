"""Pictures as arrays of height x width x channels, and as the bytes of a picture file."""

import base64
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from PIL import (
    BmpImagePlugin,
    ExifTags,
    Image,
    ImageFile,
    ImageOps,
    JpegImagePlugin,
    PngImagePlugin,
    TiffImagePlugin,
    WebPImagePlugin,
)

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import Text
from pipeline_sim.formats.limits import check_pixels
from pipeline_sim.formats.png import Picture

PictureFormat = Literal["PNG", "JPEG"]  # those that are written
CHANNELS = (1, 3, 4)
_HUGE = 8_000_000  # pixels
_STRIP = 500_000
# Naming the decoders keeps Pillow's many others away from uploads, and puts our pixel limit in place of its own.
_DECODERS: dict[bytes, type[ImageFile.ImageFile]] = {
    rb"\x89PNG\r\n\x1a\n": PngImagePlugin.PngImageFile,
    rb"\xff\xd8\xff[\xc0-\xfe]": JpegImagePlugin.JpegImageFile,
    rb"RIFF....WEBP": WebPImagePlugin.WebPImageFile,
    rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0": BmpImagePlugin.BmpImageFile,
    rb"II\*\0|MM\0\*": TiffImagePlugin.TiffImageFile,
}
_SIGNATURES = re.compile(b"|".join(b"(%s)" % signature for signature in _DECODERS), re.DOTALL)
_ENDINGS = (b"\xff\xd9", b"IEND\xaeB`\x82")  # of a whole JPEG and a whole PNG


def thumbnail_url(picture: Picture, longest: int = 64) -> str:
    """Return a PNG data URL of the picture, shrunk only if a side is longer than `longest`."""
    image = as_image(opaque(picture))
    image.thumbnail((longest, longest))
    return "data:image/png;base64," + base64.b64encode(_saved(image, "PNG")).decode()


def opaque(picture: Picture) -> Picture:
    """Lay a picture on white. What is transparent is mostly stored as black, and so is a drawing's ink."""
    if picture.shape[2] != 4:
        return picture
    image = as_image(picture)
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB"))


def is_picture(content: bytes | memoryview) -> bool:
    return _SIGNATURES.match(content) is not None


def encode_picture(picture: Picture, kind: PictureFormat) -> bytes:
    """Return PNG or JPEG bytes. JPEG has no alpha channel."""
    return _saved(as_image(opaque(picture) if kind == "JPEG" else picture), kind)


def decode_picture(content: bytes, longest: int | None = None, upright: bool = False) -> Picture:
    """Return the pixels, shrunk to `longest`. Unless `upright`, ignore any EXIF rotation, as TensorFlow does."""
    with _opened(content) as image:
        if longest:
            scale = longest / max(image.size)  # a JPEG can be decoded at a smaller size, much sooner
            image.draft(None, (max(1, int(image.width * scale)), max(1, int(image.height * scale))))
        huge = image.width * image.height > _HUGE
        pause(heavy=huge)
        if upright:
            ImageOps.exif_transpose(image, in_place=True)
        converted = _reduced(image, longest) if huge and longest else _eight_bit(image)
        if longest:
            converted.thumbnail((longest, longest))
        return np.asarray(converted).reshape(converted.height, converted.width, -1)


def header_of(content: bytes) -> tuple[tuple[int, int, int], int, bool]:
    """Return a picture's shape, its EXIF orientation, and whether more frames follow, all without decoding it."""
    with _opened(content) as image:
        # A PNG would be decoded in search of a tag that it hardly ever has.
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1) if "exif" in image.info else 1
        shape = image.height, image.width, Image.getmodebands(_mode(image))
        frames = bool(getattr(image, "is_animated", False))
        image.verify()  # a PNG's checksums
        return shape, orientation, frames


def ends_whole(content: bytes) -> bool:
    """Say whether a picture is plainly not cut short, so that there is no need to decode it to see."""
    return content.endswith(_ENDINGS)


def value_range(values: NDArray[Any]) -> tuple[float, float]:
    """Return the values that should be black and white: a usual pair if they fit it, and otherwise their extremes."""
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0, 0)
    usual = (0, 1), (-1, 1), (0, 255)
    return next(((black, white) for black, white in usual if black <= low and high <= white), (low, high))


def as_bytes(values: NDArray[Any], black: float, white: float) -> Picture:
    if values.dtype == np.uint8:
        return values
    with np.errstate(all="ignore"):
        scaled = np.nan_to_num((values.astype(np.float32) - black) * (255 / ((white - black) or 1)))
        return np.asarray(scaled.clip(0, 255).round(), np.uint8)


def as_image(picture: Picture) -> Image.Image:
    return Image.fromarray(picture[:, :, 0] if picture.shape[2] == 1 else picture)


@contextmanager
def _opened(content: bytes) -> Iterator[Image.Image]:
    signature = _SIGNATURES.match(content)
    assert signature and signature.lastindex
    try:
        with list(_DECODERS.values())[signature.lastindex - 1](io.BytesIO(content)) as image:
            check_pixels(*image.size)
            yield image
    except InputError:
        raise
    except Exception as error:  # each of Pillow's decoders has its own ways to fail
        raise InputError(Text("The picture is damaged: {reason}.", reason=str(error))) from None


def _mode(image: Image.Image) -> str:
    return "RGBA" if image.has_transparency_data else "L" if image.mode[0] in "1LIF" and image.mode != "LAB" else "RGB"


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # Pillow would clip 16-bit grey to white; TensorFlow keeps the high byte
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode in ("I", "F"):
        values = np.asarray(image)
        return Image.fromarray(as_bytes(values, *value_range(values)))
    return image.convert(_mode(image))


def _reduced(image: Image.Image, longest: int) -> Image.Image:
    """Return `_eight_bit` of a huge picture at about twice `longest`, strip by strip, so that it is never copied."""
    factor = max(1, max(image.size) // (2 * longest))
    if image.mode in ("I", "F"):  # their black and white depend on the whole picture
        return _eight_bit(image.reduce(factor))
    small = Image.new(_mode(image), (-(-image.width // factor), -(-image.height // factor)))
    rows = factor * max(1, _STRIP // (factor * image.width))
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        small.paste(_eight_bit(strip).reduce(factor), (0, top // factor))
    return small


def _saved(image: Image.Image, kind: PictureFormat) -> bytes:
    output = io.BytesIO()
    image.save(output, kind, quality=95)
    return output.getvalue()
