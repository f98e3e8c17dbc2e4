"""The page /layout: a choice of view, the pictures to use, and the downloads."""

import time

import streamlit as st

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.link import POINT
from pipeline_sim.core.words import Text, t
from pipeline_sim.formats import samples
from pipeline_sim.layout.cifar_records import CifarRecords, nearest_pictured, pictured
from pipeline_sim.layout.packing import Packing, packed
from pipeline_sim.layout.settings import STORAGES
from pipeline_sim.ui import component, own_data
from pipeline_sim.ui.form import Form, keep_edits
from pipeline_sim.ui.layout import views
from pipeline_sim.ui.layout.own_file import choose_own_file
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import Page
from pipeline_sim.ui.server import uploads

# A shape, a permutation and further steps that are worth trying.
_SUGGESTIONS = {
    Text("Three planes: channel, height, width"): ("3,32,32", "", ""),
    Text("The picture: height, width, channel"): ("3,32,32", "1,2,0", ""),
    Text("Mirrored: width, height, channel"): ("3,32,32", "2,1,0", ""),
    Text("The planes one below the other"): ("-1,32", "", ""),
    Text("Four small copies, from every other pixel"): ("3,16,2,16,2", "2,4,1,3,0", ""),
    Text("BGR, as OpenCV gives it"): ("3,32,32", "1,2,0", "flip(-1)"),
    Text("channels_last: same shape, other memory"): ("1,3,32,32", "", "channels_last"),
    Text("One row by view, which may not copy"): ("3,32,32", "1,2,0", "view(-1)"),
    Text("One row by contiguous, then view"): ("3,32,32", "1,2,0", "contiguous().view(-1)"),
    Text("One row by reshape"): ("3,32,32", "1,2,0", "reshape(-1)"),
    Text("A list of pixels, with no copy"): ("3,32,32", "1,2,0", "view(32*32, 3)"),
}
_STEPS = ("shape", "perm", "then")


def draw(page: Page) -> None:
    form = page.form
    library = form["library"]
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        form.buttons("view")
        if form["view"] != "tfrecord":  # which only TensorFlow reads
            form.buttons("library")
    file, record = _choose_picture(page)
    point = form.view(POINT)
    shown: views.Shown | None
    match form["view"]:
        case "walk":
            own = form["data"] == "own" and file is not samples.cifar10()
            shown = views.show_walk(file, record, step=form.step, point=point, library=library, own=own)
        case "mistakes":
            shown = views.show_mistakes(file, record, step=form.step, point=point, library=library)
        case "playground":
            _playground_controls(form)
            shown = views.show_playground(
                file, record, form["shape"], form["perm"], form["then"], point=point, library=library
            )
        case _:
            shown = views.show_tfrecord(file, record, _choose_packing(form, file), step=form.step, point=point)
    if shown:
        page.offer_offline("bytes-to-picture.html", t("From bytes to picture"), *shown)
    if form["view"] != "tfrecord" and CifarRecords(file, record).converted:
        st.caption(t("Your pictures are cropped and scaled to 32 × 32, and stored here as CIFAR-10 would store them."))


def _choose_picture(page: Page) -> tuple[DataFile, int]:
    """Draw the controls. If they name no picture, say why and fall back, so that there is always one to look at."""
    form = page.form
    sample = file = samples.cifar100() if form["data"] == "cifar100" else samples.cifar10()
    with st.sidebar:
        form.show("data")
        if form["data"] == "own":
            file = choose_own_file(page) or sample
        form.show("record")
    record = form["record"]
    if form["data"] == "own" and file is sample:
        if own_data.refused():
            st.warning(t("Your file couldn't be read, and the sidebar says why. This is the CIFAR-10 sample."))
        else:
            st.warning(
                t("A link doesn't carry files. Add yours in the sidebar; until then, this is the CIFAR-10 sample.")
            )
        record %= len(sample.examples)
    try:
        pictured(file, record)
    except InputError as error:
        nearest = nearest_pictured(file, record)
        if nearest is None:
            form.report(error)
            st.warning(t("Showing the CIFAR-10 sample instead."))
            return sample, 0
        form.report(t("{problem} Showing record {index} instead.", problem=error, index=nearest))
        return file, nearest
    return file, record


def _playground_controls(form: Form) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        form.show("shape", width=205)
        form.show("perm", placeholder=t("No transpose"), width=160)
        form.show("then", placeholder=t("Such as view(-1)"))
        if all(map(form.visible, _STEPS)):
            suggestions = {plain(name): steps for name, steps in _SUGGESTIONS.items()}
            if picked := st.menu_button(t("Try one"), list(suggestions)):
                changes = dict(zip(_STEPS, suggestions[picked], strict=True))
                # The further steps are about strides, and TensorFlow has none.
                if changes["then"] and form["library"] == "tensorflow" and form.visible("library"):
                    changes["library"] = "torch"
                form.change(changes)
                st.rerun()


def _choose_packing(form: Form, file: DataFile) -> Packing:
    channels = None if form["channels"] == "same" else int(form["channels"])
    packing = Packing(form["height"], form["width"], channels, STORAGES[form["encoding"]])
    with st.sidebar:
        form.show("encoding", "height", "width", "channels")
        # A download button would act at once, before a size that was just typed has reached the server.
        label = t("Download as a TFRecord")
        if st.button(label, icon=":material/download:", on_click=keep_edits, width="stretch"):
            with st.spinner(t("Packing")):
                made = packed(file, packing, uploads.limit_mb())
            (st.warning if len(made.report) > 1 else st.caption)(" ".join(map(str, made.report)))
            st.download_button(
                t("Save it again"), made.content, "pictures.tfrecord", on_click="ignore", key="packed", type="tertiary"
            )
            component.show("layout/save.js", {"id": "save", "button": "packed", "made": time.time()}, key="save")
    return packing
