"""Arithmetic, comparisons and indexing, where the text decides them."""

import ast
import operator
from collections.abc import Callable
from contextlib import suppress

from pipeline_sim.pasted.reading.values import (
    CONSTANTS,
    Call,
    Name,
    Object,
    Unknown,
    Value,
    either,
    is_known,
    options,
    whole,
)

LARGEST = 2**64
_ARITHMETIC: dict[type, Callable[..., Value]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow, ast.LShift: operator.lshift,
    ast.USub: operator.neg,
}  # fmt: skip
_COMPARISONS: dict[type, Callable[[Value, Value], bool]] = {
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Is: operator.eq, ast.IsNot: operator.ne,
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.In: lambda part, group: part in group, ast.NotIn: lambda part, group: part not in group,
}  # fmt: skip
_COUNTS = ("torch.arange", "np.arange", "numpy.arange", "tf.range", "tensorflow.range", "tensorflow.compat.v1.range")
_ARRAYS = ("torch", "np", "numpy", "tf", "tensorflow")


def calculate(sign: ast.AST, *operands: Value) -> Value:
    if type(sign) in _ARITHMETIC and all(isinstance(each, int | float) for each in operands):
        explodes = isinstance(sign, ast.Pow | ast.LShift) and abs(operands[1]) > 64
        with suppress(ArithmeticError, TypeError, ValueError):
            if not explodes and isinstance(result := _ARITHMETIC[type(sign)](*operands), int | float):
                return result if abs(result) <= LARGEST else Unknown()
    return Unknown(type(sign).__name__, operands)


def compare(sign: ast.cmpop, left: Value, right: Value) -> Value:
    if is_known(left) and is_known(right) and not isinstance(right, range):
        with suppress(TypeError):
            return _COMPARISONS[type(sign)](left, right)
    if right is None and isinstance(sign, ast.Is | ast.IsNot | ast.Eq | ast.NotEq) and all(map(_exists, options(left))):
        return isinstance(sign, ast.IsNot | ast.NotEq)
    return Unknown(type(sign).__name__, (left, right))


def _exists(value: Value) -> bool:
    """Say whether it is sure not to be None. A capital marks a class, and so a new instance."""
    return value.name[:1].isupper() if isinstance(value, Call) else not isinstance(value, Unknown | Name | None)


def item(container: Value, key: Value) -> Value:
    if len(options(container)) > 1:
        return either(*(item(each, key) for each in options(container) if each is not None))
    if isinstance(container, Object) and container.kind is None:
        if isinstance(key, CONSTANTS) and key in container.fields:
            return container.fields[key]
    elif isinstance(container, tuple | range | str):
        with suppress(TypeError, IndexError, ValueError):
            return container[key]
    elif isinstance(container, Unknown) and isinstance(key, CONSTANTS):
        return container.fields.setdefault((key,), Unknown("[]", (container, key)))
    return Unknown("[]", (container, key))


def counting(value: Value) -> range | None:
    """Return the numbers in a range, or in a list, array or tensor that was made from one."""
    match value:
        case range() if max(abs(value.start), abs(value.stop)) < 2**31:
            return value
        case Call(name="list", on=None, args=(inner,)):
            return counting(inner)
        case Call() if f"{value.module}.{value.name}" in _COUNTS and set(value.keywords) <= {"dtype"}:
            return counting(span(*value.args))
        case Unknown("[]", (inner, slice() as part)) if (numbers := counting(inner)) is not None:
            cut = item(numbers, part)
            return cut if isinstance(cut, range) else None
    return None


def span(*bounds: Value) -> Value:
    with suppress(TypeError, ValueError):
        return range(*bounds)
    return Unknown("range", bounds)


def length(value: Value) -> int | None:
    match value:
        case tuple():
            return len(value)
        case Unknown("comprehension", (inner, _)) | Call(name="TensorDataset", args=(inner, *_)):
            return length(inner)
        case Call(name="zeros" | "ones" | "rand" | "randn", args=(shape, *_)) if value.module.startswith(_ARRAYS):
            return whole(shape[0] if isinstance(shape, tuple) and shape else shape)
    numbers = counting(value)
    return None if numbers is None else len(numbers)
