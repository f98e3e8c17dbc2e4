"""List learner-facing text that a catalogue lacks, and translations that nothing uses.

usage: python -m scripts.strings [PATH ...]
"""

import ast
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from pipeline_sim.core.paths import APP_ROOT, PACKAGE
from pipeline_sim.core.words import SCRIPT_TEXT, catalogue


def in_python(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in ("t", "Text"):
            english = node.args[0]
            if isinstance(english, ast.Constant) and isinstance(english.value, str):
                yield english.value
            elif path.name != "words.py":
                raise ValueError(f"{path}:{node.lineno}: the text to translate must be a literal")


def in_source() -> dict[Path, list[str]]:
    """Return the English texts in each source file."""
    python = [*PACKAGE.rglob("*.py"), *(APP_ROOT / "pages").glob("*.py")]
    found = {path: list(in_python(path)) for path in python}
    for path in PACKAGE.rglob("*.js"):
        found[path] = [json.loads(literal) for literal in SCRIPT_TEXT.findall(path.read_text("utf-8"))]
    return found


def main(within: list[Path]) -> None:
    found, known = in_source(), catalogue("zh")
    for path, texts in sorted(found.items()):
        missing = [text for text in dict.fromkeys(texts) if text not in known]
        if missing and (not within or any(path.is_relative_to(folder.resolve()) for folder in within)):
            print(f"# missing, from {path.relative_to(APP_ROOT)}", *map(json.dumps, missing), sep="\n")
    if unused := known.keys() - {text for texts in found.values() for text in texts}:
        print("# unused", *map(json.dumps, sorted(unused)), sep="\n")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
