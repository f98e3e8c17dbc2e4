"""Pictures and labels inside tf.train.Example records, under the feature names that people use."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pipeline_sim.errors import InputError, quoted
from pipeline_sim.formats.pictures import CHANNELS, Picture, decode_picture, encode_picture, picture_format
from pipeline_sim.formats.tf_example import Features, pack_example
from pipeline_sim.formats.tfrecord import frame
from pipeline_sim.words import Text

Shape = tuple[int, int, int]
Storage = Literal["raw", "PNG", "JPEG"]

PICTURE_NAMES = ("img_raw", "image_raw", "image/encoded", "image", "img", "encoded", "image_data", "data")
LABEL_NAMES = ("label", "image/class/label", "labels", "image/label", "class", "class_id", "target")
CLASS_NAMES = ("image/class/text", "class_name", "label_text", "label", "class")
FILE_NAMES = ("filename", "image/filename", "file_name", "name")
HEIGHT_NAMES = ("height", "image/height", "img_height", "image_height", "rows", "h")
WIDTH_NAMES = ("width", "image/width", "img_width", "image_width", "cols", "w")
DEPTH_NAMES = ("depth", "channels", "image/channels", "image/depth", "channel", "c")
SHAPE_NAMES = ("shape", "image/shape", "img_shape", "image_shape")


def picture_features(picture: Picture, label: int | None = None, storage: Storage = "raw") -> Features:
    """Return the features of one picture. Raw bytes don't carry their shape, so it is stored beside them."""
    features: Features = {} if label is None else {"label": [int(label)]}
    if storage != "raw":
        return features | {"image/encoded": [encode_picture(picture, storage)]}
    height, width, depth = picture.shape
    return features | {"height": [height], "width": [width], "depth": [depth], "img_raw": [picture.tobytes()]}


def write_tfrecord(pictures: Iterable[tuple[Picture, int | None]], storage: Storage = "raw") -> bytes:
    """Return a TFRecord file of (picture, label) pairs."""
    return b"".join(frame(pack_example(picture_features(picture, label, storage))) for picture, label in pictures)


@dataclass(frozen=True)
class StoredPicture:
    feature: str
    content: bytes
    storage: Storage
    shape: Shape | None = None  # of raw pixels, if it is known or assumed
    shape_stated: bool = True  # by the record itself
    doubt: Text | None = None  # why the shape is missing, or is only assumed

    def pixels(self) -> Picture | None:
        if self.storage != "raw":
            return decode_picture(self.content)
        return np.frombuffer(self.content, np.uint8).reshape(self.shape) if self.shape else None


def stored_picture(features: Features, given_shape: Shape | None = None) -> StoredPicture | None:
    """Find a record's picture, without decoding it. `given_shape` is for records that don't state one."""
    strings = {name: values[0] for name, values in features.items() if values and isinstance(values[0], bytes)}
    name = next((name for name in PICTURE_NAMES if name in strings), None)
    name = name or next((name for name, content in strings.items() if _hints_at_picture(name, content)), None)
    if name is None:
        return None
    content = strings[name]
    stated = _stated_shape(features, len(content))
    # Raw pixels can begin as a JPEG does, so a shape that fits them exactly outranks that.
    if stated and _fits(stated, len(content)) and picture_format(content) != "PNG" and content[-2:] != b"\xff\xd9":
        return StoredPicture(name, content, "raw", stated)
    if encoded := picture_format(content):
        return StoredPicture(name, content, encoded)
    shape, doubt = _checked_shape(stated or given_shape, name, len(content))
    return StoredPicture(name, content, "raw", shape, stated is not None, doubt)


def label_of(features: Features) -> int | None:
    for values in (features[name] for name in LABEL_NAMES if name in features):
        numbers = [_whole_number(value) for value in values]
        if len(numbers) == 1 and numbers[0] is not None:
            return numbers[0]
        if 1 in numbers and numbers.count(0) == len(numbers) - 1:  # one-hot
            return numbers.index(1)
    return None


def text_of(features: Features, names: Sequence[str]) -> str:
    """Return the first of the named features that holds text."""
    strings = (value for name in names for value in features.get(name, [])[:1] if isinstance(value, bytes))
    texts = (value[:200].decode(errors="replace") for value in strings)
    return next((text for text in texts if text.isprintable()), "")


def parse_shape(typed: str) -> Shape:
    """Read a height, a width and perhaps a channel count, however they are separated."""
    parts = typed.lower().translate(str.maketrans(dict.fromkeys("x×*,，;[]()", " "))).split()
    sizes = [int(part) if part.isdecimal() and len(part) < 9 else 0 for part in parts]
    height, width, depth = [*sizes, 1][:3] if len(sizes) in (2, 3) else (0, 0, 0)
    if not height or not width or depth not in CHANNELS:
        raise InputError(
            Text("{typed} isn't a height, a width and 1, 3 or 4 channels, such as 32, 32, 3.", typed=quoted(typed))
        )
    return height, width, depth


def _hints_at_picture(name: str, content: bytes) -> bool:
    return bool(picture_format(content)) or name.lower().endswith(("raw", "image", "img", "pixels"))


def _whole_number(value: bytes | float) -> int | None:
    if isinstance(value, bytes):
        return int(value) if value.isdigit() and len(value) < 10 else None
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 2**31 else None
    return value


def _integers(features: Features, names: Sequence[str]) -> list[int]:
    values = next((features[name] for name in names if name in features), [])
    return [value for value in values[:4] if isinstance(value, int)]


def _stated_shape(features: Features, size: int) -> Shape | None:
    sides = _integers(features, HEIGHT_NAMES)[:1] + _integers(features, WIDTH_NAMES)[:1]
    sizes = sides + _integers(features, DEPTH_NAMES)[:1] if len(sides) == 2 else _integers(features, SHAPE_NAMES)
    if len(sizes) not in (2, 3) or min(sizes) < 1:
        return None
    height, width = sizes[:2]
    return height, width, sizes[2] if len(sizes) == 3 else max(size // (height * width), 1)


def _fits(shape: Shape, size: int) -> bool:
    return math.prod(shape) == size and shape[2] in CHANNELS


def _checked_shape(shape: Shape | None, name: str, size: int) -> tuple[Shape | None, Text | None]:
    if shape and _fits(shape, size):
        return shape, None
    if shape:
        return None, Text(
            "{name} has {size:,} bytes, which aren't a uint8 picture of shape {shape} with 1, 3 or 4 channels. "
            "Was it written as another type? float32 takes 4 bytes a value.",
            name=quoted(name),
            size=size,
            shape=list(shape),
        )
    for depth in (3, 1):
        side = math.isqrt(size // depth)
        if side and _fits((side, side, depth), size):
            return (side, side, depth), Text(
                "The record doesn't state a shape for the {size:,} bytes of {name}. "
                "They are shown as {shape}, which is a guess.",
                name=quoted(name),
                size=size,
                shape=[side, side, depth],
            )
    return None, Text(
        "The record doesn't state a shape for the {size:,} bytes of {name}, so no picture can be shown.",
        name=quoted(name),
        size=size,
    )
