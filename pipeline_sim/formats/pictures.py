"""Pictures as arrays of height x width x channels, and as PNG or JPEG bytes."""

import base64
import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, JpegImagePlugin, PngImagePlugin

from pipeline_sim.errors import InputError
from pipeline_sim.formats.limits import MAX_PIXELS
from pipeline_sim.words import Text

Picture = NDArray[np.uint8]
PictureFormat = Literal["PNG", "JPEG"]
CHANNELS = (1, 3, 4)
LONGEST_SIDE = 1024  # an uploaded photograph is shrunk to this, so that a handful doesn't fill the memory
_MAGIC: dict[PictureFormat, bytes] = {"PNG": b"\x89PNG\r\n\x1a\n", "JPEG": b"\xff\xd8\xff"}


def thumbnail_url(picture: Picture, longest: int = 64) -> str:
    """Return a PNG data URL of the picture, shrunk only if a side is longer than `longest`."""
    image = as_image(picture)
    image.thumbnail((longest, longest))
    return "data:image/png;base64," + base64.b64encode(_saved(image, "PNG")).decode()


def picture_format(content: bytes | memoryview) -> PictureFormat | None:
    return next((name for name, magic in _MAGIC.items() if content[: len(magic)] == magic), None)


def encode_picture(picture: Picture, kind: PictureFormat) -> bytes:
    """Return PNG or JPEG bytes. JPEG has no alpha channel, so it drops a fourth one."""
    return _saved(as_image(picture[:, :, :3] if kind == "JPEG" else picture), kind)


def decode_picture(content: bytes) -> Picture:
    """Return the pixels as they are stored: like TensorFlow, ignore any EXIF rotation."""
    with _opened(content) as image:
        return _pixels(_eight_bit(image))


def open_picture(name: str, content: bytes) -> tuple[Picture, list[Text]]:
    """Return a picture as a viewer would show it, and what was done to it."""
    notes = []
    with _opened(content) as image:
        if max(image.size) > LONGEST_SIDE:
            notes.append(Text("{name} is shrunk to {side:,} pixels on its longer side.", name=name, side=LONGEST_SIDE))
            image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))  # a JPEG can be decoded at a smaller size, much sooner
        if image.getexif().get(ExifTags.Base.Orientation) in range(2, 9):
            notes.append(
                Text("{name} is turned as its EXIF tag says. TensorFlow's decoders ignore that tag.", name=name)
            )
            ImageOps.exif_transpose(image, in_place=True)
        converted = _eight_bit(image)
        converted.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        return _pixels(converted), notes


@contextmanager
def _opened(content: bytes) -> Iterator[Image.Image]:
    # Naming the decoder keeps Pillow's many others away from uploads, and puts our pixel limit in place of its own.
    decoder = PngImagePlugin.PngImageFile if picture_format(content) == "PNG" else JpegImagePlugin.JpegImageFile
    try:
        with decoder(io.BytesIO(content)) as image:
            if image.width * image.height > MAX_PIXELS:
                raise InputError(
                    Text(
                        "Its {width:,} × {height:,} pixels are more than the limit of {limit:,}.",
                        width=image.width,
                        height=image.height,
                        limit=MAX_PIXELS,
                    )
                )
            yield image
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, TypeError, EOFError, IndexError, struct.error) as error:
        raise InputError(Text("The picture is damaged: {reason}.", reason=str(error))) from None


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to white; TensorFlow keeps the high byte
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image.convert("L" if image.mode in ("1", "L") else "RGB")


def _pixels(image: Image.Image) -> Picture:
    return np.asarray(image).reshape(image.height, image.width, -1)


def as_image(picture: Picture) -> Image.Image:
    return Image.fromarray(picture[:, :, 0] if picture.shape[2] == 1 else picture)


def _saved(image: Image.Image, kind: PictureFormat) -> bytes:
    output = io.BytesIO()
    image.save(output, kind, quality=95)
    return output.getvalue()
