"""The four views of /layout, for any page. Each takes a file of pictures and the index of a record in it."""

from collections.abc import Callable

import streamlit as st

from pipeline_sim.errors import InputError
from pipeline_sim.formats.cifar import PIXEL_BYTES
from pipeline_sim.formats.datafile import DataFile
from pipeline_sim.layout.cifar_records import CifarRecords, pictured
from pipeline_sim.layout.packing import Packing, round_trip
from pipeline_sim.layout.shapes import fit_perm, fit_shape, parse_axes
from pipeline_sim.ui import component, offline
from pipeline_sim.ui.layout import payloads
from pipeline_sim.ui.markdown import plain
from pipeline_sim.words import t

# The step to open on, or a function from the last step to it, such as `form.step`.
Start = int | Callable[[int], int]
AS_THEY_ARE = Packing()


def show_walk(file: DataFile, record: int = 0, *, step: Start = 0, key: str = "layout-walk") -> None:
    data = payloads.walk_payload(CifarRecords(file, record))
    count = sum(len(scene["steps"]) for scene in data["scenes"])
    component.show("layout/walk.js", data, key=key, step=_start(step, count))


def walk_html(file: DataFile, record: int = 0, step: int = 0) -> str:
    """Return the walk-through as one page that needs no server."""
    return offline.page(
        "layout/walk.js", payloads.walk_payload(CifarRecords(file, record)), t("From bytes to picture"), step
    )


def show_mistakes(file: DataFile, record: int = 0, *, step: Start = 0, key: str = "layout-mistakes") -> None:
    data = payloads.mistakes_payload(CifarRecords(file, record))
    component.show("layout/mistakes.js", data, key=key, step=_start(step, len(data["mistakes"])))


def show_playground(file: DataFile, record: int, shape: str, perm: str, *, key: str = "layout-playground") -> None:
    """Draw the result of a shape and a permutation as they were typed, or say what is wrong with them."""
    records = CifarRecords(file, record)
    try:
        sizes = parse_axes(shape)
        fit_shape(sizes, PIXEL_BYTES)
    except InputError as error:
        _refuse(error)
        return
    try:
        order = fit_perm(parse_axes(perm), len(sizes))
    except InputError as error:
        _refuse(error)
        order = ()  # the reshape is still worth seeing
    component.show("layout/playground.js", payloads.playground_payload(records, sizes, order), key=key)
    st.caption(
        t(
            "A stride is how many values one step along an axis skips. NumPy and PyTorch transpose by reordering "
            "the strides, and move nothing. TensorFlow copies the values into their new order."
        )
    )


def show_tfrecord(
    file: DataFile, record: int = 0, packing: Packing = AS_THEY_ARE, *, step: Start = 0, key: str = "layout-tfrecord"
) -> None:
    example, picture = pictured(file, record)
    picture = packing.fit(picture)
    trip = round_trip(picture, example.label, packing.storage)
    count = len(trip.writing) + len(trip.reading)
    component.show("layout/tfrecord.js", payloads.tfrecord_payload(picture, trip), key=key, step=_start(step, count))


def _start(step: Start, count: int) -> int:
    return step(count - 1) if callable(step) else step


def _refuse(error: InputError) -> None:
    st.error(plain(error), icon=":material/error:")
