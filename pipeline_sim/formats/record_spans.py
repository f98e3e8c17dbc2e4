"""One framed TFRecord record, split into labelled runs of bytes."""

from dataclasses import dataclass, replace
from typing import Literal

from pipeline_sim.core.file_format import CHECKSUM_BYTES, HEADER_BYTES
from pipeline_sim.core.words import Text
from pipeline_sim.formats.features import Features, example_pieces, summary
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


def record_spans(features: Features, framed: bytes) -> list[Span]:
    """Return spans that cover every byte of `frame(pack_example(features))` once, in order."""
    end = len(framed) - CHECKSUM_BYTES
    spans = [
        Span("length", 0, LENGTH.size, meaning=str(LENGTH.unpack_from(framed)[0])),
        Span("length_crc", LENGTH.size, HEADER_BYTES, meaning=_as_number(framed[LENGTH.size : HEADER_BYTES])),
    ]
    for kind, content, name in example_pieces(features):
        start = spans[-1].end
        if kind == "structure" == spans[-1].kind:
            spans[-1] = replace(spans[-1], end=start + len(content))
        elif content:
            meaning = summary(features[name]) if kind == "value" else name
            spans.append(Span(kind, start, start + len(content), name, meaning))
    return [*spans, Span("payload_crc", end, len(framed), meaning=_as_number(framed[end:]))]


def _as_number(crc: bytes) -> str:
    return f"0x{int.from_bytes(crc, 'little'):08x}"
