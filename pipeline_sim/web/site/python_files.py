"""The files that player/site/worker.js starts Python from. Each is compressed, since a plain host may not do that."""

import gzip
import io
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pipeline_sim.core.paths import PACKAGE, SAMPLE_DATA
from pipeline_sim.formats.encodings import text_of
from pipeline_sim.lessons.course import lesson_files
from pipeline_sim.web.site.runtime import NUMPY, PYODIDE, SEGNO

OWN_LESSONS = "own_lessons"  # worker.js names the folder too
Files = Iterable[tuple[str, bytes]]
_SERVER_ONLY = ("ui", "commands", "auditing", "pasted", "_app")
_NOTICE = """\
The files here are unchanged parts of these packages, repacked:

Pyodide ({pyodide}): Mozilla Public License 2.0. Its source is at https://github.com/pyodide/pyodide
Python's standard library: Python Software Foundation License.
NumPy and Segno: their licences are in packages.zip, in the .dist-info folders.
"""


def python_files(lessons: Path | None) -> dict[str, bytes]:
    with tarfile.open(fileobj=io.BytesIO(PYODIDE.content())) as archive:
        pyodide = {Path(each.name).name: file.read() for each in archive if (file := archive.extractfile(each))}
    return {
        # Some hosts give .mjs a type that browsers won't run, and unpack .gz on the way.
        "pyodide.js": pyodide["pyodide.mjs"],
        "pyodide.asm.js": pyodide["pyodide.asm.mjs"],
        "pyodide.asm.wasm.gzip": gzip.compress(pyodide["pyodide.asm.wasm"], 6, mtime=0),
        "pyodide-lock.json": pyodide["pyodide-lock.json"],
        "python_stdlib.zip": pyodide["python_stdlib.zip"],
        "packages.zip": _zipped([*_installed(NUMPY.content()), *_installed(SEGNO.content())]),
        "project.zip": _zipped([*_project(), *_own_lessons(lessons)]),
        "NOTICE.txt": _NOTICE.format(pyodide=PYODIDE.wanted).encode(),
    }


def _installed(wheel: bytes) -> Iterator[tuple[str, bytes]]:
    """A wheel without its tests and what only compilers and type checkers read. That halves NumPy."""
    with ZipFile(io.BytesIO(wheel)) as archive:
        for name in archive.namelist():
            runs = name.endswith((".py", ".so")) and not {"tests", "f2py"} & set(name.split("/"))
            if runs or ".dist-info/" in name:
                yield name, archive.read(name)


def _project() -> Iterator[tuple[str, bytes]]:
    for path in sorted(PACKAGE.rglob("*")):
        inside = path.relative_to(PACKAGE)
        if path.suffix in (".py", ".json", ".toml") and inside.parts[0] not in _SERVER_ONLY:
            yield f"pipeline_sim/{inside.as_posix()}", path.read_bytes()
    for path in sorted(SAMPLE_DATA.iterdir()):
        yield f"sample_data/{path.name}", path.read_bytes()


def _own_lessons(folder: Path | None) -> Iterator[tuple[str, bytes]]:
    """As UTF-8, since the browser can't guess an encoding."""
    for path in lesson_files(folder.expanduser()) if folder else ():
        yield f"{OWN_LESSONS}/{path.name}", text_of(path.read_bytes()).encode()


def _zipped(files: Files) -> bytes:
    output = io.BytesIO()
    with ZipFile(output, "w") as archive:
        for name, content in files:
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # with no date, so that builds are alike
    return output.getvalue()
