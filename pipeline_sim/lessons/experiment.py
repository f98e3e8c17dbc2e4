"""The runs behind one part of a lesson, and the small language in which a lesson asks about them.

A reference names a measure or a setting: `lost`, `batch_of(b:2)`, or `eager.first_pool` for a run called eager.
A condition compares a reference with a literal or with another reference: `memory_mb <= 2`, `ending == 'hang'`.
"""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import t
from pipeline_sim.lessons.benches.base import Bench, Measure, Value

REFERENCE = re.compile(r"(?:([A-Za-z_]\w*)\.)?([A-Za-z_]\w*)(?:\(([\w:]+)\))?", re.ASCII)
_CONDITION = re.compile(r"([^\s=!<>]++)\s*+(==|!=|<=|>=|<|>)\s*+(.++)")
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt,
}  # fmt: skip


@dataclass(frozen=True)
class Reference:
    run: str | None
    name: str
    argument: str | None

    @classmethod
    def parse(cls, text: str) -> Self:
        if found := REFERENCE.fullmatch(text):
            return cls(*found.groups())
        raise InputError(t("{text} does not name a measure, as lost or batch(2) would.", text=quoted(text)))


@dataclass(frozen=True)
class Condition:
    subject: Reference
    sign: str
    target: Reference | Value

    @classmethod
    def parse(cls, text: str) -> Self:
        if found := _CONDITION.fullmatch(text.strip()):
            return cls(Reference.parse(found[1]), found[2], _target(found[3]))
        raise InputError(t("{text} is not a comparison, such as lost == 0.", text=quoted(text)))


def _target(text: str) -> Reference | Value:
    if re.fullmatch(r"'[^']*'|\"[^\"]*\"", text):
        return text[1:-1]
    if re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]+)?", text):
        return float(text) if "." in text else int(text)
    return text == "true" if text in ("true", "false") else Reference.parse(text)


@dataclass(frozen=True)
class Experiment:
    """A bench with its settings. Each of `runs` is a named set of changes to them."""

    bench: Bench
    settings: Mapping[str, Any]
    runs: Mapping[str, Mapping[str, Any]]

    def changed(self, changes: Mapping[str, Any]) -> Self:
        return replace(self, settings={**self.settings, **changes})

    def named(self, run: str | None) -> Self:
        """Return one of the runs, or with no name the experiment itself."""
        if run and run not in self.runs:
            raise InputError(t("There is no run called {name}.", name=quoted(run)))
        return self.changed(self.runs[run]) if run else self

    def result(self) -> Any:
        return self.bench.run(self.settings)

    def value(self, reference: Reference | Value) -> Value:
        if not isinstance(reference, Reference):
            return reference
        run = self.named(reference.run)
        measure = run.measure(reference)
        if reference.name not in self.bench.measures:
            return measure.of(run.settings[reference.name])
        arguments = [measure.argument.parse(reference.argument or "")] if measure.argument else []
        return measure.of(run.result(), *arguments)

    def measure(self, reference: Reference) -> Measure:
        """Return the measure of that name. A setting counts as a measure of itself."""
        name, bench = reference.name, self.bench
        if name in bench.measures:
            measure = bench.measures[name]
        elif name in bench.fields:
            field = bench.fields[name]
            measure = Measure(field.label or name, lambda it: field.to_text(it) if isinstance(it, tuple) else it)
        else:
            words = {"name": quoted(name), "known": ", ".join(bench.measures)}
            raise InputError(t("{name} is neither a setting nor a measure. The measures are {known}.", **words))
        if bool(measure.argument) != bool(reference.argument):
            spelling = f"{name}({measure.argument.name})" if measure.argument else name
            raise InputError(t("Write this measure as {spelling}.", spelling=spelling))
        return measure

    def holds(self, condition: Condition) -> bool:
        value, target = self.value(condition.subject), self.value(condition.target)
        known = self.measure(condition.subject).words
        if known and target not in known:
            words = {"name": condition.subject.name, "value": quoted(target), "known": ", ".join(known)}
            raise InputError(t("{name} is never {value}. It is one of {known}.", **words))
        if value is None or target is None:
            return False
        if isinstance(value, str) != isinstance(target, str):
            words = {"value": quoted(value), "target": quoted(target)}
            raise InputError(t("{value} and {target} can't be compared: they are different kinds of value.", **words))
        if condition.sign not in ("==", "!=") and isinstance(value, str):
            raise InputError(t("{sign} compares only numbers.", sign=condition.sign))
        return _COMPARISONS[condition.sign](value, target)

    def absence(self, reference: Reference) -> str:
        """Say why a reference has no value."""
        if reference.name not in self.bench.measures:
            return t("{name} is not set.", name=reference.name)
        what = str(self.measure(reference).absent).replace("{argument}", reference.argument or "")
        return f"{what} {self.bench.shortfall(self.named(reference.run).result())}".strip()

    def label(self, reference: Reference) -> str:
        return str(self.measure(reference).label).replace("{argument}", reference.argument or "")

    def spell(self, reference: Reference, value: Value) -> str:
        """Return one of a measure's values as a learner reads it."""
        if value is None:
            return "–"
        if isinstance(value, bool):
            return t("yes") if value else t("no")
        if isinstance(value, str):
            return str(self.measure(reference).words.get(value, value))
        return f"{value:,.12g}"
