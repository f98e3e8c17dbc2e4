"""`record`: run a training script unchanged, and write down what its model is fed."""

import argparse
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from pipeline_sim.auditing.running import run
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import LANGUAGES, speaking, t


def configure(parser: argparse.ArgumentParser) -> None:
    where = "a new folder for the recording (default: recording)"
    parser.add_argument("-o", "--output", type=Path, default=Path("recording"), metavar="FOLDER", help=where)
    parser.add_argument("--lang", choices=LANGUAGES, default="en")
    parser.add_argument("program", nargs=argparse.REMAINDER, metavar="-- COMMAND", help="such as: python train.py")


def execute(options: argparse.Namespace) -> None:
    with speaking(options.lang):
        if not (program := options.program[options.program[:1] == ["--"] :]):
            raise InputError(t("Give the command that trains, as in: pipeline-sim record -o run -- python train.py"))
        status = run(program, options.output)
        with suppress(KeyboardInterrupt, OSError):
            print(f"\npipeline-sim: {_verdict(options.output)}", file=sys.stderr, flush=True)
    if status < 0:  # end as the script did
        with suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    sys.exit(status)


def _verdict(folder: Path) -> str:
    try:
        # Only now, so that pandas takes no time before training and no memory during it.
        from pipeline_sim.auditing.files import report_on

        return str(report_on([(str(folder), folder)]))
    except Exception as error:  # the exit status must stay the script's
        return t("The recording in {name} couldn't be audited: {reason}", name=folder, reason=error)
