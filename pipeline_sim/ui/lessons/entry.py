"""Puts the page together: the contents, or a card beside its bench."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from pipeline_sim.errors import InputError
from pipeline_sim.lessons import Challenge, Prediction
from pipeline_sim.ui import component, shuffle
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.lessons import benches, cards
from pipeline_sim.ui.lessons.place import Place
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import Page
from pipeline_sim.words import t

_STYLES = Path(__file__).with_name("page.css"), Path(shuffle.__file__).with_name("page.css")
_WHEREABOUTS = ("lesson", "part", "guess")


def title(place: Place) -> str:
    if not place.lesson:
        return t("How does data reach a model?")
    number = list(place.course.lessons).index(place.lesson.name) + 1
    return plain(t("Lesson {number}: {title}", number=number, title=place.lesson.title.bare()))


def draw(page: Page, place: Place) -> None:
    form = page.form
    for style in _STYLES:
        st.html(style)
    go = _mover(form)
    if not place.lesson:
        for problem in place.course.problems:
            form.report(problem)
        component.show("lessons/contents.js", cards.contents(place.course), key="contents", on_message=go)
        return
    page.tools.button(t("All lessons"), icon=":material/apps:", type="tertiary", on_click=go, args=({},))
    part = place.part
    with st.container(key="lesson"):
        if isinstance(part, Challenge):
            card = cards.challenge(place, part, place.changes(form.values))
            component.show("lessons/card.js", card, key="card", on_message=go)
            _bench(form, place)
        elif isinstance(part, Prediction):
            component.show("lessons/card.js", cards.question(place, part, form["guess"]), key="card", on_message=go)
            if form["guess"] is not None:
                _bench(form, place)
                component.show("lessons/debrief.js", cards.debrief(place, part), key="debrief", on_message=go)
                page.keepsakes.append(
                    lambda: st.warning(t("This link shows the answer. To pose the question, share it before guessing."))
                )


def _mover(form: Form) -> Callable[[Any], None]:
    """Return the callback that goes to a place in the course, with its bench as the lesson sets it."""

    def go(there: Any) -> None:
        if isinstance(there, dict):
            kept = {name: st.query_params[name] for name in ("v", "lang") if name in st.query_params}
            # Hidden controls belong to one part, and the next has others.
            if form.hidden and (there.get("lesson"), there.get("part")) == (form["lesson"], form["part"]):
                kept["hide"] = ",".join(form.hidden)
            st.query_params.from_dict({name: str(there[name]) for name in _WHEREABOUTS if name in there} | kept)

    return go


def _bench(form: Form, place: Place) -> None:
    part, changes = place.part, place.changes(form.values)
    experiment = part.experiment.changed(changes)
    # The key gives each part a new player, even where two parts have the same settings.
    with st.container(key=f"bench-{form['lesson']}-{place.part_name}"):
        if isinstance(part, Prediction):
            component.show("lessons/watch.js", cards.watch(part), key="watch")
        if part.controls or changes:
            with st.container(horizontal=True, vertical_alignment="bottom", key="controls"):
                for name in part.controls:
                    form.show(name, disabled=name in benches.idle_controls(experiment))
                here = {name: form[name] for name in _WHEREABOUTS if name in form.values}
                st.button(
                    t("Undo my changes"),
                    icon=":material/undo:",
                    type="tertiary",
                    disabled=not changes,
                    on_click=form.replace,
                    args=(here,),
                )
        try:
            benches.draw(form, part, experiment)
        except InputError as error:
            st.error(plain(error), icon=":material/error:")
        if isinstance(part, Prediction) and part.table:
            component.show("lessons/table.js", cards.table(part), key="table")
