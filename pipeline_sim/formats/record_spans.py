"""One framed TFRecord record, split into labelled runs of bytes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.file_format import CHECKSUM_BYTES, HEADER_BYTES
from pipeline_sim.core.words import Text
from pipeline_sim.formats.tf_example import entries, message_class, summary, value_list
from pipeline_sim.formats.tfrecord import LENGTH

SpanKind = Literal["length", "length_crc", "structure", "name", "value", "payload_crc"]
LABELS: dict[SpanKind, Text] = {
    "length": Text("Length of the payload"),
    "length_crc": Text("Checksum of the length"),
    "structure": Text("Protobuf tags and lengths"),
    "name": Text("Name of a feature"),
    "value": Text("Value of a feature"),
    "payload_crc": Text("Checksum of the payload"),
}


@dataclass(frozen=True)
class Span:
    kind: SpanKind
    start: int
    end: int
    feature: str = ""  # which feature a name or value belongs to
    meaning: str = ""  # what the bytes say, briefly

    @property
    def label(self) -> Text:
        return LABELS[self.kind]


def record_spans(framed: bytes) -> list[Span]:
    """Return spans that cover every byte of `frame(payload)` once, in order."""
    end = len(framed) - CHECKSUM_BYTES
    spans = [
        Span("length", 0, LENGTH.size, meaning=str(LENGTH.unpack_from(framed)[0])),
        Span("length_crc", LENGTH.size, HEADER_BYTES, meaning=_as_number(framed[LENGTH.size : HEADER_BYTES])),
    ]
    for span in [*_feature_spans(framed, end), Span("payload_crc", end, len(framed), meaning=_as_number(framed[end:]))]:
        if spans[-1].end < span.start:
            spans.append(Span("structure", spans[-1].end, span.start))
        spans.append(span)
    return spans


def _feature_spans(framed: bytes, end: int) -> Iterator[Span]:
    """Protobuf doesn't tell where it found things, so write each entry again and look for those bytes."""
    try:
        found = entries(framed[HEADER_BYTES:end])
    except InputError:
        return
    cursor = HEADER_BYTES
    for entry in found:
        written = entry.SerializeToString()
        start = framed.find(written, cursor, end)
        if start < 0:  # another writer's equivalent spelling stays unlabelled
            continue
        cursor = start + len(written)
        name_end = start + message_class("Entry")(key=entry.key).ByteSize()
        if entry.key:
            yield Span("name", name_end - len(entry.key.encode()), name_end, entry.key, entry.key)
        values = value_list(entry)
        # Packed numbers are written just as one string of bytes is, so this strips the tag and length of either.
        pieces = message_class("BytesList").FromString(values.SerializeToString()).value
        size = len(pieces[0]) if len(pieces) == 1 else values.ByteSize()
        if size:
            yield Span("value", cursor - size, cursor, entry.key, summary(list(values.value)))


def _as_number(crc: bytes) -> str:
    return f"0x{int.from_bytes(crc, 'little'):08x}"
