"""Puts the page together: one box for whatever was pasted, and the answer under it."""

from functools import partial
from pathlib import Path

import streamlit as st

from pipeline_sim.core import link
from pipeline_sim.core.words import t
from pipeline_sim.pasted.examples import EXAMPLES
from pipeline_sim.pasted.messages.diagnosis import diagnose
from pipeline_sim.pasted.sorting import check_length, is_code, is_log
from pipeline_sim.ui import audit
from pipeline_sim.ui.check import causes, program
from pipeline_sim.ui.check.settings import LONGEST_IN_LINK
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.page import Page, link_to

_BOX = "paste"
_KEPT = "kept_paste"  # a widget's state goes when its page is left, so the text is kept apart from it
_BEFORE_FIX = "paste_before_fix"
_STYLE = Path(__file__).with_name("page.css").read_text("utf-8")


def draw(page: Page) -> None:
    with st.sidebar:
        questions = st.container()
        files = audit.log_uploader(t("A zipped recording, or a loader's log"), "check-logs")
    if files:
        st.caption(t("This is the report on the file in the sidebar. Remove it to check pasted text."))
        audit.draw_joined_report(files, "check-logs")
        return
    form, state = page.form, st.session_state
    text = EXAMPLES[form["example"]][1] if form["example"] != "none" else form["text"] or state.get(_KEPT, "")
    if state.get(_BOX) != text:
        state[_BOX] = text
    empty = not text.strip() and form["symptom"] == "none"
    st.html(f"<style>{_STYLE}</style>")
    st.text_area(
        t("Paste the code that loads your data, or an error. It is never run, and never stored."),
        key=_BOX,
        height=260 if empty else 132,
        on_change=lambda: _use(form, state[_BOX]),
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="actions"):
        st.button(t("Check"), type="primary")  # a click takes the focus from the box, which then sends its text
        if _BEFORE_FIX in state:
            st.button(t("Undo the fix"), on_click=_use, args=(form, state[_BEFORE_FIX]))
        st.caption(t("Or try"), width="content")
        for name, (title, _) in EXAMPLES.items():
            st.button(str(title), f"example-{name}", on_click=form.replace, args=({"example": name},))
    page.downloads.append(partial(_offer_link_with_text, form, text))
    check_length(text)
    if form["symptom"] != "none":
        causes.symptom(form["symptom"])
    elif is_log(text):
        audit.draw_report(text.encode(errors="replace"), "pasted.csv")
    elif text.strip() and is_code(text):
        program.draw(page, text, questions, lambda fixed: _use(form, fixed, before=text))
    elif text.strip():
        causes.diagnosis(diagnose(text))
    else:
        link_to("questions", t("Nothing to paste? Search the questions"), {})


def _use(form: Form, text: str, before: str | None = None) -> None:
    st.session_state[_KEPT] = text
    st.session_state.pop(_BEFORE_FIX, None)
    if before:
        st.session_state[_BEFORE_FIX] = before
    form.change({"example": "none", "symptom": "none", "text": "", "loader": None})


def _offer_link_with_text(form: Form, text: str) -> None:
    if not text.strip() or form["example"] != "none" or form["text"]:
        return
    if not st.toggle(t("Make a link that holds my text"), help=t("The link above leaves it out.")):
        return
    if len(text) > LONGEST_IN_LINK:
        st.warning(
            t(
                "A link holds at most {limit:,} characters, and this text has {count:,}.",
                limit=LONGEST_IN_LINK,
                count=len(text),
            )
        )
    else:
        query = form.settings.write(form.values | {"text": text})
        st.code(link.address(st.context.url or "/check", query), None, wrap_lines=True, height=120)
