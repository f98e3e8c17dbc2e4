"""The course, as data. The lessons are in `files/`, and docs/writing-lessons.md describes their format."""

from pipeline_sim.lessons.course import Course, load_course
from pipeline_sim.lessons.lesson import Challenge, Lesson, Part, Prediction

__all__ = ["Challenge", "Course", "Lesson", "Part", "Prediction", "load_course"]
