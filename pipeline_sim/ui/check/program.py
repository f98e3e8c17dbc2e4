"""A pasted program: its faults and their fixes, its run, and what was understood of it."""

import hashlib
import html
from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pipeline_sim.pasted import patches, wording
from pipeline_sim.pasted.explanation import Explanation, Problem
from pipeline_sim.pasted.python.run import Tone
from pipeline_sim.pasted.staging import with_own_lines
from pipeline_sim.story.libraries import LIBRARIES
from pipeline_sim.story.stage import Stage, stage
from pipeline_sim.ui import component
from pipeline_sim.ui.check.lab import lab_query
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import Page, link_to
from pipeline_sim.ui.pipeline.player import followed
from pipeline_sim.ui.pipeline.view import VIEW, dressed
from pipeline_sim.ui.server import memory
from pipeline_sim.words import language, t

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
    if explanation.has(Tone.SIZE):
        st.caption(t("How many records do you have? Say so in the sidebar, and more can be checked."))
    if run and explanation.scenario:
        memory = {"follow": followed(form, explanation.scenario)}
        component.show(VIEW, run, key="player", step=form.step(len(run["steps"]) - 1), memory=memory)
        page.offer_offline("my-code.html", t("From files to batches"), VIEW, run)
        with st.container(horizontal=True):
            query = LIBRARIES[explanation.scenario.library].settings.write(vars(explanation.scenario))
            link_to("pipeline", t("Open it with controls"), query)
            if query := lab_query(explanation):
                link_to("shuffle", t("Measure its shuffle in the lab"), query)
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
    given = explanation.reading.given
    st.markdown(f"**{t('What the code leaves open')}**")
    if given.asked_size or form["files"]:
        form.show("files", placeholder=t("not known"))
    if explanation.reading.library != "queues":
        form.show("world_size")
    form.show("by_class")
    st.divider()


def _problem(number: int, problem: Problem, code: str, replace_text: Callable[[str], None]) -> None:
    seen = f"**{plain(problem.seen)}** " if problem.seen and problem.grave else plain(problem.seen) + " "
    icon = ":red[:material/error:]" if problem.grave else ":material/info:"
    with st.container(border=problem.grave, gap="xsmall"):
        st.markdown(f"{icon} {seen}{plain(problem.because)}")
        words = plain(t("Fix: {remedy}", remedy=problem.remedy))
        if problem.fixed:
            st.html(_difference(code, problem.fixed))
            st.button(words, f"fix-{number}", on_click=replace_text, args=(problem.fixed,), icon=":material/build:")
        elif problem.remedy:
            st.markdown(words)


def _difference(before: str, after: str) -> str:
    rows = []
    for sign, number, line in patches.difference(before, after):
        tag = "ins" if sign == "+" else "del"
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
        title = t("What your program receives, exactly") if explanation.reading.exact else possibly
        st.markdown(f"**{title}**")
        st.code("\n".join(rows), None, wrap_lines=True)
