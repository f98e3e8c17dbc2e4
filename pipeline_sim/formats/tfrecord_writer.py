"""Writing pictures as tf.train.Example records."""

from collections.abc import Iterable
from typing import Literal

from pipeline_sim.formats.features import Features, pack_example
from pipeline_sim.formats.png import Picture
from pipeline_sim.formats.tfrecord import frame

Storage = Literal["raw", "PNG", "JPEG"]


def picture_features(picture: Picture, label: int | None = None, storage: Storage = "raw") -> Features:
    """Return the features of one picture. Raw bytes don't carry their shape, so it is stored beside them."""
    features: Features = {} if label is None else {"label": [int(label)]}
    if storage != "raw":
        from pipeline_sim.formats.pictures import encode_picture  # Pillow, which only a server has

        return features | {"image/encoded": [encode_picture(picture, storage)]}
    height, width, depth = picture.shape
    return features | {"height": [height], "width": [width], "depth": [depth], "img_raw": [picture.tobytes()]}


def write_tfrecord(pictures: Iterable[tuple[Picture, int | None]], storage: Storage = "raw") -> bytes:
    """Return a TFRecord file of (picture, label) pairs."""
    return b"".join(frame(pack_example(picture_features(picture, label, storage))) for picture, label in pictures)
