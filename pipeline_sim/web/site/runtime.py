"""The Python that a live site runs in the browser: pinned packages, fetched once and checked at every use."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from pipeline_sim.core.errors import InputError, writing_to
from pipeline_sim.core.words import t

CACHE_VARIABLE = "PIPELINE_SIM_CACHE"
_FOR_THE_BROWSER = "--no-deps --only-binary :all: --platform pyemscripten_2026_0_wasm32 --python-version 3.14"


class Unavailable(InputError):
    """A package could not be fetched."""


@dataclass(frozen=True)
class Pin:
    tool: str  # npm or pip
    wanted: str
    file: str
    sha256: str

    def content(self) -> bytes:
        path = cache_folder() / self.file
        if not (path.is_file() and self._matches(path)):
            with writing_to(path.parent):
                self._fetch(path)
        return path.read_bytes()

    def _matches(self, path: Path) -> bool:
        return hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256

    def _fetch(self, path: Path) -> None:
        command, words = self._command(), {"package": self.wanted, "tool": self.tool}
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
            fetched = Path(folder, self.file)
            if not fetched.is_file():
                said = "\n".join(done.stderr.strip().splitlines()[-6:])
                raise Unavailable(t("{tool} couldn't fetch {package}. It said:", **words) + f"\n{said}")
            if not self._matches(fetched):
                raise InputError(t("The {package} that {tool} fetched has the wrong hash, so it wasn't used.", **words))
            fetched.replace(path)

    def _command(self) -> list[str]:
        if self.tool == "pip":
            return [sys.executable, "-m", "pip", "download", *_FOR_THE_BROWSER.split(), self.wanted]
        if not (npm := shutil.which("npm")):
            raise Unavailable(t("--live needs npm to fetch Pyodide. Install Node.js, which has it."))
        return [npm, "pack", "--ignore-scripts", self.wanted]


PYODIDE = Pin(
    "npm",
    "pyodide@314.0.8",
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
NUMPY = Pin(
    "pip",
    "numpy==2.6.0",
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
)
SEGNO = Pin(  # for Share's QR code
    "pip",
    "segno==1.6.6",
    "segno-1.6.6-py3-none-any.whl",
    "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7",
)
PINS = PYODIDE, NUMPY, SEGNO


def cache_folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "pipeline-sim")
    return Path(os.environ.get(CACHE_VARIABLE) or usual).expanduser()
