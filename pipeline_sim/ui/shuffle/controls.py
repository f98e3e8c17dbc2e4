"""The sidebar, and the row that chooses what to look at."""

from contextlib import suppress

import streamlit as st

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.link import PRESET
from pipeline_sim.core.words import t
from pipeline_sim.libraries.registry import LOADERS
from pipeline_sim.shuffle.lab_data import DESCRIPTION
from pipeline_sim.shuffle.settings import PICTURES, SHARED, SIDES, VIEWS, loader_of, own_settings
from pipeline_sim.ui import component, own_data
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.shuffle import sources

_SLIDES = [*({"view": "pictures", "picture": name} for name in PICTURES), {"view": "measures"}, {"view": "training"}]
_CHARTS = ("sweep",)  # views that are listed among the pictures


def sidebar(form: Form) -> None:
    form.show(PRESET)
    own = form["data"] == "own"
    names = (
        ["sort_own", *["record_bytes"] * sources.lists_labels(form)] if own else [field.name for field in DESCRIPTION]
    )
    names += ["shuffle_once", *SHARED]
    # An uploader that isn't drawn forgets its files.
    if fold := form.fold(t("Data and batches"), "data", "data", *names, needed=own):
        with fold:
            form.show("data")
            if own:
                own_data.picker()
            form.show(*names)
    for side in SIDES:
        _setup(form, side)


def _setup(form: Form, side: str) -> None:
    kind = LOADERS[form[side]]
    main = [kind.buffer_setting, *kind.main_settings]
    names = list(own_settings(kind))
    with suppress(InputError):  # its card says why it can't run
        unused = loader_of(form.values, side).unused()
        names = [name for name in names if name not in unused]
    if form.visible(side, *(f"{side}.{name}" for name in names)):
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            st.markdown("**" + t("Set-up {letter}", letter=side.upper()) + "**", width="content")
            if side == "b" and form.visible(side):
                copied = {f"b{name[1:]}": value for name, value in form.values.items() if name.split(".")[0] == "a"}
                st.button(t("Copy A to B"), type="tertiary", on_click=form.change, args=(copied,))
    form.show(side, label_visibility="collapsed")
    for name in names:
        if name in main:
            form.show(f"{side}.{name}", disabled=name == "min_after_dequeue" and not form[f"{side}.shuffle"])
    more = [f"{side}.{name}" for name in names if name not in main]
    if fold := form.fold(t("More for {letter}", letter=side.upper()), side, *more):
        with fold:
            form.show(*more)


def views(form: Form) -> None:
    tabs = {name: title for name, title in VIEWS.items() if name not in _CHARTS}
    form.choose("view", st.segmented_control, tabs, required=True, wrap=True, label_visibility="collapsed")


def pictures(form: Form) -> None:
    def chosen(name: str) -> None:
        form.change({"view": name} if name in _CHARTS else {"view": "pictures", "picture": name})

    listed = PICTURES | {name: VIEWS[name] for name in _CHARTS}
    showing = form["view"] if form["view"] in _CHARTS else form["picture"]
    if form["view"] in ("pictures", *_CHARTS):
        form.choose("picture", st.selectbox, listed, chosen, showing, label_visibility="collapsed", width=180)


def full_screen(form: Form) -> None:
    def turn(by: int) -> None:
        here = next((place for place, slide in enumerate(_SLIDES) if slide.items() <= form.values.items()), -1)
        form.change(_SLIDES[min(max(here + by, 0), len(_SLIDES) - 1)])

    component.show("shuffle/present.js", {"id": "present"}, key="present", on_message=turn, width="content")
