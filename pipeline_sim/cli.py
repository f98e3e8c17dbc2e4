"""The command line. Each command is a module in `commands/` with `configure(parser)` and `execute(options)`."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from pipeline_sim.core.errors import InputError

COMMANDS = {
    "serve": "open the app; other flags go to Streamlit",
    "run": "simulate a scenario file",
    "export": "write a run as one HTML file",
    "site": "write every example and lesson as a static site",
    "explain": "explain pasted code, or a pasted error",
    "read": "read a file as one of TensorFlow's readers does",
    "order": "print the order in which a data loader delivers records",
    "record": "run a training script unchanged, and record what its model is fed",
    "audit": "report what a real training run was fed, from its recording or log",
    "recheck": "recheck a folder of homework results into a CSV",
    "fetch-cifar": "download the full CIFAR-10 set",
}
BAD_INPUT = 2


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="pipeline-sim", description="See how a training input pipeline works.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        # Only the chosen command is imported, so that `run` doesn't wait for Streamlit to load.
        if arguments[:1] == [name]:
            module = import_module(f"pipeline_sim.commands.{name.replace('-', '_')}")
            module.configure(command)
            command.set_defaults(execute=module.execute)
    options, others = parser.parse_known_args(arguments)
    if others and options.command != "serve":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    options.streamlit_flags = others
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console that isn't UTF-8 must not stop a table
    try:
        options.execute(options)
    except InputError as error:
        print(f"pipeline-sim: {error}", file=sys.stderr)
        return BAD_INPUT
    except BrokenPipeError:  # as after `| head`
        sys.stderr.close()
    return 0
