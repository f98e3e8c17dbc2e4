"""Finds the lesson files: the app's own, and then a teacher's."""

import os
import re
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import t
from pipeline_sim.formats.encodings import ENCODINGS, encoding_of, text_of
from pipeline_sim.lessons.lesson import Lesson
from pipeline_sim.lessons.lesson_file import read_lesson
from pipeline_sim.lessons.toml_table import needs_double_brackets
from pipeline_sim.lessons.tracks import TRACKS

BUILT_IN = Path(__file__).with_name("files")
FOLDER_VARIABLE = "PIPELINE_SIM_LESSONS"
CONTENTS = "all"  # in a link, in place of a lesson's name
MAX_BYTES = 100_000
MAX_FILES = 100  # in one folder

# Reading a lesson runs it. When a class arrives together, one viewer does that and the rest wait for the result.
_reading = Lock()


@dataclass
class Course:
    lessons: dict[str, Lesson] = field(default_factory=dict)  # by name, in the order listed and numbered
    problems: list[str] = field(default_factory=list)  # each file or folder that was left out, and each file problem
    broken: dict[str, str] = field(default_factory=dict)  # why a file was left out, by its lesson's name

    def check_whole(self) -> None:
        """Refuse to go on if a file or a folder had to be left out."""
        slight = tuple(problem for lesson in self.lessons.values() for problem in lesson.file_problems)
        if grave := [problem for problem in self.problems if not problem.endswith(slight)]:
            raise InputError("\n".join(grave))

    def number(self, lesson: Lesson) -> int:
        return list(self.lessons).index(lesson.name) + 1

    def track(self, track: str) -> tuple[str, ...]:
        """Return the names of a track's lessons."""
        return tuple(name for name, lesson in self.lessons.items() if lesson.track == track)


def load_course(extra: Path | None = None) -> Course:
    """Return the built-in lessons, and those in `extra` or else in the folder that PIPELINE_SIM_LESSONS names."""
    course = Course()
    for folder in filter(None, (BUILT_IN, extra or os.environ.get(FOLDER_VARIABLE))):
        try:
            for path in lesson_files(Path(folder).expanduser()):
                _add(course, path)
        except InputError as error:
            course.problems.append(str(error))
    course.lessons = {name: course.lessons[name] for track in TRACKS for name in course.track(track)}
    return course


def load_lesson(path: Path) -> Lesson:
    """Return the lesson in a file. It is read on every call, so that a teacher's edit shows on the next reload."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(t("{name} can't be read: {reason}.", name=path.name, reason=error.strerror)) from None
    if len(content) > MAX_BYTES:
        raise InputError(t("{name} is larger than the limit of {limit:,} bytes.", name=path.name, limit=MAX_BYTES))
    try:
        with _reading:
            return _parsed(_name(path), content)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _name(path: Path) -> str:
    """A number at the front of a file's name only sets the order within its track, so renumbering breaks no link."""
    return re.sub(r"(?i)^\d+[-_ ](?!\.toml)|\.toml(\.txt)?$", "", path.name)


def lesson_files(folder: Path) -> Iterator[Path]:
    try:
        paths = [path for path in folder.iterdir() if ".toml" in path.name.lower() and path.name[0] not in ".#~"]
    except OSError as error:
        raise InputError(t("{name} can't be read: {reason}.", name=folder.name, reason=error.strerror)) from None
    # Notepad adds .txt, which deserves a message. Editors' backups end in other ways.
    paths = [path for path in paths if path.name.lower().endswith((".toml", ".toml.txt"))]
    if not 1 <= len(paths) <= MAX_FILES:
        words = {"name": quoted(folder.name), "limit": MAX_FILES, "count": len(paths)}
        raise InputError(t("The folder {name} must hold from 1 to {limit} .toml files, not {count}.", **words))
    yield from sorted(paths, key=lambda path: re.sub(r"^\d+", lambda number: number[0].zfill(9), path.name.lower()))


def _add(course: Course, path: Path) -> None:
    try:
        if path.suffix.lower() != ".toml":
            raise InputError(t("{name}: a lesson file's name must end in .toml.", name=path.name))
        lesson = load_lesson(path)
        if lesson.name in (CONTENTS, *course.lessons):
            words = {"name": path.name, "lesson": quoted(lesson.name)}
            raise InputError(t("{name}: there is already a lesson called {lesson}. Rename the file.", **words))
        course.lessons[lesson.name] = lesson
        course.problems += (f"{path.name}: {problem}" for problem in lesson.file_problems)
    except InputError as error:
        course.broken[_name(path)] = str(error)
        course.problems.append(str(error))


@lru_cache(maxsize=2 * MAX_FILES)
def _parsed(name: str, content: bytes) -> Lesson:
    codec = "utf-8" if sys.platform == "emscripten" else encoding_of(content)  # a live site holds each as UTF-8
    text = text_of(content, codec)
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        if single := re.search(r"^\[(term|predict|predict\.option)\]", text, re.MULTILINE):
            raise needs_double_brackets(single[1]) from None
        raise InputError(t("It is not valid TOML: {reason}.", reason=error)) from None
    lesson, encoding = read_lesson(name, document), ENCODINGS[codec]
    if encoding.startswith("UTF"):
        return lesson
    doubt = t("It is read as {encoding}, which may be a wrong guess. Save the file as UTF-8.", encoding=encoding)
    return replace(lesson, file_problems=(*lesson.file_problems, doubt))
