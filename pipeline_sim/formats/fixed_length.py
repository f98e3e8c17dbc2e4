"""FixedLengthRecordReader: cut the bytes into equal pieces, and check nothing about them."""

from pipeline_sim.core.words import Text
from pipeline_sim.formats.inflate import Compression, inflate
from pipeline_sim.formats.limits import check_records
from pipeline_sim.formats.reader_output import Reading


def read_fixed(
    content: memoryview,
    record_bytes: int,
    header_bytes: int = 0,
    footer_bytes: int = 0,
    compression: Compression | None = None,
) -> Reading:
    notes: tuple[Text, ...] = ()
    damaged = False
    if compression:
        stream = inflate(content, compression)
        content, notes, damaged = memoryview(stream.content)[: stream.delivered], stream.notes, stream.damaged
    body = len(content) - header_bytes - footer_bytes
    count, left_over = divmod(max(body, 0), record_bytes)
    check_records(count)
    end = header_bytes + count * record_bytes
    if body < 0 and not damaged:
        notes += (Text("The file's {size:,} bytes are fewer than its header and footer.", size=len(content)),)
    if left_over and not damaged:
        notes += (
            Text(
                "The last record, at byte {offset:,}, has only {size:,} of its {record_bytes:,} bytes. TensorFlow "
                "drops it without a word. Either the file is cut short or record_bytes is wrong.",
                offset=end,
                size=left_over,
                record_bytes=record_bytes,
            ),
        )
    starts = range(header_bytes, end, record_bytes)
    ends = range(header_bytes + record_bytes, end + record_bytes, record_bytes)
    return Reading(content, range(count), starts, ends, notes, damaged)
