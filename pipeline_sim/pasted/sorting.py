"""Whether a paste is code or a message."""

import ast
import re

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import t
from pipeline_sim.pasted import source
from pipeline_sim.pasted.messages.diagnosis import diagnose, has_exception

MAX_PASTE = 500_000  # characters
MAX_NOTEBOOK = 20_000_000  # with the pictures in its outputs
_TRACEBACK = re.compile(r"^[^#\"'\n]{0,80}Traceback \(most recent call last\)", re.MULTILINE)
_STATEMENT = re.compile(
    r"^[ \t]{0,80}(import \w|from [\w.]+ import |def \w+\(|class \w+[(:]|[\w., ]{1,80} = \S)", re.MULTILINE
)


def is_log(text: str) -> bool:
    """A loader's log is a table whose header has a column called id."""
    header, _, rows = text.lstrip().partition("\n")
    columns = [name.strip(' "\r') for name in re.split(r"[,;\t]", header[:200])]
    return bool(rows.strip()) and "id" in columns and all(map(str.isidentifier, columns))


def check_length(text: str) -> None:
    """Refuse a paste of any kind that is too long. A notebook's outputs don't count."""
    if len(text) > MAX_PASTE and (len(text) > MAX_NOTEBOOK or not source.cells_of(text)):
        words = {"count": len(text), "limit": MAX_PASTE}
        raise InputError(
            t("This text has {count:,} characters. The limit is {limit:,}: paste the part that matters.", **words)
        )


def is_code(text: str) -> bool:
    """Code that doesn't parse still counts as code, so that its reader can say where it fails."""
    if source.cells_of(text):
        return True
    if not text.strip():
        raise InputError(t("There is nothing here to explain."))
    if _TRACEBACK.search(text):
        return False
    try:
        _, tree = source.parse(text)
    except InputError:
        return bool(_STATEMENT.search(text)) and not has_exception(text) and diagnose(text).cause is None
    return any(
        isinstance(node.value, ast.Call)
        if isinstance(node, ast.Expr)
        else not isinstance(node, ast.AnnAssign | ast.Pass)
        for node in tree.body
    )
