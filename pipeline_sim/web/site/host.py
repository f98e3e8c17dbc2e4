"""Python in the browser as a host of the pages in web/pages/. player/site/worker.js calls it, and so does the build."""

import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from pipeline_sim.core import link
from pipeline_sim.core.words import Text, speaking, t
from pipeline_sim.web import results

Json = dict[str, Any]
Query = dict[str, str]
SERVER_VIEW = "site/server.js"
_RESULTS_KEPT = 24


@dataclass(frozen=True)
class Page:
    label: Text
    needs_server: Text | None = None  # why; without it, web/pages/ has a module of the page's name


PAGES = {
    "pipeline": Page(Text("Pipeline")),
    "layout": Page(Text("Bytes to picture"), Text("This page needs a server.")),
    "shuffle": Page(Text("Shuffle lab"), Text("The shuffle lab runs up to millions of records, so it needs a server.")),
    "feeding": Page(Text("Feeding"), Text("Changing the feeding model's settings needs a server.")),
    "check": Page(Text("Check"), Text("Checking your own code, error or log needs a server.")),
    "lessons": Page(Text("Lessons"), Text("This page needs a server.")),
}


def answer(name: str, query: Query) -> Json:
    """Return the view for a link, with its data."""
    page = PAGES[name]
    if page.needs_server:
        return _elsewhere(page, str(page.needs_server))
    if query.get("data") == "own":
        return _elsewhere(page, t("Opening your own files needs a server."))
    module = import_module(f"pipeline_sim.web.pages.{name}")
    data = module.payload(query)
    return {"view": module.VIEW, "title": data.get("title") or str(page.label), "data": data}


def _elsewhere(page: Page, why: str) -> Json:
    return {"view": SERVER_VIEW, "title": str(page.label), "data": {"id": "server", "why": why}}


def share(page: str, query: Query, hidden: list[str]) -> Json:
    from pipeline_sim.web.sharing import shared  # most visits never need a QR code

    return shared(link.address(page, query, hidden))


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
