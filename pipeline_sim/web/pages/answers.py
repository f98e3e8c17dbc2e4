"""One question's answer: the mistake's cause, and its example before and after the fix."""

from difflib import ndiff

import numpy as np

from pipeline_sim.core.fields import Whole
from pipeline_sim.core.link import PRESET
from pipeline_sim.core.mistakes import ANY, Example, Fix, Mistake
from pipeline_sim.core.words import t
from pipeline_sim.formats import samples
from pipeline_sim.formats.png import png_url
from pipeline_sim.layout.cifar_records import CifarRecords
from pipeline_sim.layout.dialects import TORCH
from pipeline_sim.layout.mistakes import Recipe, mistakes
from pipeline_sim.libraries.registry import LIBRARY, library_in
from pipeline_sim.stage.staging import Stage
from pipeline_sim.web.pages.forms import Json
from pipeline_sim.web.pages.reading import Query, Reading
from pipeline_sim.web.stage import staged


def answer(mistake: Mistake, link: Reading) -> Json:
    example = mistake.example_in(link["library"]) or mistake.example_in(ANY)
    library = example.library if example else link["library"]
    runs = dict.fromkeys(each.library for each in mistake.examples if each.page == "pipeline")
    told = {
        "id": f"{mistake.name} {library} {link['fixed']}",
        "start": {},
        "question": str(mistake.question),
        "cause": str(mistake.cause),
        "fixes": [_fix(fix, named=library == ANY) for fix in mistake.fixes_in(library)],
        "messages": [] if example else mistake.messages[:2],
        "library": library,
        "libraries": {name: str(LIBRARY.options[name]) for name in runs},
        "changes": [],
    }
    if not example:
        return told
    return told | (_on_stage(mistake, example, link) if example.page == "pipeline" else _in_pictures(example))


def _fix(fix: Fix, named: bool) -> Json:
    library = str(LIBRARY.options.get(fix.library, "")) if named else ""
    return {"action": str(fix.action), "detail": f"{fix.detail} {fix.cost}".strip(), "library": library}


def _on_stage(mistake: Mistake, example: Example, link: Reading) -> Json:
    """The fix is the first that the stage itself offers for this mistake, so it is known to work on this run."""
    before = _run(example.query)
    faults = before["trouble"]["faults"] if before["trouble"] else []
    offers = [fix for fault in faults if fault["mistake"] == mistake.name for fix in fault["fixes"] if fix["changes"]]
    mended = example.query | offers[0]["changes"] if offers else None
    after = _run(mended) if mended else None
    query, shown = (mended, after) if mended and after and link["fixed"] else (example.query, before)
    last = len(shown["steps"]) - 1
    told = {
        "before": before,
        "after": after,
        "fixed": shown is after,
        "start": {"step": link.view(Whole("step", next(iter(shown["stops"]), last), 0, last))},
        "onward": {"label": t("Open this with every control"), "page": "pipeline", "query": _shortest(query)},
    }
    if not after:
        return told
    action = offers[0]["action"]
    fixes = sorted(mistake.fixes_in(example.library), key=lambda fix: str(fix.action) != action)
    return told | {
        "fixes": [_fix(fix, named=False) for fix in fixes],
        "changes": _changes(*(run["code"]["text"].splitlines() for run in (before, after))),
    }


def _run(query: Query) -> Stage:
    library = library_in(query)
    return staged(library.scenario(library.settings.read(query)[0]), panels=("code",))


def _shortest(query: Query) -> dict[str, str]:
    settings = library_in(query).settings
    return {name: query[name] for name in (LIBRARY.name, PRESET) if name in query} | settings.write(settings.read(query)[0])


def _in_pictures(example: Example) -> Json:
    onward = {"label": t("See it in Bytes to picture"), "page": example.page, "query": example.query}
    if example.query.get("view") != "mistakes":
        return {"onward": onward}
    made = mistakes(CifarRecords(samples.cifar10(), 0))[int(example.query.get("step", 0))]

    def pictures(recipe: Recipe) -> list[str]:
        cuts = (np.frombuffer(made.cut(recipe, index), np.uint8) for index in made.shown()[::3])
        return [png_url(cut[recipe.index_map()]) for cut in cuts]

    return {
        "onward": onward,
        "pictures": [pictures(made.recipe), pictures(made.right)],
        "listing": _changes(made.recipe.code(TORCH), made.right.code(TORCH), whole=True),
    }


def _changes(before: list[str], after: list[str], whole: bool = False) -> list[tuple[str, str]]:
    """Return the lines that go (-) and come (+), and with `whole` those that stay."""
    marks = "-+ " if whole else "-+"
    return [(line[0], line[2:].strip()) for line in ndiff(before, after) if line[0] in marks and line[2:].strip()]
