"""A lesson as one HTML file, made of the page's own views. See player/lessons/offline.js."""

from collections.abc import Iterator, Mapping
from typing import Any

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import t
from pipeline_sim.feeding import Setup, Way
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.lessons.benches import STAGES
from pipeline_sim.lessons.course import Course
from pipeline_sim.lessons.experiment import Experiment
from pipeline_sim.lessons.lesson import Challenge, Lesson, Part, Prediction
from pipeline_sim.shuffle.chart_data import group_names
from pipeline_sim.web import offline
from pipeline_sim.web.feeding.comparison import COMPARISON, STEPS
from pipeline_sim.web.feeding.drawing import comparison_data
from pipeline_sim.web.layout import payloads
from pipeline_sim.web.lessons import benches, cards
from pipeline_sim.web.lessons.place import FIRST, NO_GUESS, Json, Place
from pipeline_sim.web.palette import PALETTE
from pipeline_sim.web.shuffle.picture import Figure
from pipeline_sim.web.shuffle.plot import plots
from pipeline_sim.web.stage import VIEW, staged

_CARD, _DEBRIEF, _EXHIBIT = "lessons/card.js", "lessons/debrief.js", "lessons/exhibit.js"


def page(course: Course, lesson: Lesson, on_screen: Mapping[str, Any] | None = None) -> str:
    """Return the lesson's questions, runs and explanations, in the current language.

    It opens on its first question, or else as `on_screen` says: a link's settings, with its view's memory.
    """
    given = dict(on_screen or {})
    start = {"part": given.get("part", FIRST), "guess": given.get("guess"), "watching": given.get("watching", False)}
    parts = {}
    for name in lesson.parts:
        place = Place(course, lesson, name)
        parts[name] = _part(place, place.settings.defaults() | (given if name == start["part"] else {}))
    inner = {_CARD, _DEBRIEF, *(view["entry"] for part in parts.values() for view in part["bench"])}
    data = {"id": "lesson", "parts": parts, "start": start}
    return offline.page_of_views("lessons/offline.js", sorted(inner), data, Place(course, lesson, FIRST).title)


def _part(place: Place, values: Mapping[str, Any]) -> Json:
    part, changes = place.part, place.changes(values)
    try:
        bench = list(_bench(part, part.experiment.changed(changes), values))
    except InputError as error:
        bench = [_view(_EXHIBIT, {"id": "refusal", "text": str(error)})]
    if changes:  # no control shows them here
        fields = part.experiment.bench.fields
        changed = "\n".join(f"{name} = {fields[name].to_text(value)}" for name, value in changes.items())
        bench.insert(0, _view(_EXHIBIT, {"id": "changes", "text": t("Changed before saving"), "code": changed}))
    if isinstance(part, Challenge):
        return {"card": cards.challenge(place, part, changes) | {"needsApp": True}, "bench": bench}
    assert isinstance(part, Prediction)
    note = t("Changing the settings needs the live app.") if part.controls else ""
    bench.insert(0, _view("lessons/watch.js", cards.watch(part) | {"note": note}))
    if part.table:
        bench.append(_view("lessons/table.js", cards.table(part)))
    guesses = range(NO_GUESS, len(part.options) + 1)
    return {
        "card": cards.question(place, part),
        "watching": [cards.guessed(place, part, guess) for guess in guesses],
        "answered": [cards.answered(place, part, guess) for guess in guesses],
        "debrief": cards.debrief(place, part),
        "bench": bench,
    }


def _view(entry: str, data: Mapping[str, Any], **start: Any) -> Json:
    return {"entry": entry, "data": data, "start": {"step": 0} | start}


def _bench(part: Part, experiment: Experiment, values: Mapping[str, Any]) -> Iterator[Json]:
    memory = {name: values[name] for name in ("step", "follow", "point") if name in values}
    if experiment.bench in STAGES:
        if "console" in part.show:
            heading = t("What the programmer sees")
            yield _view(_EXHIBIT, {"id": "console", "text": heading, "code": benches.console(experiment.result())})
        run = staged(experiment.result().scenario, panels=part.show)
        yield _view(VIEW, run, **{"follow": part.follow} | memory) | {"whileWatching": benches.UNSPOILT}
    elif experiment.bench.name == "shuffle":
        yield _view(_EXHIBIT, _charts(part, experiment))
    elif experiment.bench.name == "layout":
        name = benches.layout_view(part)
        yield _view(f"layout/{name}.js", payloads.sample_payload(name, experiment.settings), **memory)
    else:
        step = STEPS.index((Way(values["way"]), Moment(values["moment"])))
        yield _view(COMPARISON, comparison_data(Setup(**experiment.settings)), step=step)


def _charts(part: Part, experiment: Experiment) -> Json:
    ran = experiment.result()
    panels = [(f"{title} · {figures}", cells) for title, figures, cells in benches.charts_of(ran)]
    return {
        "id": "charts",
        "plots": plots(Figure("batches", panels, ran.data.records)),
        "classes": list(zip(group_names(ran.data.classes), PALETTE, strict=False)),
        "code": ran.loader.code() if "code" in part.show else "",
    }
