"""Typed Python as the playground's steps, by each library's own signatures. The text is parsed, and never run."""

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import t
from pipeline_sim.layout.dialects import NUMPY, TENSORFLOW, TORCH, Dialect
from pipeline_sim.layout.index_map import Axes
from pipeline_sim.layout.shapes import parse_axes
from pipeline_sim.layout.strides import Operation

TENSORS = ("x", "flat")
MODULES = {"np": "np", "numpy": "np", "tf": "tf", "torch": "torch"}
_MEMORY_FORMATS: dict[str, Operation] = {
    "torch.channels_last": "channels_last",
    "torch.contiguous_format": "contiguous",
}


@dataclass(frozen=True)
class Call:
    """`name` is a method as in .view, or a function as in np.reshape. The tensor is not among the arguments."""

    name: str
    text: str
    arguments: tuple[Any, ...] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)


class Step(NamedTuple):
    operation: Operation
    axes: Axes | None = ()  # None is all of them, last to first
    swaps: bool = False  # `axes` are two that change places


def calls_in(node: ast.expr) -> Iterator[Call]:
    """Yield the calls of an expression on x, the innermost first."""
    text = ast.unparse(node)
    match node:
        case ast.Name(name) if name in TENSORS:
            return
        case ast.Call(ast.Attribute(ast.Name(module), name), [tensor, *arguments], keywords) if module in MODULES:
            yield from calls_in(tensor)
            yield _call(f"{MODULES[module]}.{name}", text, arguments, keywords)
        case ast.Call(ast.Attribute(tensor, name), arguments, keywords):
            yield from calls_in(tensor)
            yield _call(f".{name}", _after(tensor, text), arguments, keywords)
        case ast.Attribute(tensor, "T"):
            yield from calls_in(tensor)
            yield Call("T", ".T")
        case ast.Subscript(tensor, index):
            yield from calls_in(tensor)
            parts = index.elts if isinstance(index, ast.Tuple) else [index]
            yield Call("[]", _after(tensor, text), tuple(map(ast.unparse, parts)))
        case _:
            raise no_step(text)


def step_of(call: Call, library: Dialect) -> Step | None:
    """Return what a call does in a library, or None if it can't be read as that library's."""
    try:
        return _CALLS[library][call.name](*call.arguments, **call.keywords)
    except (KeyError, TypeError):
        return None


def no_step(text: str) -> InputError:
    return InputError(
        t("{name} isn't a step here. Use reshape, view, permute, contiguous, flip or channels_last.", name=quoted(text))
    )


def _after(tensor: ast.expr, text: str) -> str:
    return text.removeprefix(ast.unparse(tensor))


def _call(name: str, text: str, arguments: list[ast.expr], keywords: list[ast.keyword]) -> Call:
    return Call(name, text, tuple(map(_value, arguments)), {each.arg or "**": _value(each.value) for each in keywords})


def _value(node: ast.expr) -> Any:
    match node:
        case ast.List(items) | ast.Tuple(items):
            return tuple(map(_value, items))
        case ast.Constant(bool() | str() | None as value):
            return value
        case ast.Attribute():
            return ast.unparse(node)
    return parse_axes(f"[{ast.unparse(node)},]")[0]


def _listed(axes: Any) -> Axes:
    if not isinstance(axes, tuple) or any(type(axis) is not int for axis in axes):
        raise TypeError
    return axes


def _spread(arguments: tuple[Any, ...]) -> Axes:
    """Methods take their numbers one by one, or in one list."""
    return _listed(arguments[0] if len(arguments) == 1 and isinstance(arguments[0], tuple) else arguments)


def _either(arguments: tuple[Any, ...], keyword: Any) -> Axes:
    return _spread(arguments) if keyword is None else _listed(None if arguments else keyword)


def _swap(first: Any, second: Any) -> Step:
    return Step("permute", _listed((first, second)), swaps=True)


def _numpy_reshape(*shape: Any, order: str = "C", copy: bool | None = None) -> Step:
    operations: dict[tuple[str, bool | None], Operation] = {("C", None): "reshape", ("C", False): "view"}
    return Step(operations[order, copy], _spread(shape))


def _numpy_transpose(*axes: Any) -> Step:
    return Step("permute", None if axes in ((), (None,)) else _spread(axes))


def _sliced(*parts: str) -> Step:
    """Read x[:, ::-1] or x[..., ::-1]. Axes after the dots count from the end."""
    if not set(parts) <= {":", "::-1", "..."} or parts.count("...") > 1:
        raise TypeError
    dots = parts.index("...") if "..." in parts else len(parts)
    return Step("flip", tuple(at if at < dots else at - len(parts) for at, part in enumerate(parts) if part == "::-1"))


_CALLS: dict[Dialect, dict[str, Callable[..., Step]]] = {
    TORCH: {
        ".reshape": lambda *sizes, shape=None: Step("reshape", _either(sizes, shape)),
        ".view": lambda *sizes, size=None: Step("view", _either(sizes, size)),
        ".permute": lambda *axes, dims=None: Step("permute", _either(axes, dims)),
        ".transpose": lambda dim0, dim1: _swap(dim0, dim1),
        ".swapaxes": lambda axis0, axis1: _swap(axis0, axis1),
        ".flip": lambda *axes, dims=None: Step("flip", _either(axes, dims)),
        ".contiguous": lambda *, memory_format="torch.contiguous_format": Step(_MEMORY_FORMATS[memory_format]),
        ".to": lambda *, memory_format: Step(_MEMORY_FORMATS[memory_format]),
        "T": lambda: Step("permute", None),
        "torch.reshape": lambda shape: Step("reshape", _listed(shape)),
        "torch.permute": lambda dims: Step("permute", _listed(dims)),
        "torch.transpose": lambda dim0, dim1: _swap(dim0, dim1),
        "torch.swapaxes": lambda axis0, axis1: _swap(axis0, axis1),
        "torch.flip": lambda dims: Step("flip", _listed(dims)),
    },
    NUMPY: {
        ".reshape": _numpy_reshape,
        ".transpose": _numpy_transpose,
        ".swapaxes": lambda axis1, axis2, /: _swap(axis1, axis2),
        "T": _numpy_transpose,
        "[]": _sliced,
        "np.reshape": lambda shape, order="C", *, copy=None: _numpy_reshape(shape, order=order, copy=copy),
        "np.transpose": lambda axes=None: _numpy_transpose(axes),
        "np.swapaxes": lambda axis1, axis2: _swap(axis1, axis2),
        "np.flip": lambda axis=None: Step("flip", None if axis is None else _spread((axis,))),
        "np.ascontiguousarray": lambda: Step("contiguous"),
    },
    TENSORFLOW: {
        "[]": _sliced,
        "tf.reshape": lambda shape, name=None: Step("reshape", _listed(shape)),
        "tf.transpose": lambda perm=None, name=None: Step("permute", None if perm is None else _listed(perm)),
        "tf.reverse": lambda axis, name=None: Step("flip", _listed(axis)),
        "tf.identity": lambda name=None: Step("contiguous"),
    },
}
