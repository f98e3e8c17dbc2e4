"""The four views of /layout, for any page. Each takes a file of pictures and the index of a record in it."""

from collections.abc import Callable

import streamlit as st

from pipeline_sim.errors import InputError
from pipeline_sim.formats.datafile import DataFile
from pipeline_sim.layout.cifar_records import CifarRecords, pictured
from pipeline_sim.layout.libraries import LIBRARIES
from pipeline_sim.layout.packing import Packing, round_trip
from pipeline_sim.layout.playground import Outcome, outcomes
from pipeline_sim.layout.shapes import stars_are_axes
from pipeline_sim.ui import component, offline
from pipeline_sim.ui.layout import payloads
from pipeline_sim.ui.markdown import plain
from pipeline_sim.words import t

# The step to open on, or a function from the last step to it, such as `form.step`.
Start = int | Callable[[int], int]
AS_THEY_ARE = Packing()


def show_walk(
    file: DataFile, record: int = 0, *, step: Start = 0, library: str = "tensorflow", key: str = "layout-walk"
) -> None:
    data = payloads.walk_payload(CifarRecords(file, record), LIBRARIES[library])
    count = sum(len(scene["steps"]) for scene in data["scenes"])
    component.show("layout/walk.js", data, key=key, step=_start(step, count))


def walk_html(file: DataFile, record: int = 0, step: int = 0, library: str = "tensorflow") -> str:
    """Return the walk-through as one page that needs no server."""
    data = payloads.walk_payload(CifarRecords(file, record), LIBRARIES[library])
    return offline.page("layout/walk.js", data, t("From bytes to picture"), step)


def show_mistakes(
    file: DataFile, record: int = 0, *, step: Start = 0, library: str = "tensorflow", key: str = "layout-mistakes"
) -> None:
    data = payloads.mistakes_payload(CifarRecords(file, record), LIBRARIES[library])
    component.show("layout/mistakes.js", data, key=key, step=_start(step, len(data["mistakes"])))


def show_playground(
    file: DataFile,
    record: int,
    shape: str,
    perm: str,
    then: str = "",
    *,
    library: str = "tensorflow",
    key: str = "layout-playground",
) -> None:
    """Draw the result of each step as it was typed, up to the first that makes no sense."""
    records, chosen = CifarRecords(file, record), LIBRARIES[library]
    done: list[Outcome] = []
    try:
        for outcome in outcomes(shape, perm, then, chosen):
            done.append(outcome)
    except InputError as error:
        st.error(plain(error), icon=":material/error:")
    if stars_are_axes(shape):
        st.info(
            plain(t("{shape} is read as one size for each axis. For their product, put it in brackets.", shape=shape))
        )
    if not done:
        return
    component.show("layout/playground.js", payloads.playground_payload(records, done, chosen), key=key)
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
    picture = packing.fit(example.enlarge() if example.enlarge else picture)
    trip = round_trip(picture, example.label, packing.storage)
    count = len(trip.writing) + len(trip.reading)
    component.show("layout/tfrecord.js", payloads.tfrecord_payload(picture, trip), key=key, step=_start(step, count))


def _start(step: Start, count: int) -> int:
    return step(count - 1) if callable(step) else step
