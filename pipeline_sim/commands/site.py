"""`site`: write every example and lesson as a static site."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pipeline_sim.core.errors import InputError, quoted, writing_to
from pipeline_sim.core.words import LANGUAGES, speaking, t
from pipeline_sim.lessons.course import load_course
from pipeline_sim.web.site.files import INDEX, MARK, file_name, files


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a new or empty folder, or one that this command wrote before")
    parser.add_argument("--lessons", type=Path, metavar="DIR", help="add the lessons in this folder")
    parser.add_argument("--app", default="", metavar="URL", help="link each page to the live app at this address")


def execute(options: Namespace) -> None:
    folder: Path = options.folder
    if options.app and not options.app.startswith(("http://", "https://")):
        raise InputError(t("--app is {value}. It must start with http:// or https://.", value=quoted(options.app)))
    course = load_course(options.lessons)
    course.check_whole()
    for problem in course.problems:
        print(problem, file=sys.stderr)
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        _check_is_ours(folder)
        for code in LANGUAGES:
            with speaking(code):
                for name, text in files(course, options.app.partition("?")[0].rstrip("/")):
                    (folder / name).write_text(text, "utf-8")
    print(folder / file_name(INDEX))


def _check_is_ours(folder: Path) -> None:
    index = folder / file_name(INDEX)
    if any(folder.glob("*.html")) and not (index.exists() and MARK.encode() in index.read_bytes()):
        raise InputError(t("{name} holds other pages, which could be lost. Choose a new folder.", name=folder))
