"""The course: its contents, or one part of a lesson with its bench. web/player/lessons/page.js draws this."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.core.controls import control
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.link import IN_BROWSER
from pipeline_sim.core.words import t
from pipeline_sim.lessons.course import load_course
from pipeline_sim.lessons.experiment import Experiment
from pipeline_sim.lessons.lesson import Challenge, Prediction
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.libraries.tf_data.ops import Zip
from pipeline_sim.libraries.tf_data.scenario import CHAINS
from pipeline_sim.web.lessons import benches, cards
from pipeline_sim.web.lessons.place import Place, locate
from pipeline_sim.web.pages import forms
from pipeline_sim.web.pages.forms import Json
from pipeline_sim.web.pages.reading import Query, Reading

VIEW = "lessons/page.js"


def payload(query: Query) -> Json:
    """Return all that the page shows for a link. Nothing of an answer is in it until it is to be shown."""
    query, edits = forms.split_edits(query)
    place = locate(load_course(), query)
    link = Reading(place.settings, query)
    if edits and place.lesson:
        try:
            link = _edited(place, link, edits)
        except InputError as error:
            link.report(error)
    shown = _part(place, link) if place.lesson else _contents(place, link)
    return shown | {
        "title": place.title,
        "link": link.settings.write(link.values) | link.kept,
        "edits": edits,
        "start": {},
        "problems": [forms.problem(text, link.settings) for text in link.problems],
    }


def _edited(place: Place, link: Reading, edits: Query) -> Reading:
    """Return the link after some edits. One that was made on the stage is refused if it would take the stage away."""
    experiment, settings = place.part.experiment, link.settings
    fixed = experiment.settings.keys() - link.values.keys()  # the stage sends all its chains, edited or not
    changes = forms.parsed(settings, {name: text for name, text in edits.items() if name not in fixed})
    values = {name: value for name, value in link.values.items() if name not in settings.fleeting} | changes
    view = {name: link.query[name] for name in IN_BROWSER if name in link.query}
    after = Reading(settings, settings.write(values) | link.kept | view)
    if changes.keys() - set(_boxes(place, link)):
        trial = Reading(settings, after.query)  # so that nothing is reported twice
        benches.shown(place.part, experiment.changed(place.changes(trial.values)), trial)
    return after


def _contents(place: Place, link: Reading) -> Json:
    for problem in [place.problem] if place.problem else place.course.problems:
        link.report(problem)
    contents = cards.contents(place.course, () if place.problem else link["homework"])
    return {"id": "contents", "contents": contents, "hideable": {}, "spoiler": ""}


def _part(place: Place, link: Reading) -> Json:
    part, card = place.part, _card(place, link.values) | {"homework": link["homework"]}
    running = isinstance(part, Challenge) or link["guess"] is not None
    offered = [name for name in _boxes(place, link) if running and name not in _needed(place)]
    return {
        "id": card["id"],
        "card": card,
        "bench": _bench(place, link) if running else None,
        "debrief": cards.debrief(place, part) if isinstance(part, Prediction) and "verdict" in card else None,
        "hideable": {name: str(link.settings[name].label or name) for name in offered},
        "spoiler": _spoiler(card),
    }


def _card(place: Place, values: Mapping[str, Any]) -> Json:
    part = place.part
    if isinstance(part, Challenge):
        return cards.challenge(place, part, place.changes(values), values["homework"])
    assert isinstance(part, Prediction)
    if values["guess"] is None:
        return cards.question(place, part)
    return (cards.guessed if values["watching"] else cards.answered)(place, part, values["guess"])


def _spoiler(card: Json) -> str:
    """The warning that Share shows above the link."""
    if card.get("moral"):
        return t("This link shows your solution. To pose the challenge, press Undo my changes before you share it.")
    if "verdict" in card:
        return t("This link shows the answer. To pose the question, share it before guessing.")
    return t("This link skips the guess. To pose the question, share it before guessing.") if "guess" in card else ""


def _bench(place: Place, link: Reading) -> Json:
    part, changes = place.part, place.changes(link.values)
    experiment, boxes, locked = part.experiment.changed(changes), _boxes(place, link), _locked(place, link)
    bench, watching = benches.bench(part, experiment, link), link.values.get("watching")
    if view := bench.get("view"):
        view["data"] = view["data"] | {"locked": locked} | (view.get("unspoilt", {}) if watching else {})
    idle, unchanged = _idle(experiment), {name: value for name, value in link.values.items() if name not in changes}
    controls = {
        "boxes": [
            vars(control(link.settings[name], link[name])) | {"idle": name in idle}
            for name in boxes
            if name not in locked
        ],
        "onStage": len(boxes) < len(part.controls),
        "undo": link.settings.write(unchanged) | link.kept if changes else None,
    }
    if link.hidden:
        bench["link"] = None
    return bench | {"controls": controls if part.controls or changes else None}


def _boxes(place: Place, link: Reading) -> list[str]:
    """Return the part's controls. A chain that can be edited on the stage needs no box."""
    experiment = place.part.experiment.changed(place.changes(link.values))
    on_stage = experiment.bench.name == "tf.data" and not set(_chains(experiment)) & set(_locked(place, link))
    return [name for name in place.part.controls if not (on_stage and name in CHAINS)]


def _chains(experiment: Experiment) -> list[str]:
    settings = experiment.settings
    branches = ("worker0", "worker1") if settings["worker0"] is not None else ("train", "validation")
    return ["ops", *["labels"] * (Zip() in settings["ops"]), *(name for name in branches if settings[name] is not None)]


def _needed(place: Place) -> list[str]:
    return list(place.part.solution) if isinstance(place.part, Challenge) else []


def _locked(place: Place, link: Reading) -> list[str]:
    """A link can't hide what a challenge's solution needs, and the stage can't edit what the part doesn't offer."""
    settings = place.part.experiment.settings
    fixed = [name for name in settings if name not in link.values]
    if "train" in fixed and not settings["train"] and settings["validation"] is None:
        fixed.remove("train")  # with one loop, every edit goes to the trunk
    return [name for name in link.hidden if name not in _needed(place)] + fixed


def _idle(experiment: Experiment) -> tuple[str, ...]:
    """Return the settings that the others leave without a meaning."""
    library = LIBRARIES.get(experiment.bench.library)
    return library.unused(experiment.settings) if library else ()
