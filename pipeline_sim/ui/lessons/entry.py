"""Puts the page together: the contents, or a card beside its bench."""

from collections.abc import Callable
from copy import copy
from pathlib import Path
from typing import Any

import streamlit as st

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import t
from pipeline_sim.lessons.lesson import Challenge, Prediction
from pipeline_sim.ui import component, downloads, shuffle
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.lessons import benches
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import Page
from pipeline_sim.web.lessons import cards, offline
from pipeline_sim.web.lessons.place import Json, Place

_STYLES = Path(__file__).with_name("page.css"), Path(shuffle.__file__).with_name("page.css")
_WHEREABOUTS = ("lesson", "part", "guess", "watching", "homework")


def draw(page: Page, place: Place) -> None:
    form = page.form
    for style in _STYLES:
        st.html(style)
    go, homework = _mover(form), () if place.problem else form["homework"]
    if not (lesson := place.lesson):
        for problem in [place.problem] if place.problem else place.course.problems:
            form.report(problem)
        component.show("lessons/contents.js", cards.contents(place.course, homework), key="contents", on_message=go)
        return
    back = t("My homework") if homework else t("All lessons")
    page.tools.button(back, icon=":material/apps:", type="tertiary", on_click=go, args=({},))
    card, part = _card(form, place) | {"homework": homework}, place.part
    with st.container(key="lesson"):
        component.show("lessons/card.js", card, key="card", on_message=go)
        if isinstance(part, Challenge) or form["guess"] is not None:
            _bench(form, place)
        if isinstance(part, Prediction) and "verdict" in card:
            component.show("lessons/debrief.js", cards.debrief(place, part), key="debrief", on_message=go)
    page.share_warning = _spoiler(card)
    page.downloads.append(
        lambda: downloads.offer_page(
            f"{lesson.name}.html", lambda: offline.page(place.course, lesson, form.values | page.on_screen)
        )
    )


def _card(form: Form, place: Place) -> Json:
    part = place.part
    if isinstance(part, Challenge):
        return cards.challenge(place, part, place.changes(form.values), form["homework"])
    assert isinstance(part, Prediction)
    if form["guess"] is None:
        return cards.question(place, part)
    return (cards.guessed if form["watching"] else cards.answered)(place, part, form["guess"])


def _spoiler(card: Json) -> str:
    if card.get("moral"):
        return t("This link shows your solution. To pose the challenge, press Undo my changes before you share it.")
    if "verdict" in card:
        return t("This link shows the answer. To pose the question, share it before guessing.")
    return t("This link skips the guess. To pose the question, share it before guessing.") if "guess" in card else ""


def _mover(form: Form) -> Callable[[Any], None]:
    """Return the callback that goes to a place in the course, with its bench as the lesson sets it."""

    def go(there: Any) -> None:
        if not isinstance(there, dict):
            return
        stays = "part" in there and all(there.get(name) == form.values.get(name) for name in ("lesson", "part"))
        if stays and "guess" in there and form.values.get("guess") is not None:
            form.change({"watching": bool(there.get("watching"))})  # the bench stays as the learner has it
            return
        # Hidden controls belong to one part, and the next has others.
        kept = {name: st.query_params.get(name) for name in ("v", "lang", "homework", *["hide"] * stays)}
        query = kept | {name: there[name] for name in _WHEREABOUTS if name in there}
        texts = {name: "true" if value is True else str(value) for name, value in query.items() if value is not None}
        st.query_params.from_dict({name: text for name, text in texts.items() if text})

    return go


def _bench(form: Form, place: Place) -> None:
    part, changes = place.part, place.changes(form.values)
    experiment, plain_link = part.experiment.changed(changes), not form.hidden
    needed = list(part.solution) if isinstance(part, Challenge) else []
    form = _unhidden(form, place, needed)
    # The key gives each part a new player, even where two parts have the same settings.
    with st.container(key=f"bench-{form['lesson']}-{place.part_name}"):
        if isinstance(part, Prediction):
            component.show("lessons/watch.js", cards.watch(part), key="watch")
        if part.controls or changes:
            with st.container(horizontal=True, vertical_alignment="bottom", key="controls"):
                benches.controls(form, part, experiment)
                here = {name: form[name] for name in (*_WHEREABOUTS, "way", "moment") if name in form.values}
                st.button(
                    t("Undo my changes"),
                    icon=":material/undo:",
                    type="tertiary",
                    disabled=not changes,
                    on_click=form.replace,
                    args=(here,),
                )
        for name in needed:
            form.offered.pop(name, None)
        try:
            query = benches.draw(form, part, experiment)
            if plain_link:
                benches.link(experiment, query)
        except InputError as error:
            st.error(plain(error), icon=":material/error:")
        if isinstance(part, Prediction) and part.table:
            component.show("lessons/table.js", cards.table(part), key="table")


def _unhidden(form: Form, place: Place, needed: list[str]) -> Form:
    """A link can't hide what a challenge's solution needs, and the stage can't edit what the part doesn't offer."""
    seen = copy(form)
    settings = place.part.experiment.settings
    fixed = [name for name in settings if name not in form.values]
    if "train" in fixed and not settings["train"] and settings["validation"] is None:
        fixed.remove("train")  # with one loop, every edit goes to the trunk
    seen.hidden = [name for name in form.hidden if name not in needed] + fixed
    return seen
