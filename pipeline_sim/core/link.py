"""Settings as the query of a link. Links are a stored format: see docs/formats.md before changing a name or default."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from pipeline_sim.core.caching import cached_property
from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.fields import Counts, Field
from pipeline_sim.core.words import t

VERSION = "1"
PRESET = "preset"
EVERY_CONTROL = "all"  # as the value of hide
# These describe the view, not the run, and mean the same on every page.
IN_BROWSER = ("step", "follow", "point")  # the browser keeps these up to date, without telling the server
VIEW_PARAMETERS = ("v", "lang", "hide", *IN_BROWSER)
POINT = Counts("point", (), 10**6, 4)  # what is pointed at in a picture. Each view has its own numbering
# Community Cloud shows the app in a frame with this in its path. That address is blank once the app sleeps.
_INNER_FRAME = "/~/+"
# Mail, chat and course sites add these to links that pass through them.
TRACKERS = ("utm_", "fbclid", "gclid", "mc_", "spm", "embed")

Values = dict[str, Any]


@dataclass(frozen=True)
class Settings:
    """A page's settings. With `presets`, the field named "preset" chooses the defaults of the others."""

    fields: tuple[Field, ...]
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    fleeting: tuple[str, ...] = ()  # settings that return to their defaults when a widget is edited
    always: tuple[str, ...] = ()  # settings that a link spells even at their defaults
    carried: str = ""  # parameters that start like this are not settings, and stay in the link through every edit

    def __getitem__(self, name: str) -> Field:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    def carries(self, name: str) -> bool:
        return bool(self.carried) and name.startswith(self.carried)

    def defaults(self, preset: str | None = None) -> Values:
        values = {field.name: field.default for field in self.fields}
        if not self.presets:
            return values
        preset = preset or values[PRESET]
        return values | dict(self.presets[preset]) | {PRESET: preset}

    def read(self, query: Mapping[str, str]) -> tuple[Values, list[str]]:
        """Return every setting's value, and a message for each part of the query that could not be used."""
        given: Values = {}
        refused: dict[str, InputError] = {}
        problems = []
        if query.get("v", VERSION) != VERSION:
            problems.append(
                t(
                    "The link has v={version}, but this app reads version 1, so it may show another run.",
                    version=quoted(query["v"]),
                )
            )
        for name, text in query.items():
            if name in VIEW_PARAMETERS or name.startswith(TRACKERS) or self.carries(name):
                continue
            try:
                given[name] = self[name].parse(text)
            except KeyError:
                problems.append(t("This page has no setting called {name}, so it was left out.", name=quoted(name)))
            except InputError as error:
                refused[name] = error
        values = self.defaults(given.get(PRESET)) | given
        for name, refusal in refused.items():
            default = quoted(self[name].to_text(values[name]))
            problems.append(t("{problem} Showing {default} instead.", problem=refusal, default=default))
        return values, problems

    def write(self, values: Mapping[str, Any]) -> dict[str, str]:
        """Return the shortest query that reads back as these values. Missing ones keep their defaults."""
        defaults = self.defaults(values.get(PRESET))
        if self.presets:
            defaults[PRESET] = self[PRESET].default
        chosen = defaults | dict(values)
        return {
            field.name: field.to_text(chosen[field.name])
            for field in self.fields
            if chosen[field.name] != defaults[field.name] or field.name in self.always
        }


def is_bare(query: Mapping[str, str]) -> bool:
    """Say whether a link asks for nothing but a language."""
    return all(name == "lang" or name.startswith(TRACKERS) for name in query)


def address(page: str, query: Mapping[str, str], hidden: Iterable[str] = ()) -> str:
    """Return a readable, versioned link to a page."""
    parameters = {"v": VERSION} | {name: text for name, text in query.items() if name not in ("v", "hide")}
    if hide := ",".join(hidden):
        parameters["hide"] = hide
    return f"{page.replace(_INNER_FRAME, '', 1)}?{urlencode(parameters, safe=',()=')}"
