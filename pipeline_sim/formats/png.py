"""A small colour picture as a PNG, for the samples: Python in the browser has no Pillow."""

import base64
import struct
import zlib

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]  # height x width x channels
_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_RGB, _FROM_THE_LEFT = 2, 1  # PNG's numbers for a colour type and for a filter


def png_url(picture: Picture) -> str:
    """Return a data URL of height x width x 3 bytes."""
    height, width, _ = picture.shape
    differences = np.diff(picture, axis=1, prepend=np.uint8(0)).reshape(height, -1)
    rows = np.insert(differences, 0, _FROM_THE_LEFT, axis=1)
    header = struct.pack(">IIBBBBB", width, height, 8, _RGB, 0, 0, 0)
    chunks = _chunk(b"IHDR", header) + _chunk(b"IDAT", zlib.compress(rows.tobytes())) + _chunk(b"IEND", b"")
    return "data:image/png;base64," + base64.b64encode(_SIGNATURE + chunks).decode()


def _chunk(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))
