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


def show(form: Form, view: str, payload: Callable[[Mapping[str, str]], Payload]) -> Payload:
    """Draw the page's view, and return its payload."""
    state = st.session_state

    def heard(message: Mapping[str, Any]) -> None:
        query = {str(name): str(text) for name, text in message["open"].items()}
        if message.get("page"):
            state["leaving for"] = message["page"], query
            return
        with taking_turns(on_page=False):
            answer = payload(query)
        state["answer"], state["answers"] = answer, state.get("answers", 0) + 1
        if answer["link"] != {name: text for name, text in st.query_params.items() if name not in IN_BROWSER}:
            put_in_address(answer["link"])

    if "leaving for" in state:
        switch_to(*state.pop("leaving for"))
    shown: Payload = state.get("answer") or payload(form.query)
    # The count has the view drawn anew even if an answer is the same as the last, as when an edit is refused twice.
    data = shown | {"answers": state.get("answers", 0)}
    component.show(view, data, key="player", memory=shown["start"], on_message=heard)
    state.pop("answer", None)
    return shown
