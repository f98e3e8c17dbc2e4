"""Changes to a user's own lines."""

import ast
import difflib
import textwrap
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.values import OPEN, Call

Position = tuple[int, int]  # a line from 1, and a byte in it, as `ast` counts
Located = ast.expr | ast.stmt | ast.keyword


class Edit(NamedTuple):
    start: Position
    end: Position
    text: str


def _start(node: Located) -> Position:
    return node.lineno, node.col_offset


def _end(node: Located) -> Position:
    return node.end_lineno or node.lineno, node.end_col_offset or 0


def replaced(node: Located, text: str) -> Edit:
    return Edit(_start(node), _end(node), text)


def appended(node: Located, text: str) -> Edit:
    return Edit(_end(node), _end(node), text)


def lines_before(script: Script, statement: ast.stmt, text: str) -> Edit:
    line = script.lines[statement.lineno - 1]
    margin = line[: len(line) - len(line.lstrip())]
    return Edit((statement.lineno, 0), (statement.lineno, 0), textwrap.indent(text, margin) + "\n")


def with_keyword(call: Call, position: int | None, name: str, text: str) -> list[Edit]:
    """Set an argument. Nothing is offered if it arrives through `*` or `**`."""
    node = call.node
    if given := next((each.value for each in node.keywords if each.arg == name), None):
        return [replaced(given, text)]
    if name in call.keywords or OPEN in call.keywords or len(call.args) != len(node.args):
        return []
    if position is not None and position < len(node.args):
        return [replaced(node.args[position], text)]
    line, column = _end(node)
    arguments: list[Located] = [*node.args, *node.keywords]
    last = max(arguments, key=_end, default=None)
    if last and _end(last) != (line, column - 1):  # a comma or a bracket may follow it
        return [appended(last, f", {name}={text}")] if isinstance(last, ast.keyword) else []
    return [Edit((line, column - 1), (line, column - 1), f"{', ' if last else ''}{name}={text}")]


def moved(script: Script, method: Call, before: Call) -> list[Edit]:
    """Move a call up its chain. Nothing is offered if its arguments might not exist there yet."""
    node, target = method.node, before.node.func
    if not isinstance(node.func, ast.Attribute) or not isinstance(target, ast.Attribute):
        return []
    arguments = [*node.args, *node.keywords]
    needed = {each.id for argument in arguments for each in ast.walk(argument) if isinstance(each, ast.Name)}
    if needed and before.node not in ast.walk(node):
        return []
    text = f".{method.name}({', '.join(map(ast.unparse, arguments))})"
    return [appended(target.value, text), _without(script, node, node.func.value)]


def _without(script: Script, call: ast.Call, dataset: ast.expr) -> Edit:
    for block in (getattr(each, "body", None) for each in ast.walk(script.tree)):
        for statement in block if isinstance(block, list) and len(block) > 1 else ():
            if isinstance(statement, ast.Assign) and statement.value is call:
                alone = ";" not in script.lines[statement.lineno - 1]
                if alone and ast.unparse(statement.targets[0]) == ast.unparse(dataset):  # `ds = ds` would be left
                    return Edit((statement.lineno, 0), (_end(statement)[0] + 1, 0), "")
    return Edit(_end(dataset), _end(call), "")


def apply(code: str, edits: Iterable[Edit]) -> str:
    lines = [f"{line}\n".encode() for line in code.split("\n")]
    content = b"".join(lines)
    for edit in sorted(edits, key=lambda edit: edit.start)[::-1]:
        start, end = (sum(map(len, lines[: line - 1])) + column for line, column in (edit.start, edit.end))
        content = content[:start] + edit.text.encode() + content[end:]
    return content.decode().rstrip()


def difference(before: str, after: str) -> Iterator[tuple[str, int, str]]:
    """Yield each line that goes or comes: its sign, its number and its text."""
    old, new = before.split("\n"), after.split("\n")
    for change, old_start, old_end, start, end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            yield from (("-", number + 1, old[number]) for number in range(old_start, old_end))
            yield from (("+", number + 1, new[number]) for number in range(start, end))
