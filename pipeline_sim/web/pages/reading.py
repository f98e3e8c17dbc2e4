"""A link as a page reads it: its settings, the controls that it hides, and what is wrong with it."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.fields import Field, Whole
from pipeline_sim.core.link import EVERY_CONTROL, Settings
from pipeline_sim.core.words import t

Query = Mapping[str, str]
_MOST_PROBLEMS_SHOWN = 12
_ABOUT_THE_PAGE = ("v", "lang", "hide")


class Reading:
    def __init__(self, settings: Settings, query: Query) -> None:
        self.settings, self.query = settings, query
        self.carried = {name: text for name, text in query.items() if settings.carries(name)}
        self.values, problems = settings.read(query)
        self.hidden = [name for name in query.get("hide", "").split(",") if name]
        if self.hidden == [EVERY_CONTROL]:
            self.hidden = list(self.values)
        for name in sorted(set(self.hidden) - self.values.keys()):
            self.hidden.remove(name)
            problems.append(t("hide names {name}, which is not a control on this page.", name=quoted(name)))
        self.problems = problems[:_MOST_PROBLEMS_SHOWN]
        if more := problems[_MOST_PROBLEMS_SHOWN:]:
            self.problems.append(t("The link has {count} more problems.", count=len(more)))

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    @property
    def kept(self) -> dict[str, str]:
        """The parameters that stay in the link through every edit."""
        return self.carried | {name: self.query[name] for name in _ABOUT_THE_PAGE if name in self.query}

    def report(self, problem: object) -> None:
        self.problems.append(str(problem))

    def step(self, last: int) -> int:
        """Return the step that the link asks for, in a walk-through whose steps run from 0 to `last`."""
        return int(self.view(Whole("step", 0, 0, last)))

    def view(self, field: Field) -> Any:
        """Return a parameter that the browser keeps up to date by itself."""
        try:
            return field.parse(self.query[field.name]) if field.name in self.query else field.default
        except InputError as error:
            self.report(t("{problem} Showing {default} instead.", problem=error, default=field.to_text(field.default)))
            return field.default

    def visible(self, *names: str) -> bool:
        """Say whether the link leaves any of these controls in view."""
        return any(name not in self.hidden for name in names)
