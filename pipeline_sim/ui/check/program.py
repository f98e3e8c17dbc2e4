"""A pasted program: its mistakes and their fixes, its loaders, and one of them running."""

import hashlib
import html
from collections.abc import Callable
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import language, t
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.pasted import edits, wording
from pipeline_sim.pasted.explanation import Explanation, Finding, Pipeline
from pipeline_sim.pasted.loaders import Loader
from pipeline_sim.pasted.questions import FILES, typed_sizes
from pipeline_sim.pasted.scenarios.description import Answers
from pipeline_sim.pasted.staging import with_own_lines
from pipeline_sim.shuffle.links import Link, to_lab
from pipeline_sim.stage.staging import Stage
from pipeline_sim.ui import component
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import Page, link_to
from pipeline_sim.ui.server import memory
from pipeline_sim.web.stage import VIEW, dressed, followed

_PANELS = ("remarks", "output", "code")
_LOADER = "chosen_loader"


class Shown(NamedTuple):
    pipeline: Pipeline
    run: Stage | None
    lab: Link | None
    refusal: str


def draw(page: Page, text: str, questions: DeltaGenerator, replace_text: Callable[[str], None]) -> None:
    form = page.form
    answers = Answers(form["files"], form["world_size"], form["by_class"])
    # A paste is private, so its results are kept for its viewer alone.
    explanation = memory.private((Explanation, text, answers), lambda: Explanation(text, answers))
    with questions:
        _questions(form, explanation)
    for number, finding in enumerate(explanation.findings):
        _finding(number, finding, explanation, replace_text)
    if headline := wording.headline(explanation):
        with st.container(border=True, gap="xsmall"):
            st.markdown(f":material/help: **{plain(headline)}**")
            _what_would_tell(explanation)
    if explanation.loaders:
        number, loader = _chosen_loader(form, explanation)
        key = text, answers, number, language.get()
        _watch(page, memory.private((Shown, key), lambda: _shown(explanation, loader, key)))
    if rows := list(wording.received(explanation)):
        st.markdown(f"**{t('What your loops get, exactly')}**")
        st.code("\n".join(rows), None, wrap_lines=True)
    if not headline:
        _what_would_tell(explanation)


def _what_would_tell(explanation: Explanation) -> None:
    if commands := wording.record_commands(explanation):
        st.markdown(t("To see what your program really delivers, record a run of it:"))
        st.code("\n".join(commands), None)
    if titles := [str(mistake.title) for mistake in explanation.looked_for]:
        st.caption(plain(t("Looked for: {mistakes}", mistakes=" · ".join(titles))))


def _chosen_loader(form: Form, explanation: Explanation) -> tuple[int, Loader]:
    loaders, first = wording.distinct(explanation.loaders), explanation.first_loader
    usual = next(
        n for n, each in enumerate(loaders) if first and (each.call.node, each.name) == (first.call.node, first.name)
    )
    st.session_state[_LOADER] = form["loader"] - 1 if 0 < (form["loader"] or 0) <= len(loaders) else usual

    def row(number: int) -> str:
        loader = loaders[number]
        line = t("line {line}", line=loader.call.line)
        return f"**{plain(loader.name)}** :gray[{line}]&ensp;{plain(wording.settings(loader))}"

    rows = [*map(row, range(len(loaders)))]
    number = st.radio(
        f"**{t('Your loaders')}**", range(len(loaders)), format_func=rows.__getitem__, key=_LOADER, width="stretch",
        on_change=lambda: form.change({"loader": st.session_state[_LOADER] + 1}),
    )  # fmt: skip
    return number, loaders[number]


def _shown(explanation: Explanation, loader: Loader, key: object) -> Shown:
    pipeline = explanation.pipeline(loader)
    if not pipeline.scenario:
        return Shown(pipeline, None, None, pipeline.refusal)
    lab = None if pipeline.description.departs else to_lab(pipeline.scenario)
    try:
        run = dressed(with_own_lines(explanation, pipeline), _PANELS)
    except InputError as error:
        return Shown(pipeline, None, lab, t("The stage can't draw this pipeline. {problem}", problem=error))
    return Shown(pipeline, run | {"id": hashlib.sha256(repr(key).encode(errors="replace")).hexdigest()[:16]}, lab, "")


def _watch(page: Page, shown: Shown) -> None:
    form, staged = page.form, shown.pipeline.staged
    if assumed := wording.assumed(shown.pipeline):
        st.caption(f"**{t('Assumed:')}** {plain(' '.join(assumed))}")
    if shown.refusal:
        st.info(plain(shown.refusal))
    with st.container(horizontal=True, vertical_alignment="center"):
        if shown.run and staged:
            query = LIBRARIES[staged.scenario.library].settings.write(vars(staged.scenario))
            link_to("pipeline", t("Open it with controls"), query)
        if shown.lab:
            link_to("shuffle", t("Measure its shuffle in the lab"), shown.lab.query)
        elif shown.pipeline.description.departs:
            st.caption(t("The lab can't grade it, because part of its order isn't known."))
    if shown.run and staged:
        start = {"follow": followed(form, staged.scenario)}
        component.show(VIEW, shown.run, key="player", step=form.step(len(shown.run["steps"]) - 1), memory=start)
        page.offer_offline("my-code.html", t("From files to batches"), VIEW, shown.run)


def _questions(form: Form, explanation: Explanation) -> None:
    st.markdown(f"**{t('What the code leaves open')}**")
    typed = st.text_input(
        str(FILES.label), ", ".join(map(str, form["files"])), placeholder="50000", help=str(FILES.hint)
    )
    try:
        if typed_sizes(typed) != form["files"]:
            form.change({"files": typed_sizes(typed)})
            st.rerun()
    except InputError as error:
        st.warning(plain(str(error)))
    if explanation.libraries != ["queues"]:
        form.show("world_size")
    form.show("by_class")
    st.divider()


def _finding(number: int, finding: Finding, explanation: Explanation, replace_text: Callable[[str], None]) -> None:
    with st.container(border=True, gap="xsmall"):
        line = t("line {line}", line=finding.fault.line)
        st.markdown(
            f":red[:material/error:] **{plain(finding.fault.seen)}** :gray[{line}]  \n{plain(finding.mistake.cause)}"
        )
        if fixed := explanation.fixed(finding):
            with st.container(horizontal=True, vertical_alignment="bottom", key=f"change-{number}"):
                st.html(_difference(explanation.code, fixed))
                words = plain(t("Fix: {remedy}", remedy=finding.fix.action))
                st.button(words, f"fix-{number}", on_click=replace_text, args=(fixed,), icon=":material/build:")
        else:
            st.markdown(f":green-badge[{t('Fix')}] {plain(str(finding.fix))}")


def _difference(before: str, after: str) -> str:
    rows = []
    for sign, number, line in edits.difference(before, after):
        tag = {"+": "ins", "-": "del", " ": "div"}[sign]
        rows.append(f"<{tag}><span>{number} {sign}</span><span>{html.escape(line)}</span></{tag}>")
    return f'<div class="difference">{"".join(rows)}</div>'
