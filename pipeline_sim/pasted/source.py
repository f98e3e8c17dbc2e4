"""From a messy paste to a syntax tree. Every line keeps its number."""

import ast
import json
import re
import textwrap
import warnings
from contextlib import suppress
from itertools import accumulate

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import t

MAX_CODE = 60_000  # characters
MAX_NESTING = 100
_PROMPT = re.compile(r"\s*(?:>>>|\.\.\.(?!:)|In \[[\d ]*\]:|\.{3,}:)(?: |$)")
_FIRST_PROMPT = re.compile(r"\s*(?:>>>|In \[[\d ]*\]:) ")
_TIMED = re.compile(r"^(\s*)%time +")
_MAGIC = re.compile(r"^(\s*)(?:![^=]|%%?[a-z]|pip3? install ).*")
_RUNS_PYTHON = re.compile(r"\s*%%?(?!time\b|matplotlib|pip|load_ext|autoreload)")
_OTHER_LANGUAGE = re.compile(r"\s*%%(?:bash|sh|shell|html|javascript|js|latex|markdown|script|sql|writefile)\b")
_PRINT = re.compile(r"^(\s*|\s*(?:if|for|else)\b[^#]*?: *)print +(?![ (=])(?:>>)?(.*?)(\s+#[^'\"]*)?$")
_EXCEPT = re.compile(r"^(\s*except +[\w.]+), *(\w+):")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_CURLY = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_LOOKALIKES = str.maketrans({"\u00a0": " ", "\u3000": " ", "\ufeff": None, "\u200b": None})


def lines_of(text: str) -> list[str]:
    """Return the lines, without what a web page or a terminal adds to them."""
    return re.split(r"\r\n|\r|\n", _COLOUR.sub("", text.translate(_LOOKALIKES)))


def parse(text: str) -> tuple[str, ast.Module]:
    """Return the code as Python 3, and its tree."""
    text = cells_of(text) or text
    if len(text) > MAX_CODE:
        words = {"count": len(text), "limit": MAX_CODE}
        raise InputError(
            t("This code has {count:,} characters. The limit is {limit:,}: paste the part that loads data.", **words)
        )
    given = lines_of(text)
    with suppress(SyntaxError):  # a fence or a prompt may be part of a docstring
        code = "\n".join(given).rstrip()
        return code, _tree(code)
    lines = _code_only([line.expandtabs(8) for line in given])
    lines = [_without_magic(line) if _is_magic(lines, n) else line for n, line in enumerate(lines)]
    modern = [
        _EXCEPT.sub(r"\1 as \2:", _PRINT.sub(r"\1print(\2)", line)) if len(line) < 500 else line for line in lines
    ]
    # A selection often starts at the first word, and so loses only its first line's indentation.
    ragged = [modern[0].lstrip(), textwrap.dedent("\n".join(modern[1:]))]
    problems = []
    for attempt in lines, modern, ragged, [line.translate(_CURLY) for line in modern]:
        code = textwrap.dedent("\n".join(attempt)).rstrip()
        try:
            return code, _tree(code + " ..." * code.endswith(":"))
        except SyntaxError as error:
            problems.append(error)
    worst = max(problems, key=lambda error: error.lineno or 0)
    found = {"line": worst.lineno or 1, "text": quoted((worst.text or "").strip()), "reason": worst.msg}
    raise InputError(t("Line {line}, {text}, can't be read as Python: {reason}.", **found))


def cells_of(text: str) -> str:
    """Return the code cells of a Jupyter notebook, one after another, or nothing if this is no notebook."""
    if not text.lstrip("\ufeff \t\r\n").startswith("{") or '"cells"' not in text:
        return ""
    try:
        cells = [cell for cell in json.loads(text.lstrip("\ufeff"))["cells"] if cell["cell_type"] == "code"]
        sources = ["".join(cell["source"]) for cell in cells]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(t("This notebook is damaged or cut short. Give the whole file, or only its code.")) from None
    # A cell in another language keeps its lines, as comments.
    return "\n".join(textwrap.indent(each, "# ") if _OTHER_LANGUAGE.match(each) else each for each in sources) or "\n"


def _without_magic(line: str) -> str:
    """A magic that may run Python becomes a call, so that nothing is claimed about what it does."""
    line = _TIMED.sub(r"\1", line)
    return _MAGIC.sub(r"\1get_ipython()" if _RUNS_PYTHON.match(line) else r"\1pass", line)


def _is_magic(lines: list[str], number: int) -> bool:
    """`%time` is a magic, but `%size` under an open bracket is a remainder."""
    before = lines[number - 1] if number else ""
    return before.count("(") <= before.count(")") and not before.endswith("\\")


def _code_only(lines: list[str]) -> list[str]:
    """Blank out the prose around fences, and the output between prompts."""
    quotes = [*accumulate(line.count('"""') + line.count("'''") for line in lines)]
    outside_strings = [(number, line) for number, line in enumerate(lines) if quotes[number] % 2 == 0]
    fences = [number for number, line in outside_strings if line.lstrip().startswith(("```", "~~~"))]
    if len(fences) == 1:
        lines[fences[0]] = ""
    elif fences:
        blocks = zip(fences[::2], [*fences[1::2], len(lines)], strict=False)
        inside = {number for first, last in blocks for number in range(first + 1, last)}
        lines = [line if number in inside else "" for number, line in enumerate(lines)]
    if not any(_FIRST_PROMPT.match(line) for _, line in outside_strings):
        return lines
    if any(">>>" in line or "...:" in line for line in lines):
        return [line[found.end() :] if (found := _PROMPT.match(line)) else "" for line in lines]
    return ["" if line.startswith("Out[") else _FIRST_PROMPT.sub("", line, count=1) for line in lines]


def _tree(code: str) -> ast.Module:
    too_deep = InputError(
        t("This code is nested more than {limit} levels deep, which is the limit.", limit=MAX_NESTING)
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
    except (RecursionError, MemoryError):
        raise too_deep from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise too_deep
    return tree
