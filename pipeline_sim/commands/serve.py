"""`serve`: run the app."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from streamlit.web import cli as streamlit_cli

from pipeline_sim.errors import InputError
from pipeline_sim.paths import APP_ROOT
from pipeline_sim.words import t


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, metavar="DIR", help="offer the files in this folder to every viewer")


def execute(options: Namespace) -> None:
    if options.data:
        if not options.data.is_dir():
            raise InputError(t("--data: {name} is not a folder.", name=options.data))
        os.environ["PIPELINE_SIM_DATA"] = str(options.data.resolve())
    # Streamlit would listen on every interface. Its own flag outranks this variable.
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    streamlit_cli.main(["run", str(APP_ROOT / "app.py"), *options.streamlit_flags], prog_name="streamlit")
