"""One question's answer: the mistake's cause, and its example before and after the fix."""

from collections.abc import Sequence
from difflib import ndiff

import numpy as np

from pipeline_sim.core.fields import Whole
from pipeline_sim.core.mistakes import ANY, Example, Fix, Mistake, with_symptom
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

LONGEST_CHANGE = 4  # lines. A longer one is easier to read in the whole program, beside the run after the fix


def answer(mistake: Mistake, link: Reading) -> Json:
    example = mistake.example_in(link["library"]) or mistake.example_in(ANY)
    library = example.library if example else link["library"]
    runs = dict.fromkeys(each.library for each in mistake.examples if each.page == "pipeline")
    told = {
        "id": f"{mistake.name} {library} {link['fixed']}",
        "start": {},
        "question": str(mistake.question),
        "cause": str(mistake.cause),
        "fixes": _described(mistake.fixes_in(library)),
        "messages": [] if runs else mistake.messages[:2],
        "library": library,
        "libraries": {name: str(LIBRARY.options[name]) for name in runs},
        "changes": [],
        "symptom": next((name for name in mistake.symptoms if name != "other" and len(with_symptom(name)) > 1), None),
    }
    if not example:
        return told
    return told | (_on_stage(mistake, example, link) if example.page == "pipeline" else _in_pictures(example))


def _described(fixes: Sequence[Fix]) -> list[Json]:
    """A fix names its library only where the others are for a different one."""
    titles = LIBRARY.options if len({fix.library for fix in fixes} - {ANY}) > 1 else {}
    return [
        {
            "action": str(fix.action),
            "detail": f"{fix.detail} {fix.cost}".strip(),
            "library": str(titles.get(fix.library, "")),
        }
        for fix in fixes
    ]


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
        "onward": {"label": t("Open this with every control"), "page": "pipeline", "query": query},
    }
    if not after:
        return told
    action = offers[0]["action"]
    fixes = sorted(mistake.fixes_in(example.library), key=lambda fix: str(fix.action) != action)
    lines = _compared(*(run["code"]["text"].splitlines() for run in (before, after)))
    changes = [(mark, code) for mark, code in lines if mark != " "]
    return told | {
        "fixes": _described(fixes),
        "changes": changes if len(changes) <= LONGEST_CHANGE else [],
    }


def _run(query: Query) -> Stage:
    library = library_in(query)
    return staged(library.scenario(library.settings.read(query)[0]), panels=("code",))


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
        "listing": _compared(made.recipe.code(TORCH), made.right.code(TORCH)),
    }


def _compared(before: list[str], after: list[str]) -> list[tuple[str, str]]:
    """Mark each line as one that goes (-), comes (+) or stays."""
    return [(line[0], line[2:]) for line in ndiff(before, after) if line[0] != "?" and line[2:].strip()]
