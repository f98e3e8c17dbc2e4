"""The advisor: what to set, with code to copy."""

from collections.abc import Iterator

import streamlit as st

from pipeline_sim.core.fields import Choice, Field
from pipeline_sim.core.findings.flaws import share
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.words import t
from pipeline_sim.shuffle import advise
from pipeline_sim.shuffle.advisor import Advice, Plan
from pipeline_sim.shuffle.settings import values_of
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.server.turns import progress_bar
from pipeline_sim.ui.shuffle import sources
from pipeline_sim.web.shuffle import work
from pipeline_sim.web.shuffle.lab import Lab
from pipeline_sim.web.units import memory


def show(form: Form, lab: Lab) -> None:
    with st.container(horizontal=True):
        form.show("advise", width=110)
        form.show("budget_mb", width=230)
    side = form["advise"]
    if side not in lab.entries:
        st.markdown(t("Set-up {letter} can't run. Put it right on its card above first.", letter=side.upper()))
        return
    loader, budget = lab.entries[side].loader.mended(), round(form["budget_mb"] * 1e6)
    with progress_bar(t("Trying settings…")) as [progress]:
        advice = work.shared(advise, lab.data, loader, budget, progress=progress)
    with st.container(key="advice"):
        if not advice.enough:
            st.markdown(_why_not(advice, loader, budget))
        listed = list(offers(advice, side))
        for offer, column in zip(listed, st.columns(len(listed)) if listed else (), strict=True):
            with column:
                _offer(form, lab, side, *offer)


def _why_not(advice: Advice, loader: Loader, budget: int) -> str:
    if not loader.buffer_setting:
        return "**" + t("The list of record numbers doesn't fit in {budget}.", budget=memory(budget)) + "**"
    lead = t("The largest buffer that fits in {budget} doesn't mix well with every seed.", budget=memory(budget))
    if not advice.largest:
        return "**" + t("No buffer fits in {budget}.", budget=memory(budget)) + "**"
    return f"**{lead}** {plain(advice.largest.measures.reason)}"


def offers(advice: Advice, side: str) -> Iterator[tuple[Plan, str, dict[str, object]]]:
    """Yield each plan with its lead, and the settings that apply it."""

    def applied(plan: Plan) -> dict[str, object]:
        return values_of(plan.loader, side) | {"batch_size": plan.loader.batch_size}

    if plan := advice.enough:
        yield plan, t("The smallest settings that mix well:"), applied(plan)
    if plan := advice.more_readers:
        yield plan, t("Read more files side by side:"), applied(plan)
    if plan := advice.shuffled_once:
        yield plan, t("Shuffle the records once, as you write the files:"), applied(plan) | {"shuffle_once": True}
    if (plan := advice.unlimited) and not (advice.more_readers and advice.shuffled_once):
        yield plan, t("Allow more memory:"), applied(plan)


def _offer(form: Form, lab: Lab, side: str, plan: Plan, lead: str, changes: dict[str, object]) -> None:
    with st.container(border=True, height="stretch"):
        words = {"share": share(plan.measures.mixing), "memory": memory(plan.measures.memory)}
        outcome = t(
            "With the worst seed tried, it mixes {share} as well as a perfect shuffle. It takes {memory}.", **words
        )
        if plan.loader.readers_setting and getattr(plan.loader, plan.loader.readers_setting) > 1:
            outcome += " " + t("Each open file takes some memory too, which is not counted.")
        settings = ", ".join(f"`{each}`" for each in plan.loader.key_settings())
        st.markdown(f"**{plain(lead)}**  \n{settings}  \n{outcome}")
        if lab.entries[side].loader.readers_race and not plan.loader.readers_race:
            st.markdown(
                t(
                    "A queue's readers race, and one may get far ahead of the rest. "
                    "So this uses {loader}, whose readers take exact turns.",
                    loader=plan.loader.title,
                )
            )
        if listed := _differences(form, side, changes):
            st.markdown(listed)
            label = t("Use this for {letter}", letter=side.upper())
            st.button(label, key=f"use-{lead}", on_click=form.change, args=(changes | {"view": "pictures"},))
        else:
            st.markdown(t("{letter} has these settings already.", letter=side.upper()))
        reader = sources.reader(form)
        if "shuffle_once" in changes:
            st.code(reader.shuffle_once(), wrap_lines=True)
        st.code(plan.loader.code(lab.data.files, reader), wrap_lines=True)


def _differences(form: Form, side: str, changes: dict[str, object]) -> str:
    """List in Markdown all that the button would change, in the sidebar's words."""
    changed = {name: value for name, value in changes.items() if value != form[name]}
    if side in changed:  # another loader has other settings, and its code shows them
        changed = {name: value for name, value in changed.items() if not name.startswith(f"{side}.")}
    if not changed:
        return ""
    listed = []
    for name, value in changed.items():
        field = form.settings[name]
        words = {"name": field.label or name, "old": _shown(field, form[name]), "new": _shown(field, value)}
        own = name.split(".")[0] == side
        listed.append(
            t("{name}: {old} → {new}", **words) if own else t("{name}, for both A and B: {old} → {new}", **words)
        )
    lines = [t("This changes:"), *(f"- {plain(each)}" for each in listed)]
    if f"{side}.trainer" in changed:
        lines += ["", t("A queue mixes least when the trainer is fast, so the advice holds at any pace.")]
    return "\n".join(lines)


def _shown(field: Field, value: object) -> str:
    if isinstance(field, Choice):
        return str(field.options[str(value)])
    if isinstance(value, bool):
        return t("switched on") if value else t("switched off")
    return f"{value:,}" if isinstance(value, int) else field.to_text(value)
