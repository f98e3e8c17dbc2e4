"""Shows one of the player's views inside the Streamlit page."""

import hashlib
import json
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from pipeline_sim.ui.bundle import bundle
from pipeline_sim.words import language

_ADAPTER = """
export default ({ parentElement, data, setTriggerValue }) =>
  show(parentElement, mount, data, (message) => setTriggerValue("message", message));
"""


def show(
    entry: str,
    data: Mapping[str, Any],
    *,
    key: str,
    step: int = 0,
    memory: Mapping[str, Any] | None = None,
    on_message: Callable[[Any], None] | None = None,
    width: Any = "stretch",
) -> Any:
    """Mount the view at `entry`, and return what it has just passed to `host.send`, if anything.

    The view is built anew when `data` or the language changes. When `data["id"]` changes, it starts at `step`,
    and with `memory` in its own.
    `on_message` gets the same message as a callback, before the page runs, so it may change settings.
    """
    view = bundle(entry)
    # Streamlit keeps one registry for each runtime, and registering the same view again is harmless.
    renderer = st.components.v2.component(entry.replace("/", "_")[:-3], js=view.script + _ADAPTER, css=view.style)
    version = hashlib.sha256(json.dumps([data, language.get()]).encode()).hexdigest()
    parcel = view.parcel(data, {"step": step, **(memory or {})}) | {"version": version}

    def deliver() -> None:
        message = st.session_state[key].get("message")
        if on_message and message is not None:
            on_message(message)

    return renderer(data=parcel, key=key, width=width, on_message_change=deliver).get("message")
