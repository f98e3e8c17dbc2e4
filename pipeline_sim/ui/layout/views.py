"""The four views of /layout, for any page. Each takes a file of pictures and the index of a record in it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import t
from pipeline_sim.layout.cifar_records import CifarRecords, pictured
from pipeline_sim.layout.dialects import DIALECTS
from pipeline_sim.layout.packing import Packing, round_trip
from pipeline_sim.layout.playground import Outcome, outcomes
from pipeline_sim.layout.shapes import stars_are_axes
from pipeline_sim.ui import component
from pipeline_sim.ui.markdown import plain
from pipeline_sim.web.layout import payloads

# The step to open on, or a function from the last step to it, such as `form.step`.
Start = int | Callable[[int], int]
Pointed = tuple[int, ...]
Shown = tuple[str, Mapping[str, Any]]  # a view and its data
AS_THEY_ARE = Packing()
_HEAVY_VALUES = 2_000_000  # pixels times channels


def show_walk(
    file: DataFile,
    record: int = 0,
    *,
    step: Start = 0,
    point: Pointed = (),
    library: str = "tensorflow",
    key: str = "layout-walk",
    own: bool = False,
) -> Shown:
    """Someone who brings their `own` picture has come to see it, so it opens past the toy numbers."""
    data = payloads.walk_payload(CifarRecords(file, record), DIALECTS[library])
    sights = [(part, each["sight"]) for part, scene in enumerate(data["scenes"]) for each in scene["steps"]]
    start = _start(step, len(sights))
    if own:
        data["id"] += f" {file.digest} {len(file.examples)}"
        start = start if sights[start][0] else sights.index((1, "picture"))
    return _show("walk", key, data, start, point)


def show_mistakes(
    file: DataFile,
    record: int = 0,
    *,
    step: Start = 0,
    point: Pointed = (),
    library: str = "tensorflow",
    key: str = "layout-mistakes",
) -> Shown:
    data = payloads.mistakes_payload(CifarRecords(file, record), DIALECTS[library])
    return _show("mistakes", key, data, _start(step, len(data["mistakes"])), point)


def show_playground(
    file: DataFile,
    record: int,
    shape: str,
    perm: str,
    then: str = "",
    *,
    point: Pointed = (),
    library: str = "tensorflow",
    key: str = "layout-playground",
) -> Shown | None:
    """Draw the result of each step as it was typed, up to the first that makes no sense."""
    records, chosen = CifarRecords(file, record), DIALECTS[library]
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
        return None
    shown = _show("playground", key, payloads.playground_payload(records, done, chosen), 0, point)
    if foreign := ", ".join(outcome.typed_as for outcome in done if outcome.typed_as):
        words = {"library": chosen.title, "steps": foreign}
        st.caption(plain(t("{library} would reject {steps}. The code above shows its own way.", **words)))
    st.caption(
        t(
            "Memory is one long row of values. A stride says how far along that row one step on an axis goes. NumPy "
            "and PyTorch transpose by reordering the strides, and move nothing. TensorFlow copies the values."
        )
    )
    return shown


def show_tfrecord(
    file: DataFile,
    record: int = 0,
    packing: Packing = AS_THEY_ARE,
    *,
    step: Start = 0,
    point: Pointed = (),
    key: str = "layout-tfrecord",
) -> Shown:
    example, picture = pictured(file, record)
    picture = packing.fit(example.enlarge() if example.enlarge else picture)
    pause(heavy=picture.size > _HEAVY_VALUES)
    trip = round_trip(picture, example.label, packing.storage)
    count = len(trip.writing) + len(trip.reading)
    return _show("tfrecord", key, payloads.tfrecord_payload(picture, trip), _start(step, count), point)


def _show(view: str, key: str, data: Mapping[str, Any], step: int, point: Pointed) -> Shown:
    component.show(f"layout/{view}.js", data, key=key, step=step, memory={"point": point})
    return f"layout/{view}.js", data


def _start(step: Start, count: int) -> int:
    return step(count - 1) if callable(step) else step
