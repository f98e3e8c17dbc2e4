"""Finding the pictures and labels inside tf.train.Example records, under the feature names that people use."""

import base64
import binascii
import math
import re
import struct
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pipeline_sim.core.errors import quoted
from pipeline_sim.core.words import Text
from pipeline_sim.formats.features import Features
from pipeline_sim.formats.labels import GivenLabel, as_label
from pipeline_sim.formats.pictures import ends_whole, is_picture
from pipeline_sim.formats.raw_pixels import SMALLEST_SIDE, PixelValues, Stated
from pipeline_sim.formats.tf_example import is_tensor, parse_tensor

PICTURE_NAMES = ("img_raw", "image_raw", "image/encoded", "image", "img", "encoded", "image_data", "data", "tensor")
OBJECT_NAMES = ("image/object/class/label", "image/object/class/text", "objects/label")  # one for each object
CLASS_NAMES = ("image/class/text", "class_name", "label_text", "label_name", "image/object/class/text")
LABEL_NAMES = (
    *("label", "image/class/label", "labels", "image/label", "class", "class_id", "target", "category"),
    *OBJECT_NAMES[:1],
    *CLASS_NAMES,
    *OBJECT_NAMES[2:],
)
FILE_NAMES = ("filename", "image/filename", "file_name", "name")
HEIGHT_NAMES = ("height", "image/height", "img_height", "image_height", "rows", "h")
WIDTH_NAMES = ("width", "image/width", "img_width", "image_width", "cols", "w")
DEPTH_NAMES = ("depth", "channels", "image/channels", "image/depth", "channel", "c")
SHAPE_NAMES = ("shape", "image/shape", "img_shape", "image_shape")
_BASE64 = re.compile(rb"[A-Za-z0-9+/_\n-]{32,}={0,2}\n?")
_BYTES_JUDGED = 4096
_LARGEST_SENSIBLE: dict[Literal["f", "d", "q", "i"], float] = {"f": 1e5, "d": 1e5, "q": 255, "i": 255}


@dataclass(frozen=True, eq=False)
class StoredPicture:
    feature: str
    content: bytes | PixelValues  # a picture file, or raw values in one row
    stated: Stated
    notes: tuple[Text, ...] = ()

    @property
    def kind(self) -> Hashable:
        """Raw pictures of one kind are arranged alike."""
        return len(self.content), getattr(self.content, "dtype", None), self.stated


def stored_picture(features: Features) -> StoredPicture | None:
    """Find a record's picture, without decoding it."""
    named = (name for name in PICTURE_NAMES if name in features and _could_be_pixels(name, features[name]))
    name = next(named, None) or next((name for name in features if _hints_at_picture(name, features[name])), None)
    if name is None:
        return None
    content, stated = features[name][0], _stated(features)
    if not isinstance(content, bytes):
        return StoredPicture(
            name, np.array(features[name], np.float32 if isinstance(content, float) else np.int64), stated
        )
    plain_sizes = [math.prod(stated.sizes) * depth for depth in ((1, 3) if len(stated.sizes) == 2 else (1,))]
    decoded = _from_base64(content)
    # Raw pixels can begin as anything does, so a shape that fits them exactly outranks that.
    if (
        stated.sizes
        and len(content) in plain_sizes
        and not (is_picture(decoded or content) and ends_whole(decoded or content))
    ):
        return StoredPicture(name, np.frombuffer(content, np.uint8), stated)
    notes: tuple[Text, ...] = ()
    if is_tensor(content):
        notes = (Text("{name} was written with tf.io.serialize_tensor. Read it with parse_tensor.", name=quoted(name)),)
        tensor = parse_tensor(content)
        if tensor is None:
            return StoredPicture(name, np.empty(0), Stated(), notes)
        sizes = tuple(size for at, size in enumerate(tensor.shape) if at or size > 1 or tensor.ndim < 4)
        return StoredPicture(name, tensor.ravel(), Stated(sizes) if tensor.ndim > 1 else stated, notes)
    if decoded:
        content, notes = decoded, (Text("{name} is base64 text, and is shown decoded.", name=quoted(name)),)
    if is_picture(content):
        return StoredPicture(name, content, stated, notes)
    raw = np.frombuffer(content, np.uint8) if len(content) in plain_sizes else _typed(content, stated)
    return StoredPicture(name, raw, stated, notes)


def label_feature(features: Features) -> str | None:
    return next((name for name in LABEL_NAMES if features.get(name)), None)


def label_of(features: Features, name: str) -> tuple[GivenLabel, Text | None]:
    """Return the label in a feature, and any doubt about it."""
    values: Sequence[object] = features.get(name, [])
    if len(values) == 1 and type(values[0]) is int:
        return values[0], None
    if values and isinstance(first := values[0], bytes) and is_tensor(first):
        tensor = parse_tensor(first)
        values = values if tensor is None else tensor.ravel().tolist()
    labels = [as_label(value) for value in values]
    if len(labels) > 1 and name not in OBJECT_NAMES and labels.count(0) == len(labels) - 1 and 1 in labels:
        return labels.index(1), None  # one-hot
    if not labels:
        return None, None
    if name in OBJECT_NAMES and len(set(labels)) > 1:
        return labels[0], Text("Its objects are of several classes, and the first gives the label.")
    unreadable = isinstance(labels[0], str) and (not isinstance(values[0], bytes) or not _is_text(labels[0]))
    if unreadable or (len(labels) > 1 and name not in OBJECT_NAMES):
        return None, Text("{name} isn't one whole number, a name or one-hot, so it is no label.", name=quoted(name))
    return labels[0], None


def text_of(features: Features, names: Sequence[str]) -> str:
    """Return the first of the named features that holds text."""
    strings = (value for name in names for value in features.get(name, [])[:1] if isinstance(value, bytes))
    return next(filter(_is_text, (value[:200].decode(errors="replace") for value in strings)), "")


def _is_text(text: str) -> bool:
    return text.isprintable() and "\ufffd" not in text[:-1]


def _could_be_pixels(name: str, values: Sequence[object]) -> bool:
    """A picture's feature may hold only its file name, and "data" may be prose or measurements."""
    if values and isinstance(first := values[0], bytes):
        prose = name == "data" and b" " in first and _is_text(first[:_BYTES_JUDGED].decode(errors="replace"))
        return not prose and not re.fullmatch(rb"[ -~]{0,250}\.[A-Za-z]{3,4}", first)
    return name != "data" and len(values) >= SMALLEST_SIDE**2


def _hints_at_picture(name: str, values: Sequence[object]) -> bool:
    if name.lower().endswith(("raw", "image", "img", "pixels")) and "label" not in name.lower():
        return _could_be_pixels(name, values)
    return bool(values) and isinstance(first := values[0], bytes) and is_picture(first)


def _integers(features: Features, names: Sequence[str]) -> list[int]:
    values = next((features[name] for name in names if name in features), [])
    return [value for value in values[:4] if isinstance(value, int)]


def _stated(features: Features) -> Stated:
    sides = _integers(features, HEIGHT_NAMES)[:1] + _integers(features, WIDTH_NAMES)[:1]
    apart = len(sides) == 2
    sizes = sides + _integers(features, DEPTH_NAMES)[:1] if apart else _integers(features, SHAPE_NAMES)
    return Stated(tuple(sizes), not apart and len(sizes) == 3) if len(sizes) in (2, 3) and min(sizes) > 0 else Stated()


def _from_base64(content: bytes) -> bytes:
    # A flat grey picture is a run of one letter, too.
    if _BASE64.fullmatch(content) and len(set(content[:_BYTES_JUDGED])) > 1:
        with suppress(binascii.Error):
            return base64.urlsafe_b64decode(content)
    return b""


def _typed(content: bytes, stated: Stated) -> PixelValues:
    """Return bytes as the type that gives them sensible values. Bytes of pixels make absurd floats and integers."""
    first = (len(content) - len(content.lstrip(b"\0"))) // 8 * 8  # zeros are zeros in any type
    for code, largest in _LARGEST_SENSIBLE.items():
        count, left_over = divmod(len(content), struct.calcsize(code))
        if left_over or count % math.prod(stated.sizes):
            continue
        some = memoryview(content)[first : first + _BYTES_JUDGED].cast(code)
        sensible = all(value == 0 or 1e-20 < abs(value) <= largest for value in some)
        halves_of_doubles = code == "f" and any(some[1::2]) and not any(some[::2]) and len(some) > 8
        if sensible and not halves_of_doubles and (some or stated.sizes):
            return np.frombuffer(content, code)
    return np.frombuffer(content, np.uint8)
