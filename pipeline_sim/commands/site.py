"""`site`: write every example and lesson as a static site."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pipeline_sim.commands.output import is_foreign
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
    pages: dict[Path, str] = {}
    for code in LANGUAGES:
        with speaking(code):
            pages |= {folder / name: text for name, text in files(course, options.app.partition("?")[0].rstrip("/"))}
    for path in pages:
        if is_foreign(path, MARK.encode()):
            raise InputError(t("{name} holds other pages, which could be lost. Choose a new folder.", name=folder))
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in pages.items():
            path.write_text(text, "utf-8")
    print(folder / file_name(INDEX))
