"""A lesson as one HTML file: the page's own view, with every answer made in advance. See player/lessons/offline.js."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.core.link import IN_BROWSER
from pipeline_sim.lessons.course import Course
from pipeline_sim.lessons.lesson import Challenge, Lesson, Prediction
from pipeline_sim.web import offline
from pipeline_sim.web.lessons import benches, cards
from pipeline_sim.web.lessons.place import FIRST, NO_GUESS, Json, Place
from pipeline_sim.web.pages.reading import Reading


def page(course: Course, lesson: Lesson, on_screen: Mapping[str, Any] | None = None) -> str:
    """Return the lesson's questions, runs and explanations, in the current language.

    It opens on its first question, or else as `on_screen` says: a link's settings, with its view's memory.
    """
    given = dict(on_screen or {})
    start = {"part": given.get("part", FIRST), "guess": given.get("guess"), "watching": given.get("watching", False)}
    parts = {name: _part(Place(course, lesson, name), given if name == start["part"] else {}) for name in lesson.parts}
    data = {"id": "lesson", "parts": parts, "start": start}
    return offline.page("lessons/offline.js", data, Place(course, lesson, FIRST).title)


def _part(place: Place, given: Mapping[str, Any]) -> Json:
    link = Reading(place.settings, place.settings.write(given))
    part, changes = place.part, place.changes(link.values)
    changed = "\n".join(f"{name} = {link.settings[name].to_text(value)}" for name, value in changes.items())
    bench: Json = benches.bench(part, part.experiment.changed(changes), link) | {"link": None, "changed": changed}
    if view := bench.get("view"):
        view["start"] |= {name: given[name] for name in IN_BROWSER if name in given}
    if isinstance(part, Challenge):
        return {"card": cards.challenge(place, part, changes) | {"needsApp": True}, "bench": bench}
    assert isinstance(part, Prediction)
    guesses = range(NO_GUESS, len(part.options) + 1)
    return {
        "card": cards.question(place, part),
        "watching": [cards.guessed(place, part, guess) for guess in guesses],
        "answered": [cards.answered(place, part, guess) for guess in guesses],
        "debrief": cards.debrief(place, part),
        "bench": bench | {"needsApp": bool(part.controls)},
    }
