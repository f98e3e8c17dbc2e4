"""`audit`: report what a real loader delivered, from its log."""

import argparse
import json
import sys
from pathlib import Path

from pipeline_sim.auditing.log_file import read_logs
from pipeline_sim.core.errors import reading_from
from pipeline_sim.core.words import LANGUAGES, speaking

FAULT_FOUND = 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("logs", nargs="+", type=Path, metavar="LOG.csv", help="one log, or one from each rank")
    parser.add_argument("--records", type=int, metavar="N", help="how many the data has, to count those that are lost")
    parser.add_argument("--strict", action="store_true", help="exit with status 1 if a fault is found")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of sentences")
    parser.add_argument("--lang", choices=LANGUAGES, default="en")


def execute(options: argparse.Namespace) -> None:
    with speaking(options.lang):
        report = read_logs([_named(path) for path in options.logs], options.records)
        print(json.dumps(report.to_json()) if options.json else report)
    if options.strict and not report.ok:
        sys.exit(FAULT_FOUND)


def _named(path: Path) -> tuple[str, bytes]:
    with reading_from(path):
        return str(path), path.read_bytes()
