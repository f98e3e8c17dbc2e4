"""`audit`: report what a real loader delivered, from its log."""

import argparse
import json
import sys
from pathlib import Path

from pipeline_sim.auditing import read_logs
from pipeline_sim.errors import InputError
from pipeline_sim.words import LANGUAGES, speaking, t

FAULT_FOUND = 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("logs", nargs="+", type=Path, metavar="LOG.csv", help="one log, or one from each rank")
    parser.add_argument("--records", type=int, metavar="N", help="how many the data has, to count those that are lost")
    parser.add_argument("--strict", action="store_true", help="exit with status 1 if a fault is found")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of sentences")
    parser.add_argument("--lang", choices=LANGUAGES, default="en")


def execute(options: argparse.Namespace) -> None:
    with speaking(options.lang):
        try:
            logs = [(str(path), path.read_bytes()) for path in options.logs]
        except OSError as error:
            words = {"name": error.filename, "reason": error.strerror}
            raise InputError(t("{name} can't be read: {reason}.", **words)) from None
        report = read_logs(logs, options.records)
        print(json.dumps(report.to_json()) if options.json else report)
    if options.strict and not report.ok:
        sys.exit(FAULT_FOUND)
