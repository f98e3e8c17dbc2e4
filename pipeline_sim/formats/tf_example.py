"""tf.train.Example, the message inside most TFRecords: a map from names to lists of bytes, floats or integers."""

from contextlib import suppress
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from google.protobuf.message import DecodeError
from numpy.typing import NDArray

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text
from pipeline_sim.formats.features import Features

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
message_type { name: "Sequence"  field { name: "key" number: 1 type: TYPE_STRING } }
message_type {
  name: "Sequences"
  field { name: "sequence" number: 1 label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".Sequence" }
}
message_type {
  name: "Example"
  field { name: "features" number: 1 type: TYPE_MESSAGE type_name: ".Features" }
  field { name: "sequences" number: 2 type: TYPE_MESSAGE type_name: ".Sequences" }  # only in a SequenceExample
}
message_type { name: "Axis"  field { name: "size" number: 1 type: TYPE_INT64 } }
message_type {
  name: "Axes"
  field { name: "axis" number: 2 label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".Axis" }
}
message_type {
  name: "Tensor"
  field { name: "dtype" number: 1 type: TYPE_INT32 }
  field { name: "shape" number: 2 type: TYPE_MESSAGE type_name: ".Axes" }
  field { name: "content" number: 4 type: TYPE_BYTES }
}
"""
# A pool of our own can't clash with TensorFlow's definitions in the same process.
_POOL = descriptor_pool.DescriptorPool()
_POOL.Add(text_format.Parse(_SCHEMA, descriptor_pb2.FileDescriptorProto()))
_DTYPES = {1: "<f4", 2: "<f8", 3: "<i4", 4: "u1", 5: "<i2", 6: "i1", 9: "<i8", 10: "?", 17: "<u2", 19: "<f2"}


def _message_class(name: str) -> Any:
    return message_factory.GetMessageClass(_POOL.FindMessageTypeByName(name))


_Example, _Tensor = _message_class("Example"), _message_class("Tensor")


def parse_example(payload: bytes) -> Features:
    return parse_record(payload)[0]


def parse_record(payload: bytes) -> tuple[Features, list[str]]:
    """Return a record's features, and the names of its sequences. A bare tensor counts as one feature."""
    if is_tensor(payload):
        return {"tensor": [payload]}, []
    example = _parsed(payload)
    features = {entry.key: list(_value_list(entry).value) for entry in example.features.feature}
    return features, [sequence.key for sequence in example.sequences.sequence]


def _parsed(payload: bytes) -> Any:
    with suppress(DecodeError, UnicodeDecodeError):
        example = _Example.FromString(payload)
        if example.ListFields() or not payload:  # other bytes can parse too, as unknown fields
            return example
    raise InputError(Text("The record isn't a tf.train.Example."))


def is_tensor(content: bytes) -> bool:
    """Say whether tf.io.serialize_tensor wrote these bytes: a type, a shape, and nothing that doesn't parse."""
    if content[:3:2] == b"\x08\x12":
        with suppress(DecodeError):
            return bool(_Tensor.FromString(content).HasField("shape"))
    return False


def parse_tensor(content: bytes) -> NDArray[Any] | None:
    """Return a serialized tensor, if it is one of plain numbers."""
    tensor = _Tensor.FromString(content)
    with suppress(KeyError, ValueError):
        return np.frombuffer(tensor.content, _DTYPES[tensor.dtype]).reshape([axis.size for axis in tensor.shape.axis])
    return None


def _value_list(entry: Any) -> Any:
    """Return whichever of the three lists an entry holds."""
    return getattr(entry.value, entry.value.WhichOneof("kind") or "bytes_list")
