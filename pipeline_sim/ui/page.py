"""The frame around every page: navigation, language, title and Share."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Choice
from pipeline_sim.core.link import Settings
from pipeline_sim.core.paths import APP_ROOT
from pipeline_sim.core.words import LANGUAGES, Text, language, t
from pipeline_sim.ui import downloads, share
from pipeline_sim.ui.form import Form, keep_edits
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.server import turns, upkeep
from pipeline_sim.web import offline

# A page's address must be its file's stem, or a cold server tells its first visitor "Page not found".
PAGES = {
    "pipeline": (Text("Pipeline"), ":material/conveyor_belt:"),
    "layout": (Text("Bytes to picture"), ":material/image:"),
    "shuffle": (Text("Shuffle lab"), ":material/shuffle:"),
    "feeding": (Text("Feeding"), ":material/timer:"),
    "check": (Text("Check"), ":material/stethoscope:"),
    "questions": (Text("Questions"), ":material/help:"),
    "lessons": (Text("Lessons"), ":material/school:"),
}
PRODUCT = "pipeline-sim"
_LANGUAGE = Choice("lang", "en", LANGUAGES)
_STYLE = Path(__file__).with_name("page.css").read_text("utf-8")


@dataclass
class Page:
    """What a page's own code gets from the frame."""

    form: Form
    tools: DeltaGenerator  # a place in the title row
    on_screen: dict[str, Any] = field(default_factory=dict)  # the view's memory when Share was pressed
    # Each draws something more in the Share dialog, such as a download button.
    downloads: list[Callable[[], object]] = field(default_factory=list)
    share_warning: str = ""  # stands above the link

    def offer_offline(self, name: str, title: str, entry: str, data: Mapping[str, Any]) -> None:
        """Let Share save a view as one file, which opens as the view then stands."""
        self.downloads.append(
            lambda: downloads.offer_page(name, lambda: offline.page(entry, data, title, **self.on_screen))
        )


def navigation() -> st.Page:
    """Choose the language, draw the menu, and return the page to run."""
    language.set(_chosen_language())
    st.session_state["navigated"] = True
    upkeep.start()
    st.set_page_config(page_icon="🎞️", layout="wide", initial_sidebar_state=256)
    return st.navigation([_page(name) for name in PAGES], position="top")


@contextmanager
def frame(title: str, settings: Settings, hosted: bool = False) -> Iterator[Page]:
    """Run a page's code inside the frame. An InputError ends it with a message. See ui/host.py for `hosted`."""
    if not st.session_state.get("navigated"):
        # A cold server runs a deep link's file without app.py, until st.navigation has been called once.
        navigation()
        st.rerun()
    st.set_page_config(page_title=title if title == PRODUCT else f"{title} · {PRODUCT}")
    st.html(f'<style>{_STYLE}:root {{ --sidebar-label: "{t("Menu and settings")}"; }}</style>')
    header = st.container(horizontal=True, vertical_alignment="center", key="header")
    header.title(plain(title), anchor=False, width="stretch")
    page = Page(Form(settings, hosted), header.container(width="content"))
    _keep_language_in_link(page.form)
    with header:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", width="content", key="tools"):
            _language_switch()
            address = share.button()
        _rerun_on_reconnecting()
    try:
        with turns.taking_turns():
            yield page
    except InputError as error:
        page.form.report(error)
    if address:
        page.on_screen = share.on_screen(address)
        share.dialog(address, page.form, page.downloads, page.share_warning)


def link_to(name: str, label: str, query: Mapping[str, str], icon: str = ":material/arrow_forward:") -> None:
    """Draw a link to a page with some settings, as `Settings.write` returns them."""
    st.page_link(_page(name), label=plain(label), icon=icon, query_params=dict(query))


def switch_to(name: str, query: Mapping[str, str]) -> None:
    st.switch_page(_page(name), query_params=dict(query))


def _page(name: str) -> st.Page:
    title, icon = PAGES[name]
    return st.Page(APP_ROOT / "pages" / f"{name}.py", title=str(title), icon=icon, default=name == "pipeline")


@st.fragment(run_every=timedelta(days=7))
def _rerun_on_reconnecting() -> None:
    """Make the browser ask for the page again after a restart or a sleep, as it does only if the page has a timer.

    Otherwise the viewer's next edit reaches a new session that has no callbacks yet, and is lost.
    """


def _browser_language() -> str:
    code = (st.context.locale or "en").split("-")[0].lower()
    return code if code in LANGUAGES else "en"


def _chosen_language() -> str:
    if st.query_params.get("lang") in LANGUAGES:
        st.session_state["language"] = st.query_params["lang"]
    return str(st.session_state.get("language") or _browser_language())


def _keep_language_in_link(form: Form) -> None:
    if "lang" in st.query_params:
        try:
            _LANGUAGE.parse(st.query_params["lang"])
        except InputError as error:
            form.report(error)
    elif language.get() != _browser_language():  # a page switch has cleared it
        st.query_params["lang"] = language.get()


def _language_switch() -> None:
    other = next(code for code in LANGUAGES if code != language.get())

    def switch() -> None:
        keep_edits()
        st.query_params["lang"] = other

    st.button(
        LANGUAGES[other], icon=":material/translate:", type="tertiary", help=t("Switch language"), on_click=switch
    )
