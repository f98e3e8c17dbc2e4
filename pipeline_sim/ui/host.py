"""Streamlit as a host of the pages in web/pages/: it answers a view's link with that link's payload."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from pipeline_sim.core.link import IN_BROWSER
from pipeline_sim.ui import component
from pipeline_sim.ui.form import Form, put_in_address
from pipeline_sim.ui.page import switch_to
from pipeline_sim.ui.server.turns import taking_turns

Payload = dict[str, Any]
PageFunction = Callable[[Mapping[str, str]], Payload]


def answer(payload: PageFunction) -> None:
    """Go to the link that the view has asked for. Call this before anything reads the address.

    It is no callback, since a newer run may overtake this one, and must then find the question still there.
    """
    state = st.session_state
    if not (asked := state.get("asked")):
        return
    query = {str(name): str(text) for name, text in asked["open"].items()}
    if asked.get("page"):
        del state["asked"]
        switch_to(asked["page"], query)
    with taking_turns():
        found = payload(query)
    state["answer"], state["answers"] = found, state.get("answers", 0) + 1
    if found["link"] != {name: text for name, text in st.query_params.items() if name not in IN_BROWSER}:
        put_in_address(found["link"])
    del state["asked"]


def show(form: Form, view: str, payload: PageFunction) -> Payload:
    """Draw the page's view, and return its payload."""
    state = st.session_state
    shown: Payload = state.get("answer") or payload(form.query)
    # The count has the view drawn anew even if an answer is the same as the last, as when an edit is refused twice.
    data = shown | {"answers": state.get("answers", 0)}
    component.show(view, data, key="player", memory=shown["start"], on_message=lambda asked: state.update(asked=asked))
    state.pop("answer", None)
    return shown
