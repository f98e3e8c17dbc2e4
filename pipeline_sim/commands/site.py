"""`site`: write every example and lesson as a static site, or with `--live` as one that runs Python in the browser."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pipeline_sim.commands.output import is_foreign
from pipeline_sim.core.errors import InputError, quoted, writing_to
from pipeline_sim.core.words import LANGUAGES, speaking, t
from pipeline_sim.lessons.course import load_course
from pipeline_sim.web.site.files import INDEX, MARK, Site, file_name, files
from pipeline_sim.web.site.live import ASSETS, live_files


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a new or empty folder, or one that this command wrote before")
    parser.add_argument("--live", action="store_true", help="run Python in the browser, so that settings can change")
    parser.add_argument("--lessons", type=Path, metavar="DIR", help="add the lessons in this folder")
    parser.add_argument("--app", default="", metavar="URL", help="link what needs a server to the app at this address")


def execute(options: Namespace) -> None:
    folder: Path = options.folder
    if options.app and not options.app.startswith(("http://", "https://")):
        raise InputError(t("--app is {value}. It must start with http:// or https://.", value=quoted(options.app)))
    site = Site(options.app.partition("?")[0].rstrip("/"), options.live)
    course = load_course(options.lessons)
    course.check_whole()
    for problem in course.problems:
        print(problem, file=sys.stderr)
    contents = live_files(course, options.lessons, site.app) if site.live else {}
    for code in LANGUAGES:
        with speaking(code):
            contents |= {name: text.encode() for name, text in files(course, site)}
    if any(_would_be_lost(folder, name) for name in contents):
        raise InputError(t("{name} holds other pages, which could be lost. Choose a new folder.", name=folder))
    with writing_to(folder):
        for name, content in contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    print(folder / file_name(INDEX))


def _would_be_lost(folder: Path, name: str) -> bool:
    """Python's files carry no mark, so the index beside their folder speaks for them."""
    if name.startswith(f"{ASSETS}/"):
        return (folder / name).exists() and not (folder / file_name(INDEX)).exists()
    return is_foreign(folder / name, MARK.encode())
