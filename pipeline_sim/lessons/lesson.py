"""A lesson: some predictions, and then a challenge."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pipeline_sim.lessons.experiment import Condition, Experiment
from pipeline_sim.lessons.prose import Prose

CHALLENGE = "challenge"


@dataclass(frozen=True)
class Term:
    name: Prose
    means: Prose

    def appears_in(self, english: str) -> bool:
        name = re.escape(self.name.versions["en"])
        return bool(re.search(rf"(?<!\w){name}(e?s)?(?!\w)", " ".join(english.split()), re.IGNORECASE))


@dataclass(frozen=True, kw_only=True)
class Part:
    """One screen of a lesson."""

    experiment: Experiment
    controls: tuple[str, ...]
    show: tuple[str, ...]  # some of the bench's views
    follow: int | None  # the record to ring on the stage
    code: str
    claims: tuple[Condition, ...]  # what the prose says about the runs without quoting a figure


@dataclass(frozen=True)
class Option:
    text: Prose
    when: tuple[Condition, ...]  # it is the right answer if all of these hold
    why: Prose | None  # shown to whoever picks it


@dataclass(frozen=True, kw_only=True)
class Prediction(Part):
    question: Prose
    still: str | None  # the run that is drawn with the question: "" for its own, and None for no picture
    options: tuple[Option, ...]
    watch: Prose
    explanation: Prose
    table: tuple[tuple[Prose, ...], ...]

    def is_right(self, option: Option) -> bool:
        return all(map(self.experiment.holds, option.when))


@dataclass(frozen=True, kw_only=True)
class Challenge(Part):
    task: Prose
    goal: tuple[Condition, ...]
    hint: Prose
    solution: Mapping[str, Any]  # one of the many that may pass
    moral: Prose

    @property
    def adjustable(self) -> tuple[str, ...]:
        """Return the settings that the learner may change. The stage sets `choices` where they pick who moves."""
        return tuple(name for name in self.experiment.bench.fields if name in (*self.controls, "choices"))

    def never_ends(self, changes: Mapping[str, Any]) -> bool:
        """The stage cuts an endless loop short, so its measures count only if the lesson's own solution is endless."""
        now, solved = (self.experiment.changed(each) for each in (changes, self.solution))
        return now.bench.endless(now.result()) and not solved.bench.endless(solved.result())

    def is_met(self, changes: Mapping[str, Any]) -> bool:
        return not self.never_ends(changes) and all(map(self.experiment.changed(changes).holds, self.goal))


@dataclass(frozen=True)
class Lesson:
    name: str  # in links and in stored progress
    title: Prose
    summary: Prose
    track: str
    terms: tuple[Term, ...]
    predictions: tuple[Prediction, ...]
    challenge: Challenge
    file_problems: tuple[str, ...] = ()  # faults that don't keep a stored lesson from opening

    @property
    def parts(self) -> dict[str, Part]:
        """Return the parts in order, by the names that links use."""
        numbered: dict[str, Part] = {str(number): part for number, part in enumerate(self.predictions, 1)}
        return numbered | {CHALLENGE: self.challenge}
