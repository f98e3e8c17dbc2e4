"""How some settings stand against each condition of a challenge, and why one is not met."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import Text, t
from pipeline_sim.lessons.benches.base import Value
from pipeline_sim.lessons.experiment import Condition, Experiment, Reference
from pipeline_sim.lessons.lesson import Challenge

_WANTED: dict[str, Text | str] = {
    "==": "{value}",
    "!=": Text("not {value}"),
    "<=": Text("at most {value}"),
    ">=": Text("at least {value}"),
    "<": Text("under {value}"),
    ">": Text("over {value}"),
}


@dataclass(frozen=True)
class Standing:
    label: str
    wanted: str
    now: str  # empty if there is nothing to measure
    met: bool
    why: str  # it is not met

    @property
    def sentence(self) -> str:
        if not self.now:
            return self.why
        return t("{label}: {now}, but the goal is {wanted}.", label=self.label, now=self.now, wanted=self.wanted)


def standings(challenge: Challenge, changes: Mapping[str, Any]) -> list[Standing]:
    return [_standing(condition, challenge, changes) for condition in challenge.goal]


def _standing(condition: Condition, challenge: Challenge, changes: Mapping[str, Any]) -> Standing:
    subject, start = condition.subject, challenge.experiment
    now = start.changed(changes)
    try:
        now.result()  # a condition on a setting is not met by settings that can't run
        if challenge.never_ends(changes):
            raise InputError(t("repeat() with no count never ends, so the program would never finish an epoch."))
        value, target, met = now.value(subject), now.value(condition.target), now.holds(condition)
        why = "" if met else _why(condition, now, value, target)
    except InputError as error:
        value, target, met, why = None, start.value(condition.target), False, str(error)
    wanted = str(_WANTED[condition.sign]).format(value=start.spell(subject, target))
    return Standing(start.label(subject), wanted, "" if value is None else start.spell(subject, value), met, why)


def _why(condition: Condition, now: Experiment, value: Value, target: Value) -> str:
    if value is None or target is None:
        absent = condition.subject if value is None else condition.target
        assert isinstance(absent, Reference)
        return now.absence(absent)
    if isinstance(value, str | bool) or isinstance(target, str | bool) or condition.sign == "!=":
        return ""  # the two values side by side say all
    too_high = value > target or (value == target and condition.sign == "<")
    return t("Too high.") if too_high else t("Too low.")
