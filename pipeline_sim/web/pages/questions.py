"""The catalogue of mistakes as a list of questions, or one of them answered. web/player/questions/ draws it."""

from collections.abc import Iterable

from pipeline_sim.core.fields import Choice, Switch, Words
from pipeline_sim.core.link import Settings
from pipeline_sim.core.mistakes import ANY, MISTAKES, SYMPTOMS, TOPICS, Mistake, search, with_symptom
from pipeline_sim.core.words import t
from pipeline_sim.libraries.registry import LIBRARY
from pipeline_sim.web.pages.answers import answer
from pipeline_sim.web.pages.forms import Json
from pipeline_sim.web.pages.reading import Query, Reading

VIEW = "questions/main.js"
LIST = "all"  # in a link, in place of a question's or a symptom's name
LONGEST_SEARCH = 1000
SETTINGS = Settings((
    Choice("question", LIST, dict.fromkeys((LIST, *MISTAKES), "")),
    Choice("library", ANY, dict.fromkeys((ANY, *LIBRARY.options), "")),
    Switch("fixed", False),
    Choice("symptom", LIST, dict.fromkeys((LIST, *SYMPTOMS), "")),
    Words("search", "", LONGEST_SEARCH),
))  # fmt: skip


def payload(query: Query) -> Json:
    link = Reading(SETTINGS, query)
    mistake = MISTAKES.get(link["question"])
    shown = answer(mistake, link) if mistake else _list(link["search"].strip(), link["symptom"])
    return shown | {"link": SETTINGS.write(link.values) | link.kept, "problems": link.problems}


def _list(words: str, symptom: str) -> Json:
    """Questions with something to watch are in view. The rest are mostly error messages, which people search for."""
    topics = [
        {"title": str(title), "entries": _entries(each for each in mistakes if each.examples)}
        for title, mistakes in TOPICS.items()
    ]
    return {
        "id": "list",
        "start": {},
        "search": words,
        "longest": LONGEST_SEARCH,
        "found": _found(words, symptom),
        "topics": [topic for topic in topics if topic["entries"]],
        "others": _entries(each for each in MISTAKES.values() if not each.examples),
        "check": {"label": t("Paste your code or error into Check"), "page": "check", "query": {}},
    }


def _found(words: str, symptom: str) -> Json | None:
    if words:
        found = search(words)
        said = t("These questions come closest:") if found else t("No question has those words. Try others.")
    elif symptom in SYMPTOMS:
        found, said = with_symptom(symptom), t("{symptom}: any of these can cause it.", symptom=SYMPTOMS[symptom].title)
    else:
        return None
    return {"said": said, "entries": _entries(found)}


def _entries(mistakes: Iterable[Mistake]) -> list[Json]:
    return [
        {"name": each.name, "question": str(each.question), "title": str(each.title), "libraries": _libraries(each)}
        for each in mistakes
    ]


def _libraries(mistake: Mistake) -> list[str]:
    named = dict.fromkeys(fix.library for fix in mistake.fixes)
    return [] if ANY in named else [str(LIBRARY.options[name]) for name in named if name in LIBRARY.options]
