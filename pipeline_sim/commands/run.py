"""`run`: simulate a scenario file."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pipeline_sim.commands.reports import queues, tf_data, torch
from pipeline_sim.formats import jsonfile
from pipeline_sim.scenario.file import from_json

_REPORTS = {"queues": queues, "tf.data": tf_data, "torch": torch}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("scenario", type=Path, help="a JSON file, as in docs/formats.md")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of a table")


def execute(options: Namespace) -> None:
    scenario = from_json(jsonfile.load(options.scenario))
    report = _REPORTS[scenario.library]
    print(json.dumps(report.result(scenario)) if options.json else report.table(scenario))
