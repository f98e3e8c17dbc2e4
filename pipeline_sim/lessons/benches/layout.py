"""One CIFAR-10 record: reshaped and transposed, or packed as a TFRecord."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from pipeline_sim.core.file_format import PIXEL_BYTES
from pipeline_sim.core.words import Text
from pipeline_sim.formats import samples
from pipeline_sim.formats.cifar import CIFAR10, PLANES
from pipeline_sim.formats.tfrecord import frame
from pipeline_sim.layout.cifar_records import pictured
from pipeline_sim.layout.dialects import DIALECTS
from pipeline_sim.layout.index_map import IndexMap, cifar_picture, strides
from pipeline_sim.layout.judgement import colour_order, memory_format
from pipeline_sim.layout.packing import round_trip
from pipeline_sim.layout.playground import FIELDS, Outcome, outcomes
from pipeline_sim.lessons.benches.base import Bench, Measure, Value

_PICTURES = {
    "right": Text("the right one"),
    "mirrored": Text("mirrored"),
    "scrambled": Text("scrambled"),
    "swapped": Text("red and blue swapped"),
}
_ORDERS = {"RGB": Text("RGB"), "BGR": Text("BGR"), "neither": Text("scrambled")}
_FORMATS = {"contiguous": Text("contiguous"), "channels_last": Text("channels_last"), "neither": Text("neither")}


def _run(settings: Mapping[str, Any]) -> list[Outcome]:
    return list(outcomes(settings["shape"], settings["perm"], settings["then"], DIALECTS[settings["library"]]))


def _of_result(label: Text, of: Callable[[IndexMap], Value], words: Mapping[str, Text] | None = None) -> Measure:
    def measure(steps: list[Outcome]) -> Value:
        return None if steps[-1].result is None else of(steps[-1].result)

    return Measure(label, measure, words=words or {}, absent=Text("The view fails, so there is no result."))


def _picture(offsets: IndexMap) -> str:
    if np.array_equal(offsets.squeeze(), cifar_picture()):
        return "right"
    if np.array_equal(offsets.squeeze(), cifar_picture()[:, :, ::-1]):
        return "swapped"
    return "mirrored" if np.array_equal(offsets.squeeze(), cifar_picture().transpose(1, 0, 2)) else "scrambled"


def _tfrecord_bytes(_: object) -> int:
    example, picture = pictured(samples.cifar10(), 0)
    return len(round_trip(picture, example.label, "raw").framed)


LAYOUT = Bench(
    "layout",
    {field.name: field for field in FIELDS},
    _run,
    {
        "picture": _of_result(Text("The picture"), _picture, _PICTURES),
        "colour_order": _of_result(Text("Order of the colours"), colour_order, _ORDERS),
        "memory_format": _of_result(Text("Memory format"), memory_format, _FORMATS),
        "result_shape": _of_result(Text("Shape of the result"), lambda offsets: str(list(offsets.shape))),
        "first_pixel": _of_result(Text("Values in the first pixel"), lambda offsets: str(offsets.ravel()[:3].tolist())),
        "strides": _of_result(Text("Strides of the result"), lambda offsets: str(list(strides(offsets)))),
        "pixel_by_pixel": _of_result(
            Text("Values come pixel by pixel, row by row"),
            lambda offsets: np.array_equal(offsets.ravel(), cifar_picture().ravel()),
        ),
        "copies": Measure(Text("Steps that move bytes"), lambda steps: sum(step.moved for step in steps)),
        "fails": Measure(Text("A view fails"), lambda steps: steps[-1].result is None),
        "record_bytes": Measure(Text("Bytes in a record"), lambda _: CIFAR10.record_bytes),
        "pixel_bytes": Measure(Text("Values in a picture"), lambda _: PIXEL_BYTES),
        "plane_bytes": Measure(Text("Values of one colour"), lambda _: PIXEL_BYTES // PLANES[0]),
        "tfrecord_bytes": Measure(Text("Bytes as a TFRecord"), _tfrecord_bytes),
        "frame_bytes": Measure(Text("Bytes of length and checksums"), lambda _: len(frame(b""))),
    },
    views=("walk", "mistakes", "tfrecord"),
)
