"""Homework: the lessons that a link assigns, and a student's results. Both are stored formats: see docs/teaching.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.fields import Field
from pipeline_sim.core.words import t
from pipeline_sim.lessons.course import Course
from pipeline_sim.lessons.goals import standings
from pipeline_sim.lessons.lesson import Challenge

FORMAT, VERSION = "pipeline-sim results", 1


@dataclass(frozen=True)
class LessonNames(Field):
    """Some of the `known` lessons, between commas."""

    known: tuple[str, ...]

    def expected(self) -> str:
        return t("some of {options}, between commas", options=", ".join(self.known))

    def accepts(self, value: Any) -> bool:
        return isinstance(value, tuple) and all(name in self.known for name in value)

    def from_text(self, text: str) -> tuple[str, ...]:
        names = tuple(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))
        for name in names:
            if name not in self.known:
                words = {"name": quoted(name), "known": ", ".join(self.known)}
                raise InputError(t("There is no lesson called {name}. There are: {known}.", **words))
        return names

    def to_text(self, value: tuple[str, ...]) -> str:
        return ",".join(value)


def assignment(course: Course) -> LessonNames:
    return LessonNames("homework", (), tuple(course.lessons))


@dataclass(frozen=True)
class Results:
    """What a student hands in. The browser writes it: see player/lessons/homework.js."""

    student: str
    assigned: tuple[str, ...]
    solved: Mapping[str, Mapping[str, str]]  # by lesson, the changed settings as a link spells them

    @classmethod
    def read(cls, document: Mapping[str, Any]) -> Self:
        if document.get("format") != FORMAT:
            raise InputError(t("This is not a results file."))
        if type(document.get("version")) is not int or document["version"] != VERSION:
            raise InputError(t("This app reads only version {version}.", version=VERSION))
        student, assigned, solved = map(document.get, ("student", "assigned", "solved"))
        if not isinstance(student, str):
            raise _damaged("student")
        if not (isinstance(assigned, list) and all(isinstance(name, str) for name in assigned)):
            raise _damaged("assigned")
        if not (isinstance(solved, dict) and all(map(_are_settings, solved.values()))):
            raise _damaged("solved")
        return cls(student, tuple(assigned), solved)


def _are_settings(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(text, str) for text in value.values())


def _damaged(name: str) -> InputError:
    return InputError(t("The field {name} is missing, or is not as the app wrote it.", name=name))


def objection(challenge: Challenge, settings: Mapping[str, str]) -> str:
    """Run a student's settings again, and say why they don't solve the challenge. Empty if they do."""
    fields = challenge.experiment.bench.fields
    for name in settings:
        if name not in challenge.adjustable:
            return t("{name} is not one of this challenge's controls.", name=quoted(name))
    try:
        changes = {name: fields[name].parse(text) for name, text in settings.items()}
    except InputError as error:
        return str(error)
    return " ".join(dict.fromkeys(each.sentence for each in standings(challenge, changes) if not each.met))
