"""Where in the course a link points. The settings that a link may carry depend on that."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pipeline_sim.core.fields import Choice, Field, Switch, Whole, Words
from pipeline_sim.core.link import VIEW_PARAMETERS, Settings
from pipeline_sim.core.words import Text, t
from pipeline_sim.lessons.benches.feeding import FEEDING
from pipeline_sim.lessons.course import CONTENTS, Course
from pipeline_sim.lessons.homework import assignment
from pipeline_sim.lessons.lesson import Lesson, Part, Prediction
from pipeline_sim.web.feeding import settings as feeding

FIRST = "1"
NO_GUESS = 0  # the teacher has gone on without a vote
WATCHING = Switch("watching", False)  # there is a guess, and no answer yet
Json = dict[str, Any]


@dataclass(frozen=True)
class Place:
    course: Course
    lesson: Lesson | None  # None on the contents
    part_name: str
    problem: str = ""  # why the lesson that the link names is not in the course
    unread: tuple[str, ...] = ()  # the link's parameters, which only that lesson could judge

    @property
    def part(self) -> Part:
        assert self.lesson
        return self.lesson.parts[self.part_name]

    @property
    def title(self) -> str:
        if not self.lesson:
            return t("How does data reach a model?")
        return t("Lesson {number}: {title}", number=self.course.number(self.lesson), title=self.lesson.title.bare())

    @property
    def settings(self) -> Settings:
        if self.problem:
            return Settings(tuple(Words(name, "", 10_000) for name in self.unread))
        fields: list[Field] = [Choice("lesson", CONTENTS, dict.fromkeys((CONTENTS, *self.course.lessons), ""))]
        fields.append(Choice("part", FIRST, dict.fromkeys(self.lesson.parts if self.lesson else FIRST, "")))
        if self.lesson:
            if isinstance(self.part, Prediction):
                fields += [Whole("guess", None, NO_GUESS, len(self.part.options), Text("no guess yet")), WATCHING]
            fields += self._adjustable()
            if self.part.experiment.bench is FEEDING:
                fields += [feeding.SETTINGS["way"], feeding.SETTINGS["moment"]]
        return Settings((*fields, assignment(self.course)), fleeting=("choices",))

    def changes(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Return what the learner has changed on the bench."""
        return {field.name: values[field.name] for field in self._adjustable() if values[field.name] != field.default}

    def following(self, homework: tuple[str, ...]) -> dict[str, str]:
        """Return the link's settings for the next part. After the homework or the track come the contents."""
        assert self.lesson
        names = homework if self.lesson.name in homework else self.course.track(self.lesson.track)
        stops = [(name, part) for name in names for part in self.course.lessons[name].parts]
        after = stops[stops.index((self.lesson.name, self.part_name)) + 1 :]
        return dict(zip(("lesson", "part"), after[0], strict=True)) if after else {}

    def _adjustable(self) -> list[Field]:
        """A challenge must be met with its controls. After a prediction, a Fix button may change anything."""
        assert self.lesson
        experiment = self.part.experiment
        names = experiment.bench.fields if isinstance(self.part, Prediction) else self.lesson.challenge.adjustable
        return [replace(experiment.bench.fields[name], default=experiment.settings[name]) for name in names]


def locate(course: Course, query: Mapping[str, str]) -> Place:
    """Fall back on the contents, or on a lesson's first part. The form then reports what the link got wrong."""
    name, part = query.get("lesson", ""), query.get("part", FIRST)
    lesson = course.lessons.get(name)
    if not lesson and name in course.broken:
        names = dict.fromkeys([*query, *query.get("hide", "").split(",")])
        unread = tuple(each for each in names if each and each not in VIEW_PARAMETERS)
        return Place(course, None, FIRST, course.broken[name], unread)
    return Place(course, lesson, part if lesson and part in lesson.parts else FIRST)
