"""What the browser gets to draw. See player/lessons/types.js. An answer is not sent until it is to be shown."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from pipeline_sim.lessons.course import Course
from pipeline_sim.lessons.goals import standings
from pipeline_sim.lessons.homework import FORMAT, VERSION
from pipeline_sim.lessons.lesson import Challenge, Prediction, Term
from pipeline_sim.lessons.prose import Prose
from pipeline_sim.lessons.tracks import TRACKS
from pipeline_sim.web.lessons.place import Json, Place
from pipeline_sim.web.lessons.stills import still


def contents(course: Course, homework: tuple[str, ...]) -> Json:
    lessons = [
        {
            "name": name,
            "number": course.number(lesson),
            "title": lesson.title.line(),
            "summary": lesson.summary.line(),
            "parts": list(lesson.parts),
        }
        for name, lesson in course.lessons.items()
    ]
    tracks = [
        {"title": str(track.title), "about": str(track.about), "names": names}
        for name, track in TRACKS.items()
        if (names := course.track(name))
    ]
    results = {"format": FORMAT, "version": VERSION}
    return {"id": "contents", "lessons": lessons, "tracks": tracks, "homework": homework, "results": results}


def question(place: Place, part: Prediction) -> Json:
    return _posed(place, part, "asked") | {"still": still(part), "terms": _terms(place, _asked(part), part.code)}


def guessed(place: Place, part: Prediction, guess: int) -> Json:
    return _posed(place, part, "watching") | {"guess": guess}


def answered(place: Place, part: Prediction, guess: int) -> Json:
    why = part.options[guess - 1].why if guess else None
    right = next(number for number, option in enumerate(part.options, 1) if part.is_right(option))
    verdict = {"right": right, "why": why.paragraphs(part.experiment) if why else []}
    return _posed(place, part, "answered") | {"guess": guess, "verdict": verdict}


def _posed(place: Place, part: Prediction, phase: str) -> Json:
    return _card(place, phase) | {
        "question": part.question.paragraphs(part.experiment),
        "code": part.code,
        "options": [option.text.line(part.experiment) for option in part.options],
    }


def debrief(place: Place, part: Prediction) -> Json:
    told = [part.watch, part.explanation, *(option.why for option in part.options if option.why)]
    already = _used(place, _asked(part), part.code)
    return _card(place, "debrief") | {
        "explanation": part.explanation.paragraphs(part.experiment),
        "terms": _terms(place, [*_asked(part), *told], part.code, folded=already),
    }


def challenge(place: Place, part: Challenge, changes: Mapping[str, Any], homework: tuple[str, ...] = ()) -> Json:
    start, goal = part.experiment, standings(part, changes)
    met = all(standing.met for standing in goal)
    told = [part.task, part.hint, part.moral]
    return _card(place, "challenge", homework) | {
        "task": part.task.paragraphs(start),
        "code": part.code,
        "goal": [*map(asdict, goal)],
        "changes": {name: start.bench.fields[name].to_text(value) for name, value in changes.items()},
        "hint": part.hint.paragraphs(start),
        "solution": [f"{name} = {start.bench.fields[name].to_text(value)}" for name, value in part.solution.items()],
        "moral": part.moral.paragraphs(start) if met else None,
        "terms": _terms(place, told, " ".join(part.controls), folded=place.lesson.terms if place.lesson else ()),
    }


def _card(place: Place, kind: str, homework: tuple[str, ...] = ()) -> Json:
    assert place.lesson
    return {
        "id": f"{place.lesson.name}/{place.part_name}/{kind}",
        "lesson": place.lesson.name,
        "part": place.part_name,
        "parts": list(place.lesson.parts),
        "next": place.following(homework),
    }


def _asked(part: Prediction) -> list[Prose]:
    return [part.question, *(option.text for option in part.options)]


def _used(place: Place, texts: Iterable[Prose], code: str) -> list[Term]:
    """Return the terms of the whole course that some text uses. The nearest lesson's definition wins."""
    assert place.lesson
    english = " ".join([code, *(text.versions["en"] for text in texts)])
    terms: dict[str, Term] = {}
    lessons = place.course.lessons
    for lesson in (place.lesson, *map(lessons.__getitem__, place.course.track(place.lesson.track)), *lessons.values()):
        for term in lesson.terms:
            terms.setdefault(term.name.versions["en"], term)
    return [term for term in terms.values() if term.appears_in(english)]


def _terms(place: Place, texts: Iterable[Prose], code: str, folded: Iterable[Term] = ()) -> list[Json]:
    """Terms that this lesson introduces are in plain view. Those of other lessons are one press away."""
    assert place.lesson
    new = [term for term in place.lesson.terms if term not in list(folded)]
    return [
        {"name": term.name.line(), "means": term.means.line(), "fresh": term in new}
        for term in _used(place, texts, code)
    ]
