"""Pictures as arrays of height x width x channels, and as PNG or JPEG bytes."""

import base64
import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Picture = NDArray[np.uint8]


def thumbnail_url(picture: Picture, longest: int = 64) -> str:
    """Return a PNG data URL of the picture, shrunk only if a side is longer than `longest`."""
    image = Image.fromarray(picture[:, :, 0] if picture.shape[2] == 1 else picture)
    image.thumbnail((longest, longest))
    png = io.BytesIO()
    image.save(png, "PNG")
    return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
