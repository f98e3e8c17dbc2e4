"""Joins the player's ES modules into one script, so that there is no build step and it also runs from a file."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pipeline_sim.core.words import SCRIPT_TEXT, catalogue, language

PLAYER = Path(__file__).parent / "player"
_PICTURES = ("layout/walk.js", "layout/mistakes.js", "layout/playground.js", "layout/tfrecord.js")
_BENCHES = ("stage/main.js", "feeding/comparison.js", *_PICTURES)
# The views that a page may show inside itself, each with styles of its own. See player/common/inner.js.
_INNER_VIEWS = {"lessons/page.js": _BENCHES, "lessons/offline.js": _BENCHES, "layout/page.js": _PICTURES}
_IMPORT = re.compile(r'^import (\{(?:\s*\w+\s*,)*(?:\s*\w+)?\s*\}) from "(\.\.?/[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:function|const|class) (\w+))", re.MULTILINE)
_OTHER_MODULE_SYNTAX = re.compile(r"^\s*(?:import|export)\s.*|^await .*|\bimport[(.].*", re.MULTILINE)
_COMMENT = re.compile(r"/\*\*.*?\*/|^\s*//[^\n]*", re.MULTILINE | re.DOTALL)
_DOC_COMMENT = re.compile(r"^[ \t]*/\*\*(?:(?!\*/).)*\*/\n", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Bundle:
    """A view's script, which defines `mount` and `show`, and the style sheets that lie beside its modules."""

    script: str
    style: str
    texts: tuple[str, ...]

    def parcel(self, data: Mapping[str, Any], start: Mapping[str, Any]) -> dict[str, Any]:
        """Return what `show` takes. See player/common/host.js."""
        return {"data": data, "version": "", "start": start, "language": language.get(), "words": self.words()}

    def words(self) -> dict[str, str]:
        """Return the translations that the script needs."""
        known = catalogue(language.get())
        return {english: known[english] for english in self.texts if english in known}


@cache
def bundle(entry: str) -> Bundle:
    """Join the module at `entry`, such as "stage/main.js", with all that it imports."""
    modules: dict[Path, str] = {}
    host, view = _add(PLAYER / "common/host.js", modules), _add(PLAYER / entry, modules)
    style = _style(modules)
    inner = [_inner(name, modules) for name in _INNER_VIEWS.get(entry, ())]
    script = "".join(modules.values()) + f"const {{ show }} = {host};\nconst {{ mount }} = {view};\n"
    texts = tuple(json.loads(literal) for literal in SCRIPT_TEXT.findall(script))
    return Bundle(script + f"const innerViews = {{ {', '.join(inner)} }};\n", style, texts)


def _inner(entry: str, modules: dict[Path, str]) -> str:
    mount, style = f"{_add(PLAYER / entry, modules)}.mount", json.dumps(bundle(entry).style)
    return f'"{entry}": {{ mount: {mount}, style: {style} }}'


def _style(modules: Iterable[Path]) -> str:
    sheets = [path.with_suffix(".css") for path in modules]
    return "".join(sheet.read_text("utf-8") for sheet in sheets if sheet.exists())


def _add(path: Path, modules: dict[Path, str], importers: tuple[Path, ...] = ()) -> str:
    """Add a module after those that it imports, and return the name of the constant that holds its exports."""
    path = path.resolve()
    name = re.sub(r"\W", "_", f"{path.parent.name}_{path.stem}")
    if path in importers:
        raise SyntaxError(
            f"{path.name} imports itself through {importers[-1].name}, and the bundler can't join a cycle"
        )

    def imported(found: re.Match[str]) -> str:
        other = path.parent / found[2]
        if lacking := set(re.findall(r"\w+", found[1])) - set(_EXPORT.findall(other.read_text("utf-8"))):
            raise SyntaxError(f"{path.name} imports {min(lacking)}, which {other.name} doesn't export")
        return f"const {found[1]} = {_add(other, modules, (*importers, path))};"

    if path not in modules:
        source = _IMPORT.sub(imported, _DOC_COMMENT.sub("", path.read_text("utf-8")))
        exports, source = ", ".join(_EXPORT.findall(source)), _EXPORT.sub("", source)
        if found := _OTHER_MODULE_SYNTAX.search(_COMMENT.sub("", source)):
            raise SyntaxError(f"{path.name}: the bundler can't handle `{found[0].strip()}`. See docs/architecture.md")
        modules[path] = f"const {name} = (() => {{\n{source}\nreturn {{ {exports} }};\n}})();\n"
    return name
