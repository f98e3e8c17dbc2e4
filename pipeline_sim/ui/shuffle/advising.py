"""The advisor: what to set, with code to copy."""

import streamlit as st

from pipeline_sim.fields import Choice, Field
from pipeline_sim.shuffle import Advice, Loader, Plan, Queue, advise
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.shuffle import work
from pipeline_sim.ui.shuffle.lab import Lab
from pipeline_sim.ui.shuffle.settings import values_of
from pipeline_sim.ui.shuffle.verdicts import share
from pipeline_sim.ui.units import memory
from pipeline_sim.words import t


def show(form: Form, lab: Lab) -> None:
    with st.container(horizontal=True):
        form.show("advise", width=110)
        form.show("budget_mb", width=230)
    side = form["advise"]
    if side not in lab.entries:
        st.markdown(t("Set-up {letter} can't run. Put it right on its card above first.", letter=side.upper()))
        return
    loader, budget = lab.entries[side].loader, round(form["budget_mb"] * 1e6)
    if isinstance(loader, Queue):
        loader = loader.changed(trainer="eager")  # the smaller pool, so that the advice holds at any pace
    with work.progress_bar(t("Trying settings…")) as [progress]:
        advice = work.shared(advise, lab.data, loader, budget, progress=progress)
    with st.container(key="advice"):
        if advice.enough:
            _offer(
                form,
                side,
                advice.enough,
                t("The smallest settings that mix well:"),
                values_of(advice.enough.loader, side),
            )
        else:
            _ways_out(form, side, advice, budget)


def _ways_out(form: Form, side: str, advice: Advice, budget: int) -> None:
    sentences = ["**" + t("No buffer within {budget} mixes this data well.", budget=memory(budget)) + "**"]
    if advice.largest:
        sentences.append(t("The largest that fits reaches {share}.", share=share(advice.largest.measures.mixing)))
    if advice.unlimited:
        sentences.append(t("One that does takes {memory}.", memory=memory(advice.unlimited.measures.memory)))
    if advice.largest and advice.largest.loader.readers_setting and not advice.more_readers:
        sentences.append(t("More readers are not enough either."))
    st.markdown(" ".join(sentences))

    offers = []
    if plan := advice.more_readers:
        offers.append((plan, t("Reading more files side by side will do:"), values_of(plan.loader, side)))
    if plan := advice.shuffled_once:
        changes = values_of(plan.loader, side) | {"arrangement": "mixed"}
        lead = t("Shuffling the records once, as you write the files, will do:")
        offers.append((plan, lead, changes if form["data"] == "described" else {}))
    if offers:
        for offer, column in zip(offers, st.columns(len(offers)), strict=True):
            with column:
                _offer(form, side, *offer)
    else:
        st.markdown(t("Shuffling the records once is not enough either. Allow more memory, or use smaller batches."))


def _offer(form: Form, side: str, plan: Plan, lead: str, changes: dict[str, object]) -> None:
    with st.container(border=True, height="stretch"):
        words = {"share": share(plan.measures.mixing), "memory": memory(plan.measures.memory)}
        outcome = t("That reaches {share} of a perfect shuffle, in {memory}.", **words)
        if plan.loader.readers_setting and getattr(plan.loader, plan.loader.readers_setting) > 1:
            outcome += " " + t("Each open file takes some memory too, which is not counted.")
        st.markdown(f"**{plain(lead)}**  \n{_settings(plan.loader)}  \n{outcome}")
        if listed := _differences(form, side, changes):
            st.markdown(plain(listed))
            label = t("Use this for {letter}", letter=side.upper())
            st.button(label, key=f"use-{lead}", on_click=form.change, args=(changes | {"view": "pictures"},))
        elif changes:
            st.markdown(t("{letter} has these settings already.", letter=side.upper()))
        st.code(plan.loader.code(), wrap_lines=True)


def _differences(form: Form, side: str, changes: dict[str, object]) -> str:
    """Say all that the button would change, in the sidebar's words."""
    changed = {name: value for name, value in changes.items() if value != form[name]}
    if not changed:
        return ""
    listed = []
    for name, value in changed.items():
        field = form.settings[name]
        words = {"name": field.label or name, "old": _shown(field, form[name]), "new": _shown(field, value)}
        own = name.startswith(f"{side}.")
        listed.append(
            t("{name}: {old} → {new}", **words) if own else t("{name}, for both A and B: {old} → {new}", **words)
        )
    sentences = [t("This changes {changes}.", changes=" · ".join(listed))]
    if f"{side}.trainer" in changed:
        sentences.append(t("An eager trainer mixes least, so the advice holds at any pace."))
    return " ".join(sentences)


def _shown(field: Field, value: object) -> str:
    if isinstance(field, Choice):
        return str(field.options[str(value)])
    if isinstance(value, bool):
        return t("switched on") if value else t("switched off")
    return f"{value:,}" if isinstance(value, int) else field.to_text(value)


def _settings(loader: Loader) -> str:
    names = [loader.buffer_setting, "capacity" if isinstance(loader, Queue) else "", loader.readers_setting]
    return ", ".join(f"`{name}={getattr(loader, name)}`" for name in names if name) or "`shuffle=True`"
