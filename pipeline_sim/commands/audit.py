"""`audit`: report what a real training run was fed, from its recording or its log."""

import argparse
import json
import sys
from pathlib import Path

from pipeline_sim.auditing.files import report_on
from pipeline_sim.core.errors import writing_to
from pipeline_sim.core.words import LANGUAGES, speaking

NOT_SOUND = 1


def configure(parser: argparse.ArgumentParser) -> None:
    what = "a recording, as a folder or a zip file; or a log, or one from each rank"
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=what)
    parser.add_argument("--records", type=int, metavar="N", help="how many the data has, to count those that are lost")
    parser.add_argument("--strict", action="store_true", help="exit with status 1 unless the verdict is sound")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of sentences")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write the report, with pictures, as one page")
    parser.add_argument("--lang", choices=LANGUAGES, default="en")


def execute(options: argparse.Namespace) -> None:
    with speaking(options.lang):
        report = report_on([(str(path), path) for path in options.paths], options.records)
        print(json.dumps(report.to_json()) if options.json else report)
        if options.html:
            with writing_to(options.html):
                options.html.write_text(report.to_html(), "utf-8", "replace")
    if options.strict and not report.ok:
        sys.exit(NOT_SOUND)
