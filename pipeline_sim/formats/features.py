"""A tf.train.Example's features, and the bytes that they are written as. Reading them is in tf_example.py."""

import codecs
import struct
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

FeatureValues = list[bytes] | list[float] | list[int]
Features = dict[str, FeatureValues]
_LONGEST_CHECKED = 4096
_BYTES_LIST, _FLOAT_LIST, _INT64_LIST = 1, 2, 3  # the fields of a Feature
_HAS_LENGTH = 2  # protobuf's wire type for all that is written here


class Piece(NamedTuple):
    kind: Literal["structure", "name", "value"]
    content: bytes
    feature: str = ""


def pack_example(features: Mapping[str, FeatureValues]) -> bytes:
    return b"".join(piece.content for piece in example_pieces(features))


def example_pieces(features: Mapping[str, FeatureValues]) -> list[Piece]:
    """Write an Example piece by piece, since protobuf can't say which of its bytes stand for what."""
    entries = []
    for name, values in features.items():
        key = _field(1, [Piece("name", name.encode(), name)])
        entries += _field(1, key + _field(2, _feature(name, values)))
    return _field(1, entries) if entries else []


def _feature(name: str, values: list[Any]) -> list[Piece]:
    if not values:
        return []
    if isinstance(values[0], bytes):
        return _field(_BYTES_LIST, [piece for value in values for piece in _field(1, [Piece("value", value, name)])])
    if isinstance(values[0], float):
        kind, packed = _FLOAT_LIST, struct.pack(f"<{len(values)}f", *values)
    else:
        kind, packed = _INT64_LIST, b"".join(_varint(value % 2**64) for value in values)
    return _field(kind, _field(1, [Piece("value", packed, name)]))


def _field(number: int, pieces: list[Piece]) -> list[Piece]:
    """Put a tag and a length in front."""
    length = sum(len(piece.content) for piece in pieces)
    return [Piece("structure", _varint(number << 3 | _HAS_LENGTH) + _varint(length)), *pieces]


def _varint(number: int) -> bytes:
    """Seven bits in each byte, lowest first. The eighth says that more follow."""
    more, lowest = divmod(number, 128)
    return bytes([lowest + 128]) + _varint(more) if more else bytes([lowest])


def summary(values: FeatureValues, longest: int = 40) -> str:
    """Show a feature's values briefly: short text as text, and other bytes by their count."""
    shown = [_brief(value, longest) for value in values[:4]] + ["…"] * (len(values) > 4)
    return shown[0] if len(shown) == 1 else f"[{', '.join(shown)}]"


def _brief(value: bytes | float, longest: int) -> str:
    if not isinstance(value, bytes):
        return f"{value:g}" if isinstance(value, float) else str(value)
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(
        value[:_LONGEST_CHECKED], len(value) < _LONGEST_CHECKED
    )
    if "".join(text.split()).isprintable() and "\ufffd" not in text:
        shown = " ".join(text.split())
        return f'"{shown[:longest]}…"' if len(shown) > longest else f'"{shown}"'
    return f"bytes[{len(value)}]"
