"""Set up `.venv` if need be, then run the app or its tests. It needs nothing but Python.

usage: python scripts/dev.py serve [streamlit flags]
       python scripts/dev.py test [--tensorflow] [--torch] [pytest flags]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
LIBRARY_FLAGS = ("--tensorflow", "--torch")  # each installs the extra of its name
# Each process has its own server and browser, and takes whole files. A later `-n 0` overrides this.
IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile")


def install(extras: list[str]) -> None:
    """Install the project with some extras, unless that has been done since its dependencies last changed."""
    wanted = (ROOT / "requirements.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes() + str(extras).encode()
    stamp = VENV / f"installed-{hashlib.sha256(wanted).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Setting up .venv. This takes a minute or two, the first time only.", flush=True)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    target = f".[{','.join(extras)}]" if extras else "."
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", target], cwd=ROOT):
        sys.exit("pip could not install the dependencies. Its message is above.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("pipeline-sim needs Python 3.11 or newer.")
    if arguments[:1] == ["serve"]:
        install([])
        return subprocess.call([PYTHON, "-m", "pipeline_sim", *arguments])
    if arguments[:1] == ["test"]:
        install(["test", *(flag.removeprefix("--") for flag in LIBRARY_FLAGS if flag in arguments)])
        flags = [flag for flag in arguments[1:] if flag not in LIBRARY_FLAGS]
        return subprocess.call([PYTHON, "-m", "pytest", *IN_PARALLEL, *flags], cwd=ROOT)
    sys.exit(__doc__)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
