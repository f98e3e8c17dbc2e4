"""The stage with all its settings. web/player/stage/page.js draws this."""

from collections.abc import Iterator, Sequence
from typing import Any

from pipeline_sim.core.controls import Group, control
from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import ImpossibleSettings, InputError
from pipeline_sim.core.fields import declared
from pipeline_sim.core.library import Library
from pipeline_sim.core.link import IN_BROWSER, PRESET
from pipeline_sim.core.mistakes import SYMPTOMS, Mistake, with_symptom
from pipeline_sim.core.presets import MANY_SEEDS
from pipeline_sim.core.words import t
from pipeline_sim.libraries.registry import LIBRARY, library_in
from pipeline_sim.shuffle.links import to_lab
from pipeline_sim.stage.staging import Stage
from pipeline_sim.web.pages import comparing, forms
from pipeline_sim.web.pages.forms import Json
from pipeline_sim.web.pages.reading import Query, Reading
from pipeline_sim.web.stage import followed, over_many_seeds, scenario_of, staged

VIEW = "stage/page.js"
COMPARE = "compare"  # an edit that is no setting: true pins the run as A, and false lets it go


def payload(query: Query, files: Sequence[DataFile] = ()) -> Json:
    """Return all that the page shows for a link. `files` are the viewer's own, if the host has any."""
    query, edits = forms.split_edits(query)
    link = _read(query)
    try:
        page = _page(_edited(link, edits, files) if edits else link, files)
    except InputError as error:
        page = _page(link, files)
        page["problems"].append(forms.problem(error, link.settings, edits))
    return page | {"edits": edits}


def _read(query: Query) -> Reading:
    return Reading(library_in(query).settings, query)


def _edited(link: Reading, edits: Query, files: Sequence[DataFile]) -> Reading:
    """Return the link after some edits. Those that would take a working run off the stage are refused."""
    changes = forms.parsed(link.settings, {name: text for name, text in edits.items() if name != COMPARE})
    kept = {"data": "own"} if link["data"] == "own" else {}
    values = (kept if PRESET in changes else link.values) | changes
    view = {name: link.query[name] for name in IN_BROWSER if name in link.query}
    after = _read(link.settings.write(values) | link.kept | view)
    error = _failure(after, files)
    if isinstance(error, ImpossibleSettings) and error.way_out.keys() == {"choices"}:
        after = _read(link.settings.write(values | error.way_out) | link.kept | view)
        number = len(error.way_out["choices"].replace(",", " ").split()) + 1
        after.report(t("Move {number} is not possible now, so your moves stop just before it.", number=number))
    elif error and changes.get("data") != "own" and not _failure(link, files):
        raise error
    if COMPARE in edits:
        after.carried = comparing.pin(after, files) if edits[COMPARE] == "true" else {}
    return after


def _failure(link: Reading, files: Sequence[DataFile]) -> InputError | None:
    try:
        staged(*scenario_of(link.values, files))
    except InputError as error:
        return error
    return None


def _page(link: Reading, files: Sequence[DataFile]) -> Json:
    library = library_in(link.query)
    run, failures = None, []
    try:
        run, start = _run(link, files)
    except InputError as error:
        failures.append(_with_way_out(link, error))
        start = {name: int(text) for name in IN_BROWSER if (text := link.query.get(name, "")).isdecimal()}
    settings = link.settings.write(link.values)
    unused = library.unused(link.values) + ("files",) * (link["data"] == "own")
    groups = list(library.groups(link.values))
    return {
        "id": run["id"] if run else "",
        "link": settings | link.kept,
        "settings": settings,
        "kept": link.kept | ({"data": "own"} if link["data"] == "own" else {}),
        "start": start,
        "problems": [*(forms.problem(text, link.settings) for text in link.problems), *failures],
        "library": vars(control(LIBRARY, library.name)) if link.visible(LIBRARY.name) else None,
        "introduction": str(library.introduction),
        "examples": _examples(link, library) if link.visible(PRESET) else None,
        "form": forms.form(link, groups, unused),
        "comparing": bool(link.carried) if len(link.hidden) < len(link.values) else None,
        "hideable": dict(_hideable(link, groups, unused)),
        "symptom": _symptom(link.values.get("symptom", "none"), library),
        "links": [] if link.hidden else list(_links(link, files) if run else ()),
        "run": run,
    }


def _run(link: Reading, files: Sequence[DataFile]) -> tuple[Stage, dict[str, Any]]:
    """Return the run, and the step and the followed record to start at."""
    scenario, used = scenario_of(link.values, files)
    run = staged(scenario, used) | {"family": f"{scenario.library} {link[PRESET]}", "locked": link.hidden}
    if scenario.damaged_record is None and any(file.damaged for file in used):
        run["remarks"] = [*run["remarks"], t("A file is damaged. A real reader would fail there; here it just ends.")]
    if link[MANY_SEEDS.name]:
        run["positions"] = over_many_seeds(scenario, used)
    if pinned := comparing.pinned_run(link, files):
        run |= {"pinned": pinned, "id": run["id"] + pinned["id"]}
    longest = sum(len(each["steps"]) - 1 for each in (run, pinned) if each)
    return run, {"step": link.step(longest), "follow": followed(link, scenario)}


def _with_way_out(link: Reading, error: InputError) -> Json:
    problem = forms.problem(error, link.settings)
    if not problem["way_out"] and link.visible(PRESET) and link["data"] != "own":
        problem["way_out"] = {"label": t("Go back to the example"), "changes": {PRESET: link[PRESET]}}
    return problem


def _examples(link: Reading, library: Library) -> Json:
    """The menu of examples. A mistake is in it only while it is on the stage, and an edited run is no example."""
    menu = vars(control(link.settings[PRESET], link[PRESET]))
    defaults = link.settings.defaults(link[PRESET])
    if any(link[name] != defaults[name] for name in declared(library.kind) if name != "choices"):
        menu |= {"value": "", "options": {"": t("Your own settings")} | menu["options"]}
    shown = {name for name in menu["options"] if name not in library.mistakes or name == menu["value"]}
    return menu | {"options": {name: title for name, title in menu["options"].items() if name in shown}}


def _symptom(name: str, library: Library) -> Json | None:
    def described(mistake: Mistake) -> Json:
        example = mistake.example_in(library.name)
        return {
            "title": str(mistake.title),
            "cause": str(mistake.cause),
            "fixes": [f"{LIBRARY.options.get(fix.library, t('Fix'))}: {fix}" for fix in mistake.fixes],
            "link": example and {"label": t("See it run"), "page": example.page, "query": example.query},
        }

    if name not in SYMPTOMS:
        return None
    return {"title": str(SYMPTOMS[name].title), "mistakes": [described(each) for each in with_symptom(name)]}


def _links(link: Reading, files: Sequence[DataFile]) -> Iterator[Json]:
    yield {"label": t("Common mistakes, as questions"), "page": "questions", "query": {}}
    if lab := to_lab(scenario_of(link.values, files)[0]):
        label = t("Try it on {count:,} records in the shuffle lab", count=lab.scaled.scenario.total)
        yield {"label": label, "hint": lab.scaled.sentence, "page": "shuffle", "query": lab.query}


def _hideable(link: Reading, groups: Sequence[Group], unused: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The controls that Share offers to hide, with their labels."""
    named = [item for group in groups for item in group.items if isinstance(item, str) and item not in unused]
    for name in LIBRARY.name, PRESET, *named:
        yield name, str(link.settings[name].label or name)
