"""Python in the browser as a host of the pages in web/pages/. player/site/worker.js calls it, and so does the build."""

import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from pipeline_sim.core import link
from pipeline_sim.core.words import Text, speaking, t
from pipeline_sim.web import results
from pipeline_sim.web.pages.forms import EDIT, split_edits

Json = dict[str, Any]
Query = dict[str, str]
HOME = "pipeline"
SERVER_VIEW = "site/server.js"
_RESULTS_KEPT = 24


@dataclass(frozen=True)
class Page:
    label: Text
    needs_server: Text | None = None  # why; without it, web/pages/ has a module of the page's name


PAGES = {
    HOME: Page(Text("Pipeline")),
    "layout": Page(Text("Bytes to picture")),
    "shuffle": Page(Text("Shuffle lab"), Text("The shuffle lab runs up to millions of records, so it needs a server.")),
    "feeding": Page(Text("Feeding"), Text("Changing the feeding model's settings needs a server.")),
    "check": Page(Text("Check"), Text("Checking your own code, error or log needs a server.")),
    "questions": Page(Text("Questions")),
    "lessons": Page(Text("Lessons")),
}


def answer(name: str, query: Query) -> Json:
    """Return the view for a link, with its data."""
    page = PAGES[name]
    if page.needs_server:
        return _elsewhere(str(page.needs_server))
    if query.get(f"{EDIT}data", query.get("data")) == "own":
        return _elsewhere(t("Opening your own files needs a server."), query)
    at_the_door = name == HOME and link.is_bare(query)
    module = import_module(f"pipeline_sim.web.pages.{'door' if at_the_door else name}")
    try:
        data = module.payload(query)
    except ModuleNotFoundError as error:
        if error.name != "PIL":
            raise
        return _elsewhere(t("Resizing a picture, or storing it as PNG or JPEG, needs a server."), query)
    return {"view": module.VIEW, "title": data.get("title", ""), "data": data}


def _elsewhere(why: str, query: Query | None = None) -> Json:
    data: Json = {"id": "server", "why": why}
    if query:
        before, edits = split_edits(query)
        data["link"] = before | edits
    return {"view": SERVER_VIEW, "title": "", "data": data}


def share(page: str, query: Query, hidden: list[str]) -> Json:
    from pipeline_sim.web.sharing import shared  # most visits never need a QR code

    at_the_door = link.is_bare(query)  # which a version would turn into the stage
    return shared(page if at_the_door else link.address(page, query, hidden))


def start() -> Callable[[str], str]:
    """Return the function that answers the page's messages, which are JSON."""
    calls: dict[str, Callable[..., Json]] = {"answer": answer, "share": share}
    recent: dict[Hashable, Any] = {}

    def kept(key: Hashable, make: Callable[[], Any], _private: bool) -> Any:
        result = recent[key] = recent.pop(key) if key in recent else make()
        if len(recent) > _RESULTS_KEPT:
            del recent[next(iter(recent))]
        return result

    def reply(message: str) -> str:
        name, language, *arguments = json.loads(message)
        with speaking(language):
            return json.dumps(calls[name](*arguments), separators=(",", ":"))

    results.keep_in(kept)
    return reply
