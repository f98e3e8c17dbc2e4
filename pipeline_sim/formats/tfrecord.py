"""TFRecordReader: each record is a length, its checksum, a payload and its checksum."""

import struct
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.datafile import DataFile, Example, LazyExamples
from pipeline_sim.core.file_format import CHECKSUM_BYTES, FRAME_BYTES, HEADER_BYTES
from pipeline_sim.core.words import Text
from pipeline_sim.formats.crc import crc32c
from pipeline_sim.formats.inflate import WINDOW_BITS, Compression, inflate, peek
from pipeline_sim.formats.limits import MAX_TFRECORDS, MAX_UNPACKED_BYTES, check_records
from pipeline_sim.formats.reader_output import Reading

LENGTH = struct.Struct("<Q")
_MASK_DELTA = 0xA282EAD8


def checksum(data: bytes) -> bytes:
    """Return CRC32C, rotated and shifted so that a checksum over data that holds checksums stays strong."""
    crc = crc32c(data)
    return (((crc >> 15 | crc << 17) + _MASK_DELTA) % 2**32).to_bytes(CHECKSUM_BYTES, "little")


def frame(payload: bytes) -> bytes:
    length = LENGTH.pack(len(payload))
    return length + checksum(length) + payload + checksum(payload)


def as_tfrecord(
    name: str, kind: Text, sizes: Sequence[int] | NDArray[np.int64], make: Callable[[int, int], Example]
) -> DataFile:
    """Show records that TensorFlow has no reader for as if they were framed. `make` gets an index and an offset."""
    offsets = np.cumsum(np.append(0, np.add(sizes, FRAME_BYTES)))
    examples = LazyExamples(len(sizes), lambda index: make(index, int(offsets[index])))
    return DataFile(name, "tfrecord", Text("{kind}, shown as one TFRecord", kind=kind), examples, converted=True)


def is_header(head: bytes | memoryview) -> bool:
    """TFRecord has no magic number, but a length followed by its checksum is as good as one."""
    return checksum(bytes(head[: LENGTH.size])) == head[LENGTH.size : HEADER_BYTES]


def compression_of(content: memoryview) -> Compression | None:
    """Return the compression under which a TFRecord appears, if any."""
    return next((name for name in WINDOW_BITS if is_header(peek(content, name, HEADER_BYTES))), None)


def read_tfrecord(content: memoryview, compression: Compression | None = None) -> Reading:
    return read_and_salvage(content, compression)[0]


def read_and_salvage(
    content: memoryview, compression: Compression | None, room: int = MAX_UNPACKED_BYTES
) -> tuple[Reading, Reading | None]:
    """Return what TensorFlow reads and, if it loses sound records to a damaged stream, a reading with them."""
    if compression is None:
        reading, salvaged = _read_frames(content), None
    else:
        reading, salvaged = _read_compressed(content, compression, room)
    if reading.damaged and not reading:
        if is_header(content) and compression:
            reading = replace(reading, notes=(*reading.notes, Text("The file isn't compressed. Read it as it is.")))
        elif (actual := compression_of(content)) not in (None, compression):
            advice = Text("The file is compressed. Read it with compression {compression}.", compression=actual)
            reading = replace(reading, notes=(*reading.notes, advice))
    return reading, salvaged


def _read_compressed(content: memoryview, compression: Compression, room: int) -> tuple[Reading, Reading | None]:
    stream = inflate(content, compression, room)
    sound = _read_frames(memoryview(stream.content))
    sound = replace(sound, notes=stream.notes + sound.notes)
    if not stream.damaged:
        return sound, None
    count = int(np.searchsorted(sound.ends, stream.delivered - CHECKSUM_BYTES, side="right"))
    notes = (*stream.notes, Text("TensorFlow stops there with DataLossError."))
    reading = Reading(sound.content, sound.positions[:count], sound.starts[:count], sound.ends[:count], notes, True)
    if count == len(sound):
        return reading, None
    loss = Text(
        "TensorFlow inflates 256 kB at a time and discards the piece that fails. Sound records lost so: {count:,}.",
        count=len(sound) - count,
    )
    return replace(reading, notes=(*notes, loss)), replace(sound, notes=stream.notes, damaged=False)


def _read_frames(content: memoryview) -> Reading:
    offsets, lengths = [], []
    offset, damage = 0, None
    while offset + HEADER_BYTES <= len(content):
        (length,) = LENGTH.unpack_from(content, offset)
        if damage := _damage(content, offset, length):
            break
        offsets.append(offset)
        lengths.append(length)
        check_records(len(offsets), MAX_TFRECORDS)
        offset += FRAME_BYTES + length
    note = damage
    if not damage and offset < len(content):
        note = Text(
            "The file is cut inside the header of the record at byte {offset:,}. "
            "TensorFlow takes that for a normal end, and raises no error.",
            offset=offset,
        )
    positions = np.array(offsets, np.int64)
    starts = positions + HEADER_BYTES
    ends = starts + np.array(lengths, np.int64)
    return Reading(content, positions, starts, ends, (note,) if note else (), damaged=damage is not None)


def _damage(content: memoryview, offset: int, length: int) -> Text | None:
    start = offset + HEADER_BYTES
    end = start + length
    if not is_header(content[offset:start]):
        if offset == 0:
            return Text(
                "The length at byte 0 fails its checksum, so this may be no TFRecord. TensorFlow raises DataLossError."
            )
        return Text(
            "The length of the record at byte {offset:,} fails its checksum. "
            "TensorFlow stops there with DataLossError: corrupted record at {offset}.",
            offset=offset,
        )
    if end + CHECKSUM_BYTES > len(content):
        return Text(
            "The record at byte {offset:,} is cut short, as when a copy breaks off or a writer isn't closed. "
            "TensorFlow stops there with DataLossError: truncated record at {offset}.",
            offset=offset,
        )
    if checksum(bytes(content[start:end])) != content[end : end + CHECKSUM_BYTES]:
        return Text(
            "The payload of the record at byte {offset:,} fails its checksum. "
            "TensorFlow stops there with DataLossError: corrupted record at {start}.",
            offset=offset,
            start=start,
        )
    return None
