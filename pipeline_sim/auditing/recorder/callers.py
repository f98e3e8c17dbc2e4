"""Who is calling: the line of the user's own code, and the libraries in between."""

from __future__ import annotations

import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

_NOT_THE_USERS = (sysconfig.get_path("stdlib"), str(Path(__file__).parent.parent), "<frozen")
_LIBRARIES = {"accelerate", "lightning", "pytorch_lightning", "transformers", "keras"}


class Caller(NamedTuple):
    line: str  # such as train.py:41
    through: list[str]
    classes: set[str]  # Accelerate's, whose methods are running
    names: tuple[str, ...]  # that the user's function mentions


def caller() -> Caller:
    through: set[str] = set()
    classes: set[str] = set()
    frame = sys._getframe(1)
    while frame.f_back and _is_library(frame.f_code.co_filename):
        through.add(package := frame.f_globals.get("__name__", "").partition(".")[0])
        if package == "accelerate":
            classes.add(type(frame.f_locals.get("self")).__name__)
        frame = frame.f_back
    line = f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}"
    return Caller(line, sorted(through & _LIBRARIES), classes, frame.f_code.co_names)


def _is_library(file: str) -> bool:
    return file.startswith(_NOT_THE_USERS) or "site-packages" in file or "dist-packages" in file
