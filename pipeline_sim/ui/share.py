"""The Share dialog: a link to exactly this view, a QR code for the room, and an iframe."""

import html
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import streamlit as st

from pipeline_sim.core import link
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Whole
from pipeline_sim.core.words import language, t
from pipeline_sim.ui import component
from pipeline_sim.ui.form import Form, keep_edits
from pipeline_sim.web.sharing import shared


def button() -> str | None:
    """Draw Share. Just after a press, return the browser's address, since only the browser knows the step."""
    address = component.show(
        "share/main.js", {"id": "share"}, key="share", on_message=lambda _: keep_edits(), width="content"
    )
    return address if isinstance(address, str) else None


def on_screen(address: str) -> dict[str, Any]:
    """Return the step, the followed record and the point in an address, as a view's memory holds them."""
    query, memory = dict(parse_qsl(urlsplit(address).query)), {}
    for field in Whole("step", 0, 0, 10**9), Whole("follow", 0, 0, 10**9), link.POINT:
        with suppress(KeyError, InputError):  # the page has already said what is wrong with it
            memory[field.name] = field.parse(query[field.name])
    return memory


def dialog(address: str, form: Form, downloads: Sequence[Callable[[], object]], warning: str = "") -> None:
    code = language.get()

    @st.dialog(t("Share this view"), width="medium")
    def contents() -> None:
        language.set(code)  # a dialog reruns alone, without the rest of the page
        if warning:
            st.warning(warning, icon=":material/warning:")
        _draw_link(address, form)
        for draw in downloads:
            draw()

    contents()


def _draw_link(address: str, form: Form) -> None:
    here = urlsplit(address)
    query = form.settings.write(form.values) | form.carried
    query |= {name: text for name, text in parse_qsl(here.query) if name in link.IN_BROWSER}
    if "lang" in st.query_params and "homework" not in query:  # otherwise each reader gets their browser's language
        query["lang"] = language.get()
    top = st.container()
    hidden = form.hidden
    if form.offered:
        chosen = st.multiselect(
            t("Controls to hide from whoever opens it"),
            list(form.offered),
            default=[name for name in hidden if name in form.offered],
            format_func=form.offered.__getitem__,
            placeholder=t("None hidden"),
        )
        out_of_sight = [name for name in hidden if name not in form.offered and len(hidden) < len(form.values)]
        hidden = [link.EVERY_CONTROL] if len(chosen) == len(form.offered) > 1 else chosen + out_of_sight
    url = link.address(here._replace(query="", fragment="").geturl(), query, hidden)
    about = shared(url)
    with top:
        st.code(url, language=None, wrap_lines=True)
        if about["only_here"]:
            only_here = t("Only this computer can open this link. To serve a class, see docs/hosting.md.")
            st.info(only_here, icon=":material/computer:")
        _draw_qr_code(about["qr_code"])
    with st.expander(t("Embed in a page")):
        st.code(about["iframe"], "html", wrap_lines=True)


def _draw_qr_code(picture: str | None) -> None:
    if not picture:
        st.caption(t("This link is too long for a QR code."))
        return
    description = html.escape(t("QR code of the link"))
    st.html(f'<img src="{picture}" alt="{description}" style="display:block;margin:auto;width:min(100%,42vh)">')
