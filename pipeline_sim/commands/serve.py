"""`serve`: run the app."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from streamlit.web import cli as streamlit_cli

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.paths import APP_ROOT
from pipeline_sim.core.words import t
from pipeline_sim.ui.server import memory, upkeep

# The pages learn of these folders from the environment, so that a host that runs app.py itself can name them too.
_FOLDERS = {
    "data": ("PIPELINE_SIM_DATA", "offer the files in this folder to every viewer"),
    "lessons": ("PIPELINE_SIM_LESSONS", "offer the lessons in this folder too"),
}


def configure(parser: ArgumentParser) -> None:
    for name, (_, summary) in _FOLDERS.items():
        parser.add_argument(f"--{name}", type=Path, metavar="DIR", help=summary)
    summary = f"the memory for all viewers' files and for kept results; {memory.DEFAULT_MB} by default"
    parser.add_argument("--memory", metavar="MB", help=summary)


def execute(options: Namespace) -> None:
    for name, (variable, _) in _FOLDERS.items():
        if folder := getattr(options, name):
            if not folder.is_dir():
                raise InputError(t("{flag}: {name} is not a folder.", flag=f"--{name}", name=folder))
            os.environ[variable] = str(folder.resolve())
    if options.memory:
        os.environ[memory.VARIABLE] = options.memory
    memory.budget()  # a bad one is refused now, and not on every page
    upkeep.prepare()
    # Streamlit would listen on every interface. Its own flag outranks this variable.
    os.environ["STREAMLIT_SERVER_ADDRESS"] = os.environ.get("STREAMLIT_SERVER_ADDRESS") or "127.0.0.1"
    streamlit_cli.main(["run", str(APP_ROOT / "app.py"), *options.streamlit_flags], prog_name="streamlit")
