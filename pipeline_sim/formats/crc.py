"""CRC32C, the checksum in a TFRecord."""

import sys
from collections.abc import Callable

_POLYNOMIAL, _ALL_BITS = 0x82F63B78, 0xFFFFFFFF


def plain_crc32c(data: bytes) -> int:
    """The definition, bit by bit. It is quick enough for one small picture."""
    crc = _ALL_BITS
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ _POLYNOMIAL * (crc & 1)
    return crc ^ _ALL_BITS


crc32c: Callable[[bytes], int] = plain_crc32c
if sys.platform != "emscripten":  # the library has no build for the browser
    import google_crc32c

    crc32c = google_crc32c.value
