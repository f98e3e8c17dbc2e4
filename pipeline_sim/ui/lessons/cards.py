"""What the browser gets to draw. See player/lessons/types.js. An answer is not sent until there has been a guess."""

from collections.abc import Iterable, Mapping
from typing import Any

from pipeline_sim.errors import InputError
from pipeline_sim.lessons import Challenge, Course, Prediction
from pipeline_sim.lessons.experiment import Condition, Experiment
from pipeline_sim.lessons.lesson import Term
from pipeline_sim.lessons.prose import Prose
from pipeline_sim.ui.lessons.place import Place
from pipeline_sim.words import Text

Json = dict[str, Any]
_WANTED: dict[str, Text | str] = {
    "==": "{value}",
    "!=": Text("not {value}"),
    "<=": Text("at most {value}"),
    ">=": Text("at least {value}"),
    "<": Text("under {value}"),
    ">": Text("over {value}"),
}


def contents(course: Course) -> Json:
    lessons = [
        {"name": name, "title": lesson.title.line(), "summary": lesson.summary.line(), "parts": list(lesson.parts)}
        for name, lesson in course.lessons.items()
    ]
    return {"id": "contents", "lessons": lessons}


def question(place: Place, part: Prediction, guess: int | None) -> Json:
    experiment = part.experiment
    card = _card(place, "asked" if guess is None else "answered") | {
        "question": part.question.paragraphs(experiment),
        "code": part.code,
        "options": [option.text.line(experiment) for option in part.options],
    }
    if guess is None:
        return card | {"terms": _terms(place, _asked(part), part.code)}
    why = part.options[guess - 1].why if guess else None
    right = next(number for number, option in enumerate(part.options, 1) if part.is_right(option))
    return card | {"verdict": {"guess": guess, "right": right, "why": why.paragraphs(experiment) if why else []}}


def debrief(place: Place, part: Prediction) -> Json:
    told = [part.watch, part.explanation, *(option.why for option in part.options if option.why)]
    already = _used(place, _asked(part), part.code)
    return _card(place, "debrief") | {
        "explanation": part.explanation.paragraphs(part.experiment),
        "terms": _terms(place, [*_asked(part), *told], part.code, folded=already),
    }


def watch(part: Prediction) -> Json:
    return {"id": "watch", "watch": part.watch.line(part.experiment)}


def table(part: Prediction) -> Json:
    return {"id": "table", "rows": [[cell.line(part.experiment) for cell in row] for row in part.table]}


def challenge(place: Place, part: Challenge, changes: Mapping[str, Any]) -> Json:
    start, now = part.experiment, part.experiment.changed(changes)
    goal = [_condition(condition, start, now) for condition in part.goal]
    met = all(condition["met"] for condition in goal)
    told = [part.task, part.hint, part.moral]
    return _card(place, "challenge") | {
        "task": part.task.paragraphs(start),
        "code": part.code,
        "goal": goal,
        "hint": part.hint.paragraphs(start),
        "solution": [f"{name} = {start.bench.fields[name].to_text(value)}" for name, value in part.solution.items()],
        "moral": part.moral.paragraphs(start) if met else None,
        "terms": _terms(place, told, " ".join(part.controls), folded=place.lesson.terms if place.lesson else ()),
    }


def _card(place: Place, kind: str) -> Json:
    assert place.lesson
    return {
        "id": f"{place.lesson.name}/{place.part_name}/{kind}",
        "lesson": place.lesson.name,
        "part": place.part_name,
        "parts": list(place.lesson.parts),
        "back": place.neighbour(-1),
        "next": place.neighbour(1),
    }


def _condition(condition: Condition, start: Experiment, now: Experiment) -> Json:
    subject = condition.subject
    try:
        value, target, met = now.value(subject), now.value(condition.target), now.holds(condition)
        now.result()  # a condition on a setting is not met by settings that can't run
    except InputError:
        value, target, met = None, start.value(condition.target), False
    return {
        "label": start.label(subject),
        "wanted": str(_WANTED[condition.sign]).format(value=start.spell(subject, target)),
        "now": start.spell(subject, value),
        "met": met,
    }


def _asked(part: Prediction) -> list[Prose]:
    return [part.question, *(option.text for option in part.options)]


def _used(place: Place, texts: Iterable[Prose], code: str) -> list[Term]:
    """Return the terms of the whole course that some text uses. A lesson's own definition outranks another's."""
    assert place.lesson
    english = " ".join([code, *(text.versions["en"] for text in texts)])
    terms: dict[str, Term] = {}
    for lesson in (place.lesson, *place.course.lessons.values()):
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
