"""`recheck`: run the settings in a folder of students' results files again, and write a table."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pipeline_sim.commands.output import check_replaceable
from pipeline_sim.core.errors import InputError, quoted, writing_to
from pipeline_sim.core.words import LANGUAGES, speaking, t
from pipeline_sim.formats import jsonfile
from pipeline_sim.formats.spreadsheet import to_csv
from pipeline_sim.lessons.course import Course, load_course
from pipeline_sim.lessons.homework import Results, assignment, objection

MAX_FILES = 5000
DEFAULT = Path("results.csv")
_HEADER = rb"\A\W*file,student,solved,.*settings,notes\r\n"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="the students' results files, in any folders under it")
    parser.add_argument("-o", "--output", type=Path, help=f"default: {DEFAULT}")
    parser.add_argument("--homework", metavar="LESSON,...", help="what was assigned; default: what most files say")
    parser.add_argument("--lessons", type=Path, metavar="DIR", help="your own lessons, as for serve")
    parser.add_argument("--lang", choices=LANGUAGES, default="en", help="of the notes")


def execute(options: Namespace) -> None:
    output: Path = options.output or DEFAULT
    with speaking(options.lang):
        course = load_course(options.lessons)
        course.check_whole()  # or a student's work on a broken lesson would go unmarked
        if output.suffix.lower() != ".csv":
            raise InputError(t("--output must end in .csv."))
        if not options.output or output.resolve().is_relative_to(options.folder.resolve()):  # it may be a student's
            check_replaceable(output, _HEADER)
        handed_in = {path: _read(path) for path in _files(options.folder, output)}
        sound = [each for each in handed_in.values() if isinstance(each, Results)]
        lessons = assignment(course).parse(options.homework) if options.homework else _assigned(course, sound)
        students = [each.student.strip().casefold() for each in sound]
        rows = [
            [path.relative_to(options.folder).as_posix(), *_row(course, lessons, each, students)]
            for path, each in handed_in.items()
        ]
        with writing_to(output):
            output.write_bytes(to_csv(["file", "student", "solved", *lessons, "settings", "notes"], rows))
        counts = {"sound": len(sound), "unread": len(rows) - len(sound)}
        print(t("{name}: {sound} rechecked, {unread} unreadable.", name=output, **counts))


def _assigned(course: Course, sound: Sequence[Results]) -> tuple[str, ...]:
    """Return the lessons that most files call assigned. Any student can edit a file, so one alone decides nothing."""
    votes = Counter(name for each in sound for name in dict.fromkeys(each.assigned) if name in course.lessons)
    if disputed := [name for name, count in votes.items() if count < len(sound)]:
        message = t(
            "The files disagree on whether {lessons} was assigned, so most of them decide. To decide, give --homework.",
            lessons=", ".join(disputed),
        )
        print(message)
    return tuple(name for name, count in votes.items() if count > len(sound) / 2)


def _files(folder: Path, output: Path) -> list[Path]:
    """Every file gets a row, so that one handed in under a wrong name is not passed over."""
    if not folder.is_dir():
        raise InputError(t("{name} is not a folder.", name=folder))
    paths = []
    for path in folder.rglob("*"):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.is_file() and not hidden and path.resolve() != output.resolve():
            paths.append(path)
        if len(paths) > MAX_FILES:
            raise InputError(t("{name} holds more than the limit of {limit:,} files.", name=folder, limit=MAX_FILES))
    if not paths:
        raise InputError(t("{name} has nothing in it.", name=folder))
    return sorted(paths)


def _read(path: Path) -> Results | InputError:
    try:
        return Results.read(jsonfile.load(path))
    except InputError as error:
        return error


def _row(course: Course, lessons: Sequence[str], results: Results | InputError, students: list[str]) -> list[object]:
    if isinstance(results, InputError):
        return ["", "", *[""] * len(lessons), "", str(results)]
    given = {name: results.solved[name] for name in lessons if name in results.solved}
    objections = {name: objection(course.lessons[name].challenge, settings) for name, settings in given.items()}
    marks = [int(objections.get(name) == "") for name in lessons]
    notes = [f"{name}: {text}" for name, text in objections.items() if text]
    notes += [
        t("{name} is not among the lessons that were rechecked.", name=quoted(name))
        for name in dict.fromkeys([*results.assigned, *results.solved])
        if name not in lessons
    ]
    if students.count(results.student.strip().casefold()) > 1:
        notes.append(t("Another file has the same student."))
    settings = [f"{name}: {' '.join(map('='.join, each.items()))}" for name, each in given.items()]
    return [results.student, sum(marks), *marks, "; ".join(settings), " ".join(notes)]
