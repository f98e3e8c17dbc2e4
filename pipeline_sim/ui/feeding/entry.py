"""The parts of the feeding page, from top to bottom."""

import html
from functools import partial

import streamlit as st

from pipeline_sim.core.link import PRESET
from pipeline_sim.core.words import Text, t
from pipeline_sim.feeding import Setup, Way
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.ui import downloads
from pipeline_sim.ui.feeding.comparison import show_comparison, show_margins
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import Page
from pipeline_sim.web.feeding.comparison import comparison_file
from pipeline_sim.web.feeding.settings import PRESETS

_IN_VIEW = ("read_ms", "preprocess_ms", "train_ms", "num_threads")
_FOLDED = (
    (Text("Data and files"), ("open_ms", "records", "num_epochs", "batch_size", "record_kb")),
    (Text("Example queue"), ("margin", "min_after_dequeue", "capacity")),
    (Text("Stalls and jitter"), ("stall_percent", "stall_ms", "jitter_percent", "seed")),
)
_STALLS_TO_TRY = 8


def controls(form: Form) -> None:
    """Draw the few settings that the preset and the picked way are about, and fold the rest."""
    preset = PRESETS[form[PRESET]]
    form.show(PRESET)
    if form.visible(PRESET):
        st.caption(str(preset.advice))
    model = Way(form["way"]).model
    of_way = () if model.threads in _IN_VIEW else (model.threads, model.room)
    for name in (*preset.unfolds, *_IN_VIEW, *of_way):
        _setting(form, name)
    for title, names in _FOLDED:
        folded = [name for name in names if name not in preset.unfolds]
        if fold := form.fold(str(title), names[0], *folded):
            with fold:
                for name in folded:
                    _setting(form, name)


def _setting(form: Form, name: str) -> None:
    unused = {"margin": form["capacity"] is not None, "prefetch_factor": form["num_workers"] == 0}
    form.show(name, disabled=unused.get(name, False))


def comparison(page: Page, setup: Setup, title: str) -> None:
    form = page.form
    way, moment = Way(form["way"]), Moment(form["moment"])
    show_comparison(
        setup,
        way=way,
        moment=moment,
        on_pick=lambda way, moment: form.change({"way": way.value, "moment": moment.value}),
    )
    page.downloads.append(
        partial(downloads.offer_page, "feeding.html", partial(comparison_file, setup, way, moment, title))
    )


def queue_size(form: Form, setup: Setup) -> None:
    _heading(t("What a bigger queue buys"))
    if setup.capacity is None:
        figures = f"{setup.min_after_dequeue} + ({setup.num_threads} + {setup.margin}) × {setup.batch_size}"
        formula = f"capacity = min_after_dequeue + (num_threads + margin) × batch_size = {figures}"
        st.markdown(f"{plain(formula)} = **{setup.queue_capacity}**")  # st.code would load 1.5 MB of highlighter
    if setup.uneven or setup.capacity:
        st.markdown(
            t("When a read is slow, the trainer uses the records that are waiting. A bigger queue lasts longer.")
        )
        show_margins(setup)
        return
    st.markdown(
        t("When a read is slow, the trainer uses the records that are waiting. Here no read is slower than the rest.")
    )
    if form.visible("stall_percent"):
        st.button(t("Try uneven reads"), icon=":material/waves:", on_click=form.change, args=(_stalls(setup),))


def _stalls(setup: Setup) -> dict[str, float | str]:
    """Return the changes that add a few stalls to a job of any size, and leave its other costs alone."""
    return {
        "stall_percent": min(100, max(0.2, round(100 * _STALLS_TO_TRY / setup.examples, 1))),
        "stall_ms": setup.stall_ms or Setup.stall_ms,
        "moment": Moment.LONGEST_WAIT.value,
    }


def _heading(text: str) -> None:
    # Streamlit's own subheading is larger than the page's title.
    st.html(f'<h2 style="margin: 1rem 0 0; padding: 0; font-size: 1.2rem">{html.escape(text)}</h2>')
