"""Shows one of the player's views inside the Streamlit page."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import streamlit as st

from pipeline_sim.core.words import language
from pipeline_sim.ui import assets
from pipeline_sim.web.bundle import PLAYER, bundle

_ADAPTER = (PLAYER / "adapter.js").read_text("utf-8")
_compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@dataclass
class _Browser:
    """What has been sent to one place in one viewer's page."""

    assets: set[str] = field(default_factory=set)
    losses: int = 0  # goes into the message, since the browser ignores one that is the same as the last

    def lost(self) -> None:
        self.assets.clear()
        self.losses += 1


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
    browser = st.session_state.setdefault(f"sent-to-{key}", _Browser())
    body = _compact(data)
    version = hashlib.sha256((language.get() + body).encode()).hexdigest()
    head = _compact({"version": version, "start": {"step": step, **(memory or {})}, "losses": browser.losses})
    message = assets.packed(_constant(entry, language.get()), f'{head[1:-1]},"data":{body}}}', browser.assets)

    def deliver() -> None:
        message = st.session_state[key].get("message")
        if on_message and message is not None:
            on_message(message)

    # Streamlit keeps one registry for each runtime, and registering again is harmless.
    renderer = st.components.v2.component(entry.replace("/", "_")[:-3], js=_ADAPTER)
    callbacks = {"on_message_change": deliver, "on_missing_change": browser.lost}
    return renderer(data=message, key=key, width=width, **callbacks).get("message")


@cache
def _constant(entry: str, language_code: str) -> str:
    """Return the start of the view's JSON, which is the same for all its data."""
    view = bundle(entry)
    return (
        _compact({"script": view.script, "style": view.style, "language": language_code, "words": view.words()})[:-1]
        + ","
    )
