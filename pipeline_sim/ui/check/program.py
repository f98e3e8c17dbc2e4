"""A pasted program: its faults and their fixes, its run, and what was understood of it."""

import hashlib
import html
from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pipeline_sim.core.words import language, t
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.pasted import patches, wording
from pipeline_sim.pasted.explanation import Explanation
from pipeline_sim.pasted.problems import Problem
from pipeline_sim.pasted.python.run import Tone
from pipeline_sim.pasted.staging import with_own_lines
from pipeline_sim.stage.staging import Stage, stage
from pipeline_sim.ui import component
from pipeline_sim.ui.check.lab import lab_query
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import Page, link_to
from pipeline_sim.ui.pipeline.player import followed
from pipeline_sim.ui.server import memory
from pipeline_sim.web.stage import VIEW, dressed

_PANELS = ("remarks", "output", "code")


def draw(page: Page, text: str, questions: DeltaGenerator, replace_text: Callable[[str], None]) -> None:
    form = page.form
    explanation, run = _explained(text, form)
    with questions:
        _questions(form, explanation)
    if explanation.headline:
        sound = not explanation.has(Tone.UNREAD) and explanation.scenario is not None
        (st.success if sound else st.warning)(plain(explanation.headline))
    if explanation.refusal:
        (st.error if explanation.impossible else st.info)(plain(explanation.refusal))
    for number, problem in enumerate(explanation.problems):
        _problem(number, problem, explanation.reading.code, replace_text)
    if counted := wording.counted_on(explanation):
        st.caption(counted)
    if explanation.reading.given.asked_size or form["files"]:
        _ask_size(form, explanation)
    if run and explanation.scenario:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{t('Watch it run')}**", width="stretch")
            query = LIBRARIES[explanation.scenario.library].settings.write(vars(explanation.scenario))
            link_to("pipeline", t("Open it with controls"), query)
            if query := lab_query(explanation):
                link_to("shuffle", t("Measure its shuffle in the lab"), query)
        start = {"follow": followed(form, explanation.scenario)}
        component.show(VIEW, run, key="player", step=form.step(len(run["steps"]) - 1), memory=start)
        page.offer_offline("my-code.html", t("From files to batches"), VIEW, run)
    _account(explanation)


def _explained(text: str, form: Form) -> tuple[Explanation, Stage | None]:
    """A paste is private, so its result is kept for its viewer alone."""
    asked = text, form["files"] or None, form["world_size"], form["by_class"]
    key = asked, language.get()

    def explain() -> tuple[Explanation, Stage | None]:
        explanation, run = Explanation(*asked), None
        if explanation.scenario:
            run = dressed(with_own_lines(stage(explanation.scenario), explanation), _PANELS)
            run["id"] = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
        return explanation, run

    return memory.private((Explanation, key), explain)


def _questions(form: Form, explanation: Explanation) -> None:
    st.markdown(f"**{t('What the code leaves open')}**")
    if explanation.reading.library != "queues":
        form.show("world_size")
    form.show("by_class")
    st.divider()


def _ask_size(form: Form, explanation: Explanation) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if explanation.reading.given.numbers:
            st.markdown(t("How many records are in each file? With that, more can be checked."), width="content")
        else:
            st.markdown(t("How many records do you have? With that, more can be checked."), width="content")
        example = "5000, 5000" if explanation.reading.given.numbers else "50000"
        form.show("files", placeholder=example, label_visibility="collapsed", width=200)


def _problem(number: int, problem: Problem, code: str, replace_text: Callable[[str], None]) -> None:
    bold = problem.seen or problem.because if problem.grave else ""
    rest = f"{problem.seen} {problem.because}".strip().removeprefix(bold)
    icon = ":red[:material/error:]" if problem.grave else ":material/info:"
    words = plain(t("Fix: {remedy}", remedy=problem.remedy))
    with st.container(border=problem.grave, gap="xsmall"):
        st.markdown(f"{icon} {bold and f'**{plain(bold)}**'} {plain(rest.strip())}")
        if problem.fixed:
            with st.container(horizontal=True, vertical_alignment="bottom", key=f"change-{number}"):
                st.html(_difference(code, problem.fixed))
                st.button(words, f"fix-{number}", on_click=replace_text, args=(problem.fixed,), icon=":material/build:")
        elif problem.remedy:
            st.markdown(words)


def _difference(before: str, after: str) -> str:
    rows = []
    for sign, number, line in patches.difference(before, after):
        tag = {"+": "ins", "-": "del", " ": "div"}[sign]
        rows.append(f"<{tag}><span>{number} {sign}</span><span>{html.escape(line)}</span></{tag}>")
    return f'<div class="difference">{"".join(rows)}</div>'


def _account(explanation: Explanation) -> None:
    sections = {
        t("Not modelled"): wording.not_modelled(explanation),
        t("Assumed"): wording.assumed(explanation),
        t("Understood"): wording.understood(explanation),
    }
    filled = {title: lines for title, lines in sections.items() if lines}
    for column, (title, lines) in zip(st.columns(len(filled)), filled.items(), strict=True):
        column.markdown("\n".join([f"**{title}**", *(f"- {plain(line)}" for line in lines)]))
    if rows := wording.received(explanation):
        possibly = t("What your program receives, in one possible order")
        title = t("What your program receives, exactly") if explanation.exact else possibly
        st.markdown(f"**{title}**")
        st.code("\n".join(rows), None, wrap_lines=True)
