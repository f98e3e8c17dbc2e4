"""TextLineReader: a record is whatever lies between two LF bytes, less one final CR."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF32_BE
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.datafile import DataFile, Example, LazyExamples
from pipeline_sim.core.words import Text
from pipeline_sim.formats import encodings
from pipeline_sim.formats.encodings import ENCODINGS
from pipeline_sim.formats.limits import check_records
from pipeline_sim.formats.reader_output import Reading

LF, CR = b"\n\r"
# Control characters would be invisible, so each is shown as its symbol: a CR as ␍.
_VISIBLE = {code: 0x2400 + code for code in range(32) if chr(code) != "\t"}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]")  # not tabs, line ends, Ctrl-Z or escape


def read_text(content: memoryview, skip_header_lines: int = 0, encoding: str | None = None) -> Reading:
    data = np.frombuffer(content, np.uint8)
    line_feeds = _line_feeds(data)
    starts, ends = np.append(0, line_feeds + 1), np.append(line_feeds, len(data))
    if len(data):
        ends -= (ends > starts) & (data[ends - 1] == CR)
    # What follows the last LF is a record only if something is left of it.
    count = len(starts) - int(starts[-1] == ends[-1])
    kept = slice(min(skip_header_lines, count), count)
    reading = Reading(content, range(1, count + 1)[kept], starts[kept], ends[kept])
    notes = _surprises(reading, skip_header_lines, encoding or encodings.encoding_of(content))
    return replace(reading, notes=tuple(notes))


def open_text(name: str, content: memoryview, skip_header_lines: int = 0, encoding: str | None = None) -> DataFile:
    """Return the reader's records, each with readable text. If they aren't the author's lines, add those too."""
    encoding = encoding or encodings.encoding_of(content)
    file = _as_read(name, content, skip_header_lines, encoding)
    if encoding == "utf-8" and bytes(content[:3]) != BOM_UTF8 and lone_cr(content, encoding) is None:
        return file
    text = str(content, encoding, "replace").removeprefix("\ufeff")
    # CR CR LF is what a CRLF becomes when Windows translates it again: one line end.
    saved_again = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").encode()
    repaired = _as_read(name, memoryview(saved_again), skip_header_lines, "utf-8")
    detected = Text("Text in {encoding}, saved again as UTF-8 with LF line ends", encoding=ENCODINGS[encoding])
    return replace(file, repaired=replace(repaired, detected=detected, converted=True))


def looks_like_text(content: memoryview, encoding: str) -> bool:
    """Tell text from binary data by how rare control characters and undecodable bytes are."""
    text = str(content[: encodings.SAMPLE_BYTES], encoding, "replace")
    stray = 2  # so that one odd byte doesn't disqualify a short file
    return len(_CONTROL.findall(text)) <= stray + len(text) // 100


def line_decoder(reading: Reading) -> Callable[[int], str]:
    """Return a function from a record's index to its text, as people should see it."""
    encoding = encodings.encoding_of(reading.content)
    return lambda index: _readable(reading, index, encoding)


def _as_read(name: str, content: memoryview, skip_header_lines: int, encoding: str) -> DataFile:
    reading = read_text(content, skip_header_lines, encoding)

    def example(index: int) -> Example:
        return Example(int(reading.positions[index]), reading.record(index), _readable(reading, index, encoding))

    detected, examples = Text("Text in {encoding}", encoding=ENCODINGS[encoding]), LazyExamples(len(reading), example)
    file = DataFile(name, "text", detected, examples, notes=reading.notes, options=frozenset({"skip_header_lines"}))
    return replace(file, options=file.options | {"encoding"}) if reading.notes else file


def _line_feeds(data: NDArray[np.uint8]) -> NDArray[np.int64]:
    found, count = [np.empty(0, np.int64)], 0
    for start in range(0, len(data), encodings.CHUNK_BYTES):
        found.append(start + np.flatnonzero(data[start : start + encodings.CHUNK_BYTES] == LF))
        count += len(found[-1])
        check_records(count)
    return np.concatenate(found)


def _readable(reading: Reading, index: int, encoding: str) -> str:
    start, end = int(reading.starts[index]), int(reading.ends[index])
    unit = unit_bytes(encoding)
    if unit == 1:
        text = str(reading.content[start:end], encoding, "replace")
    else:
        # The reader cuts through characters. Each is shown in the record where it begins.
        after = int(reading.starts[index + 1]) if index + 1 < len(reading) else len(reading.content)
        whole = reading.content[start + -start % unit : after + -after % unit]
        text = str(whole, _midway(reading.content, encoding), "replace") if whole else "\0"
        text = text.removesuffix("\n").removesuffix("\r")
    return (text.removeprefix("\ufeff") if start == 0 else text).translate(_VISIBLE)


def _surprises(reading: Reading, skip_header_lines: int, encoding: str) -> list[Text]:
    content = reading.content
    if not looks_like_text(content, encoding):
        return [Text("This doesn't look like text. TextLineReader cuts it at every byte 0A all the same.")]
    notes = _encoding_surprises(content, encoding, skip_header_lines)
    if (offset := lone_cr(content, encoding)) is not None:
        notes.append(
            Text(
                "There is a lone CR (shown as ␍) at byte {offset:,}. TensorFlow ends a line only at LF, "
                "so the CR stays inside the record, and lines that end in CR alone run together.",
                offset=offset,
            )
        )
    if len(blank := np.flatnonzero(np.equal(reading.starts, reading.ends))):
        notes.append(
            Text(
                "Blank lines are records too: {count:,} here, the first at line {line:,}. decode_csv fails on them.",
                count=len(blank),
                line=int(reading.positions[blank[0]]),
            )
        )
    if content and not reading and skip_header_lines:
        notes.append(Text("skip_header_lines={count} skips the whole file, with no error.", count=skip_header_lines))
    return notes


def _encoding_surprises(content: memoryview, encoding: str, skip_header_lines: int) -> list[Text]:
    notes = []
    if unit_bytes(encoding) > 1:
        notes.append(
            Text(
                "TensorFlow doesn't decode {encoding}. It cuts at every byte 0A, even inside a character, and leaves "
                "zero bytes (␀) and any byte order mark in the records. Save the file as UTF-8.",
                encoding=ENCODINGS[encoding],
            )
        )
    elif not encoding.startswith("utf-8"):
        notes.append(
            Text(
                "This isn't UTF-8, and is shown as {encoding}, which may be a wrong guess. "
                "TensorFlow passes the bytes on as they are.",
                encoding=ENCODINGS[encoding],
            )
        )
    elif bytes(content[:3]) == BOM_UTF8 and not skip_header_lines:
        notes.append(
            Text(
                "The file starts with a byte order mark (EF BB BF). TensorFlow leaves it, unseen, on the first "
                "record, where decode_csv fails to read a number."
            )
        )
    if (offset := encodings.first_invalid_byte(content, encoding)) is not None:
        notes.append(
            Text(
                "Byte {offset:,} isn't valid {encoding}, and is shown as �.",
                offset=offset,
                encoding=ENCODINGS[encoding],
            )
        )
    return notes


def lone_cr(content: memoryview, encoding: str) -> int | None:
    """Return the offset of the first CR that is followed by anything but an LF."""
    cr, lf = (re.escape(character.encode(_midway(content, encoding))) for character in "\r\n")
    offsets = (match.start() for match in re.finditer(cr + b"(?!" + lf + rb"|\Z)", content))
    unit = unit_bytes(encoding)
    return next((offset for offset in offsets if offset % unit == 0), None)


def unit_bytes(encoding: str) -> int:
    return {"utf-16": 2, "utf-32": 4}.get(encoding[:6], 1)


def _midway(content: memoryview, encoding: str) -> str:
    """Return the codec for a piece from the middle of a file, which has no byte order mark of its own."""
    if encoding not in ("utf-16", "utf-32"):
        return encoding.removesuffix("-sig")
    return encoding + ("-be" if bytes(content[:4]).startswith((BOM_UTF16_BE, BOM_UTF32_BE)) else "-le")
