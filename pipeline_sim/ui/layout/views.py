"""The four views of /layout, for any page. Each takes a file of pictures and the index of a record in it."""

import streamlit as st

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.layout.packing import Packing
from pipeline_sim.ui import component
from pipeline_sim.ui.markdown import plain
from pipeline_sim.web.layout import views
from pipeline_sim.web.layout.views import Start

Pointed = tuple[int, ...]
AS_THEY_ARE = Packing()


def show_walk(
    file: DataFile,
    record: int = 0,
    *,
    step: Start = 0,
    point: Pointed = (),
    library: str = "tensorflow",
    key: str = "layout-walk",
) -> None:
    _show(views.walk(file, record, step, library, own=False), key, point)


def show_mistakes(
    file: DataFile,
    record: int = 0,
    *,
    step: Start = 0,
    point: Pointed = (),
    library: str = "tensorflow",
    key: str = "layout-mistakes",
) -> None:
    _show(views.mistakes(file, record, step, library), key, point)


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
) -> None:
    _show(views.playground(file, record, shape, perm, then, library), key, point)


def show_tfrecord(
    file: DataFile,
    record: int = 0,
    packing: Packing = AS_THEY_ARE,
    *,
    step: Start = 0,
    point: Pointed = (),
    key: str = "layout-tfrecord",
) -> None:
    _show(views.tfrecord(file, record, step, packing), key, point)


def _show(shown: views.Shown, key: str, point: Pointed) -> None:
    if shown.failure:
        st.error(plain(shown.failure), icon=":material/error:")
    if view := shown.view:
        component.show(view["entry"], view["data"], key=key, memory=view["start"] | {"point": point})
    for note in shown.notes:
        st.caption(plain(note))
