"""tf.train.Example, the message inside most TFRecords: a map from names to lists of bytes, floats or integers."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from google.protobuf.message import DecodeError

from pipeline_sim.errors import InputError
from pipeline_sim.words import Text

FeatureValues = list[bytes] | list[float] | list[int]
Features = dict[str, FeatureValues]

# On the wire a map is a list of entries. Declared as one, it keeps the order of the file.
_SCHEMA = """
name: "example.proto"  syntax: "proto3"
message_type { name: "BytesList"  field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_BYTES } }
message_type { name: "FloatList"  field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_FLOAT } }
message_type { name: "Int64List"  field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_INT64 } }
message_type {
  name: "Feature"
  oneof_decl { name: "kind" }
  field { name: "bytes_list" number: 1 type: TYPE_MESSAGE type_name: ".BytesList" oneof_index: 0 }
  field { name: "float_list" number: 2 type: TYPE_MESSAGE type_name: ".FloatList" oneof_index: 0 }
  field { name: "int64_list" number: 3 type: TYPE_MESSAGE type_name: ".Int64List" oneof_index: 0 }
}
message_type {
  name: "Entry"
  field { name: "key" number: 1 type: TYPE_STRING }
  field { name: "value" number: 2 type: TYPE_MESSAGE type_name: ".Feature" }
}
message_type {
  name: "Features"
  field { name: "feature" number: 1 label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".Entry" }
}
message_type { name: "Example"  field { name: "features" number: 1 type: TYPE_MESSAGE type_name: ".Features" } }
"""
# A pool of our own can't clash with TensorFlow's definitions in the same process.
_POOL = descriptor_pool.DescriptorPool()
_POOL.Add(text_format.Parse(_SCHEMA, descriptor_pb2.FileDescriptorProto()))
_KINDS = {bytes: "bytes_list", float: "float_list", int: "int64_list"}


def message_class(name: str) -> Any:
    return message_factory.GetMessageClass(_POOL.FindMessageTypeByName(name))


_Example = message_class("Example")


def pack_example(features: Mapping[str, FeatureValues]) -> bytes:
    example = _Example()
    for name, values in features.items():
        feature = example.features.feature.add(key=name).value
        feature.SetInParent()
        if values:
            getattr(feature, _KINDS[type(values[0])]).value.extend(values)
    return bytes(example.SerializeToString())


def parse_example(payload: bytes) -> Features:
    return {entry.key: list(value_list(entry).value) for entry in entries(payload)}


def entries(payload: bytes) -> Any:
    """Return the name and value messages of an Example, in the order of its bytes."""
    with suppress(DecodeError, UnicodeDecodeError):
        example = _Example.FromString(payload)
        if example.HasField("features") or not payload:  # other bytes can parse too, as unknown fields
            return example.features.feature
    raise InputError(Text("The record isn't a tf.train.Example."))


def value_list(entry: Any) -> Any:
    """Return whichever of the three lists an entry holds."""
    return getattr(entry.value, entry.value.WhichOneof("kind") or "bytes_list")


def summary(values: FeatureValues, longest: int = 40) -> str:
    """Show a feature's values briefly: short text as text, and other bytes by their count."""
    shown = [_brief(value, longest) for value in values[:4]] + ["…"] * (len(values) > 4)
    return shown[0] if len(shown) == 1 else f"[{', '.join(shown)}]"


def _brief(value: bytes | float, longest: int) -> str:
    if not isinstance(value, bytes):
        return f"{value:g}" if isinstance(value, float) else str(value)
    text = value[: 4 * longest].decode(errors="replace")[:longest]
    if text.isprintable() and "\ufffd" not in text:
        return f'"{text}…"' if len(text.encode()) < len(value) else f'"{text}"'
    return f"bytes[{len(value)}]"
