"""One CIFAR-10 record: reshaped and transposed, or packed as a TFRecord."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pipeline_sim.errors import InputError
from pipeline_sim.formats import samples
from pipeline_sim.formats.cifar import CIFAR10, PLANES
from pipeline_sim.formats.tfrecord import frame
from pipeline_sim.layout.cifar_records import pictured
from pipeline_sim.layout.index_map import IndexMap, cifar_picture
from pipeline_sim.layout.libraries import LIBRARIES
from pipeline_sim.layout.packing import round_trip
from pipeline_sim.layout.playground import FIELDS, outcomes
from pipeline_sim.lessons.benches.base import Bench, Measure
from pipeline_sim.words import Text

_PICTURES = {"right": Text("the right one"), "mirrored": Text("mirrored"), "scrambled": Text("scrambled")}


def _run(settings: Mapping[str, Any]) -> IndexMap:
    library = LIBRARIES[settings["library"]]
    *_, last = outcomes(settings["shape"], settings["perm"], settings["then"], library)
    if last.result is None:
        raise InputError(library.view_complaint)
    return last.result


def _picture(offsets: IndexMap) -> str:
    if np.array_equal(offsets.squeeze(), cifar_picture()):
        return "right"
    return "mirrored" if np.array_equal(offsets.squeeze(), cifar_picture().transpose(1, 0, 2)) else "scrambled"


def _tfrecord_bytes(_: IndexMap) -> int:
    example, picture = pictured(samples.cifar10(), 0)
    return len(round_trip(picture, example.label, "raw").framed)


LAYOUT = Bench(
    "layout",
    {field.name: field for field in FIELDS},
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
