"""Operators and the methods of text and containers. Each refuses, before it starts, a result that is too large."""

import ast
import operator
import posixpath
import re
from collections.abc import Callable
from typing import Any

from pipeline_sim.pasted.python.run import RankRun
from pipeline_sim.pasted.python.values import MAX_ITEMS, SCALARS, Delivery, Imported, LibraryObject, Numbered, Unknown

MAX_BITS = 256
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow, ast.LShift: operator.lshift,
    ast.RShift: operator.rshift, ast.BitOr: operator.or_, ast.BitAnd: operator.and_, ast.BitXor: operator.xor,
    ast.USub: operator.neg, ast.UAdd: operator.pos,
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}  # fmt: skip
TEXT_METHODS = {
    "format", "join", "split", "rsplit", "strip", "lstrip", "rstrip", "lower", "upper", "startswith", "endswith",
    "replace", "zfill", "splitlines", "isdigit", "removeprefix", "removesuffix",
}  # fmt: skip
_SIZED = (str, bytes, list, tuple)
_WILD_FORMAT = re.compile(
    r"%[^a-zA-Z%]{0,20}(\d{3}|\*)|%\(|%[^a-zA-Z%]{20}|\{[^{}]{0,40}(\d{3}|[{\[]|\.\D)|\{[^{}]{40}"
)


def bounded(run: RankRun, value: Any) -> Any:
    if isinstance(value, _SIZED):
        run.spend(len(value))
        _within(len(value))
    if isinstance(value, complex) or (isinstance(value, int) and value.bit_length() > MAX_BITS):
        raise OverflowError
    return value


def _within(size: float, limit: int = MAX_ITEMS) -> None:
    if size > limit:
        raise OverflowError


def binary(run: RankRun, operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    if isinstance(left, LibraryObject):
        return left.operate(operation, right)
    if isinstance(right, LibraryObject):
        return right.operate(lambda own, other: operation(other, own), left)
    if operation is operator.mul:
        for sized, times in (left, right), (right, left):
            if isinstance(sized, _SIZED):
                _within(len(sized) * times)
    elif operation in (operator.pow, operator.lshift):
        _within(abs(right), MAX_BITS)
    elif operation is operator.mod and isinstance(left, str | bytes):
        _check_format(run, str(left), right if isinstance(right, tuple) else (right,))
    result = bounded(run, operation(left, right))
    # A pixel divided by 255 still belongs to its record.
    if isinstance(left, Numbered) and isinstance(result, float):
        return Unknown(record=left.record)
    return result


def compare(run: RankRun, kind: type, left: Any, right: Any) -> Any:
    if kind in (ast.Is, ast.IsNot):
        unknown = isinstance(left, Unknown | Imported) or isinstance(right, Unknown | Imported)
        if unknown and not (isinstance(left, Delivery) and right is None):
            raise TypeError("unknown")
        return (left is right) == (kind is ast.Is)
    if run.given.made_up(left) or run.given.made_up(right):
        raise TypeError("the real name isn't known")
    if kind in (ast.In, ast.NotIn):
        if isinstance(right, range) and not isinstance(left, int):
            raise TypeError("it would be searched one by one")
        within = (
            right
            if isinstance(right, dict)
            else right.fields()["keys"]
            if isinstance(right, LibraryObject)
            else run.known(right)
        )
        left = int(left) if isinstance(left, int) else run.known(left)
        return (left in within) == (kind is ast.In)
    if isinstance(left, LibraryObject):
        return left.operate(OPERATORS[kind], right)
    return OPERATORS[kind](run.known(left), run.known(right))


def formatted(value: Any, spec: str) -> str:
    if not isinstance(value, SCALARS) or re.search(r"\d{3}", spec):
        raise TypeError("unknown")
    return format(value, spec)


def _check_format(run: RankRun, template: str, values: tuple[Any, ...]) -> None:
    if len(template) > 1000 or _WILD_FORMAT.search(template) or not all(isinstance(v, SCALARS) for v in values):
        raise ValueError(template)
    _within(max((len(str(value)) for value in values), default=0), 1000)


def text_method(run: RankRun, text: str, name: str, /, *arguments: Any, **keywords: Any) -> Any:
    run.known([*arguments, *keywords.values()])
    if name in ("startswith", "endswith") and run.given.made_up(text) and arguments != (".",):
        if name == "startswith" or not re.fullmatch(r"\.[a-z]+", str(arguments[0])):
            return Unknown()
        return text.endswith(arguments[0]) or "." not in posixpath.basename(text)  # it is taken to be a data file
    if name == "format":
        _check_format(run, text, (*arguments, *keywords.values()))
    elif name == "zfill":
        _within(arguments[0])
    elif name in ("join", "replace"):
        _within(len(text) * len(arguments[name == "replace"]))
    run.spend(len(text))
    return bounded(run, getattr(text, name)(*arguments, **keywords))
