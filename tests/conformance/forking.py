"""Running whole programs, each in a process of its own. See forker.py."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

# Set FRESH_SEED to try other scenarios.
FIRST_SEED = int(os.environ.get("FRESH_SEED", "1000"))


@contextmanager
def forking(library, *flags):
    if not hasattr(os, "fork"):
        pytest.skip("this system can't fork")
    command = [sys.executable, Path(__file__).with_name("forker.py"), library, *flags]
    loopback = os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=loopback) as process:
        yield process


def start(forker, text, folder):
    """Return the program's process id, and the files of its output, errors, current line and exit status."""
    path = folder / "pipeline.py"
    path.write_text(text, "utf-8")
    files = [path.with_suffix(suffix) for suffix in (".out", ".err", ".lines", ".status")]
    for file in files:
        file.touch()
    print(path, file=forker.stdin, flush=True)
    return int(forker.stdout.readline()), files


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
