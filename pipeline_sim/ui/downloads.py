"""Download buttons, whose files are made only when someone asks."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pipeline_sim.core.words import language, speaking, t
from pipeline_sim.ui.server.turns import taking_turns

Maker = Callable[[], str | bytes]


def offer(label: str, name: str, make: Maker, **options: Any) -> None:
    code = language.get()

    def in_language() -> str | bytes:
        with speaking(code), taking_turns(on_page=False):  # Streamlit calls this later, in another thread
            return make()

    st.download_button(label, in_language, name, icon=":material/download:", on_click="ignore", **options)


def offer_page(name: str, make: Maker) -> None:
    offer(t("Offline page"), name, make, help=t("One HTML file that plays with no server and no network."))
