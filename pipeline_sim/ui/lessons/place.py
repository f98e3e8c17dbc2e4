"""Where in the course a link points. The settings that a link may carry depend on that."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pipeline_sim.fields import Choice, Field, Whole
from pipeline_sim.lessons import Course, Lesson, Part, Prediction
from pipeline_sim.lessons.course import CONTENTS
from pipeline_sim.link import Settings
from pipeline_sim.words import Text

FIRST = "1"
NO_GUESS = 0  # the teacher has shown the answer to the room


@dataclass(frozen=True)
class Place:
    course: Course
    lesson: Lesson | None  # None on the contents
    part_name: str

    @property
    def part(self) -> Part:
        assert self.lesson
        return self.lesson.parts[self.part_name]

    @property
    def settings(self) -> Settings:
        fields: list[Field] = [Choice("lesson", CONTENTS, dict.fromkeys((CONTENTS, *self.course.lessons), ""))]
        fields.append(Choice("part", FIRST, dict.fromkeys(self.lesson.parts if self.lesson else FIRST, "")))
        if self.lesson:
            if isinstance(self.part, Prediction):
                fields.append(Whole("guess", None, NO_GUESS, len(self.part.options), Text("no guess yet")))
            fields += self._adjustable()
        return Settings(tuple(fields), fleeting=("choices",))

    def changes(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Return what the learner has changed on the bench."""
        return {field.name: values[field.name] for field in self._adjustable() if values[field.name] != field.default}

    def neighbour(self, by: int) -> dict[str, str]:
        """Return the link's settings for the next part or the one before. Past either end come the contents."""
        assert self.lesson
        stops = [(name, part) for name, lesson in self.course.lessons.items() for part in lesson.parts]
        there = stops.index((self.lesson.name, self.part_name)) + by
        return dict(zip(("lesson", "part"), stops[there], strict=True)) if 0 <= there < len(stops) else {}

    def _adjustable(self) -> list[Field]:
        """A challenge must be met with its controls. After a prediction, a Fix button may change anything."""
        part, experiment = self.part, self.part.experiment
        return [
            replace(field, default=experiment.settings[name])
            for name, field in experiment.bench.fields.items()
            if isinstance(part, Prediction) or name in (*part.controls, "choices")
        ]


def locate(course: Course, query: Mapping[str, str]) -> Place:
    """Fall back on the contents, or on a lesson's first part. The form then reports what the link got wrong."""
    lesson = course.lessons.get(query.get("lesson", ""))
    part = query.get("part", FIRST)
    return Place(course, lesson, part if lesson and part in lesson.parts else FIRST)
