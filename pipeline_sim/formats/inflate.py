"""GZIP and ZLIB streams, inflated in the same steps as TensorFlow inflates them.

The steps matter only for a damaged stream: TensorFlow throws away the output of the step that fails, and so
loses up to a buffer of sound records that come before the damage.
"""

import io
import zlib
from dataclasses import dataclass
from typing import Literal

from pipeline_sim.core.words import Text
from pipeline_sim.formats.limits import MAX_UNPACKED_BYTES, check_unpacked

Compression = Literal["GZIP", "ZLIB"]
WINDOW_BITS: dict[Compression, int] = {"GZIP": zlib.MAX_WBITS + 16, "ZLIB": zlib.MAX_WBITS}
BUFFER_BYTES = 256 * 1024
GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class Inflated:
    content: bytes  # everything that comes before any damage
    delivered: int  # how much of it TensorFlow hands to its reader
    notes: tuple[Text, ...] = ()
    damaged: bool = False


def inflate(packed: memoryview, compression: Compression, room: int = MAX_UNPACKED_BYTES) -> Inflated:
    inflater = zlib.decompressobj(WINDOW_BITS[compression])
    output = io.BytesIO()
    used = buffered = 0  # the input buffer is packed[used:buffered]
    whole_to = 0  # where the last complete stream ends
    while True:
        before = inflater.copy()
        try:
            piece = inflater.decompress(packed[used:buffered], BUFFER_BYTES)
        except zlib.error as error:
            delivered = output.tell()
            offset = _salvage(before, packed, used, output)
            return Inflated(output.getvalue(), delivered, (_damage(compression, offset, error),), damaged=True)
        output.write(piece)
        check_unpacked(output.tell(), room)
        used = buffered - len(inflater.unused_data if inflater.eof else inflater.unconsumed_tail)
        if inflater.eof:
            whole_to = used
            if compression == "ZLIB":
                break
            inflater = zlib.decompressobj(WINDOW_BITS[compression])  # a GZIP file may hold several streams
        if not piece:
            # More is read only after a step that gave nothing. If there is no more, that counts as the end.
            refilled = min(used + BUFFER_BYTES, len(packed))
            if refilled == buffered:
                break
            buffered = refilled
    return Inflated(output.getvalue(), output.tell(), _ending(compression, whole_to, used, len(packed)))


def peek(packed: memoryview, compression: Compression, count: int) -> bytes:
    """Return up to `count` inflated bytes, or none if the stream doesn't start as it should."""
    try:
        return zlib.decompressobj(WINDOW_BITS[compression]).decompress(packed[:BUFFER_BYTES], count)
    except zlib.error:
        return b""


def _salvage(inflater: "zlib._Decompress", packed: memoryview, start: int, output: io.BytesIO) -> int:
    """Repeat a failed step a byte at a time, keep its output, and return the offset at which it fails."""
    for offset in range(start, len(packed)):
        try:
            output.write(inflater.decompress(packed[offset : offset + 1]))
        except zlib.error:
            return offset
    return len(packed)


def _damage(compression: Compression, offset: int, error: zlib.error) -> Text:
    if offset < len(GZIP_MAGIC):
        return Text("The file doesn't start as a {compression} stream does.", compression=compression)
    return Text(
        "The {compression} stream is damaged at or before byte {offset:,}: {reason}.",
        compression=compression,
        offset=offset,
        reason=str(error).rpartition(": ")[2],
    )


def _ending(compression: Compression, whole_to: int, used: int, size: int) -> tuple[Text, ...]:
    if used < size:
        return (Text("TensorFlow ignores everything after the stream that ends at byte {offset:,}.", offset=used),)
    if whole_to < size:
        return (
            Text("The {compression} stream is cut short at byte {offset:,}.", compression=compression, offset=size),
        )
    return ()
