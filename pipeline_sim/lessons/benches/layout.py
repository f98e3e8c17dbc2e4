"""One CIFAR-10 record: reshaped and transposed, or packed as a TFRecord."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pipeline_sim.fields import Words
from pipeline_sim.formats import samples
from pipeline_sim.formats.cifar import CIFAR10, PIXEL_BYTES, PLANES
from pipeline_sim.formats.tfrecord import frame
from pipeline_sim.layout.cifar_records import pictured
from pipeline_sim.layout.index_map import IndexMap, arranged, cifar_picture
from pipeline_sim.layout.packing import round_trip
from pipeline_sim.layout.shapes import fit_perm, fit_shape, parse_axes
from pipeline_sim.lessons.benches.base import Bench, Measure
from pipeline_sim.words import Text

_FIELDS = (
    Words("shape", "32,32,3", 100, label=Text("Reshape the 3,072 values to")),
    Words("perm", "", 100, label=Text("Then transpose with")),
)
_PICTURES = {"right": Text("the right one"), "mirrored": Text("mirrored"), "scrambled": Text("scrambled")}


def _run(settings: Mapping[str, Any]) -> IndexMap:
    shape = fit_shape(parse_axes(settings["shape"]), PIXEL_BYTES)
    return arranged(shape, fit_perm(parse_axes(settings["perm"]), len(shape)))


def _picture(offsets: IndexMap) -> str:
    if np.array_equal(offsets.squeeze(), cifar_picture()):
        return "right"
    return "mirrored" if np.array_equal(offsets.squeeze(), cifar_picture().transpose(1, 0, 2)) else "scrambled"


def _tfrecord_bytes(_: IndexMap) -> int:
    example, picture = pictured(samples.cifar10(), 0)
    return len(round_trip(picture, example.label, "raw").framed)


LAYOUT = Bench(
    "layout",
    {field.name: field for field in _FIELDS},
    _run,
    {
        "picture": Measure(Text("The picture"), _picture, words=_PICTURES),
        "result_shape": Measure(Text("Shape of the result"), lambda offsets: str(list(offsets.shape))),
        "first_pixel": Measure(Text("Values in the first pixel"), lambda offsets: str(offsets.ravel()[:3].tolist())),
        "record_bytes": Measure(Text("Bytes in a record"), lambda _: CIFAR10.record_bytes),
        "pixel_bytes": Measure(Text("Values in a picture"), lambda offsets: offsets.size),
        "plane_bytes": Measure(Text("Values of one colour"), lambda offsets: offsets.size // PLANES[0]),
        "tfrecord_bytes": Measure(Text("Bytes as a TFRecord"), _tfrecord_bytes),
        "frame_bytes": Measure(Text("Bytes of length and checksums"), lambda _: len(frame(b""))),
    },
    views=("walk", "mistakes", "tfrecord"),
)
