"""Pinning a run as A, to compare with. Its settings stand in the link as a.NAME."""

from typing import Any

import streamlit as st

from pipeline_sim.core.link import PRESET
from pipeline_sim.core.presets import MANY_SEEDS, PINNED
from pipeline_sim.core.words import t
from pipeline_sim.libraries.registry import library_in
from pipeline_sim.ui.form import Form


def is_pinned(form: Form) -> bool:
    return bool(form.carried)


def pinned_values(form: Form) -> dict[str, Any] | None:
    if not is_pinned(form):
        return None
    query = {name.removeprefix(PINNED): text for name, text in form.carried.items()}
    values, problems = library_in(query).settings.read(query)
    for problem in problems[:3]:
        form.report(f"A: {problem}")
    return values


def button(form: Form) -> None:
    def pin() -> None:
        own = form.settings.write(form.values | {MANY_SEEDS.name: False, "symptom": "none"})
        form.carried = (
            {} if form.carried else {PINNED + name: text for name, text in ({PRESET: form[PRESET]} | own).items()}
        )
        form.change({})

    if len(form.hidden) < len(form.values):
        label = t("Stop comparing") if is_pinned(form) else t("Compare")
        hint = t("Pin this run as A, then change something, and play both together.")
        st.button(
            label,
            icon=":material/compare_arrows:",
            type="tertiary",
            help=None if is_pinned(form) else hint,
            on_click=pin,
        )
