"""Settings as web/player/common/form.js draws them, and the edits that come back from it.

An edit is a link too: the one in view, with `set.NAME=VALUE` added. So one that can't work changes nothing.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from pipeline_sim.core.controls import Caption, Group, Menu, Shortcut, control
from pipeline_sim.core.errors import ImpossibleSettings, InputError, quoted
from pipeline_sim.core.link import Settings
from pipeline_sim.core.words import t
from pipeline_sim.web.pages.reading import Query, Reading

Json = dict[str, Any]
EDIT = "set."


def split_edits(query: Query) -> tuple[dict[str, str], dict[str, str]]:
    """Return the link as it was, and the edits to it."""
    link = {name: text for name, text in query.items() if not name.startswith(EDIT)}
    return link, {name.removeprefix(EDIT): text for name, text in query.items() if name not in link}


def parsed(settings: Settings, edits: Query) -> dict[str, Any]:
    for name in edits.keys() - settings.defaults().keys():
        raise InputError(t("This page has no setting called {name}, so it was left out.", name=quoted(name)))
    return {name: settings[name].parse(text) for name, text in edits.items()}


def spelled(settings: Settings, changes: Mapping[str, Any]) -> dict[str, str]:
    return {name: settings[name].to_text(value) for name, value in changes.items()}


def problem(error: object, settings: Settings, edits: Query | None = None) -> Json:
    """Describe what is wrong. If other values would make it work, a button sets them, along with refused `edits`."""
    if not isinstance(error, ImpossibleSettings):
        return {"text": str(error), "way_out": None}
    changes = {**(edits or {}), **spelled(settings, error.way_out)}
    label = t("Use {changes}", changes=", ".join(f"{name} = {text}" for name, text in changes.items()))
    return {"text": str(error), "way_out": {"label": label, "changes": changes}}


def form(link: Reading, groups: Iterable[Group], unused: Container[str] = ()) -> list[Json]:
    """Lay out the controls that have a meaning, given the others, and that the link doesn't hide."""
    drawn = [
        {"title": group.title, "items": list(_items(link, group, unused))}
        for group in groups
        if link.visible(group.needs)
    ]
    return [group for group in drawn if group["items"]]


def _items(link: Reading, group: Group, unused: Container[str]) -> Iterator[Json]:
    def button(shortcut: Shortcut) -> Json:
        return {"label": shortcut.label, "changes": spelled(link.settings, shortcut.changes)}

    def allowed(shortcut: Shortcut) -> bool:
        return all(map(link.visible, shortcut.changes))

    for item in group.items:
        match item:
            case str() if item not in unused and link.visible(item):
                yield vars(control(link.settings[item], link[item]))
            case Caption():
                yield {"kind": "caption", "text": item.text}
            case Shortcut() if allowed(item):
                yield {"kind": "shortcut", **button(item)}
            case Menu() if allowed(item.options[item.chosen]):
                options = {name: button(option) for name, option in item.options.items()}
                yield {"kind": "menu", "label": item.label, "chosen": item.chosen, "options": options}
