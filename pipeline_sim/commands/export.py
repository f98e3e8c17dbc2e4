"""`export`: write a run as one HTML file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pipeline_sim.commands.output import check_replaceable
from pipeline_sim.core.errors import InputError, writing_to
from pipeline_sim.core.words import LANGUAGES, speaking, t
from pipeline_sim.formats import jsonfile
from pipeline_sim.scenario.file import from_json
from pipeline_sim.web import offline
from pipeline_sim.web.stage import VIEW, staged

DEFAULT = Path("run.html")
MARK = "<!-- Written by pipeline-sim export -->"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("scenario", type=Path, help="a JSON file, as in docs/formats.md")
    parser.add_argument("-o", "--output", type=Path, help=f"default: {DEFAULT}")
    parser.add_argument("--lang", choices=LANGUAGES, default="en")


def execute(options: Namespace) -> None:
    scenario = from_json(jsonfile.load(options.scenario))
    output: Path = options.output or DEFAULT
    if output.exists() and output.samefile(options.scenario):
        raise InputError(t("--output names the scenario file itself, which would be lost."))
    with speaking(options.lang):
        if not options.output:
            check_replaceable(output, MARK.encode())
        page = offline.page(VIEW, staged(scenario), t("From files to batches"))
    with writing_to(output):
        output.write_text(f"{page}{MARK}\n", "utf-8")
    print(output)
