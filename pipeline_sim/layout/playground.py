"""The playground: a short sequence of typed steps, done to a picture's 3,072 values. Typed text is never run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.fields import Choice, Words
from pipeline_sim.core.file_format import PIXEL_BYTES
from pipeline_sim.core.words import Text, t
from pipeline_sim.layout.dialects import DIALECTS, TORCH, Dialect
from pipeline_sim.layout.index_map import Axes, IndexMap, arranged
from pipeline_sim.layout.shapes import fit_axis, fit_perm, fit_shape, parse_axes, tidied
from pipeline_sim.layout.strides import Operation, applied

MOST_STEPS = 6
FIELDS = (
    Choice(
        "library",
        "tensorflow",
        {name: each.title for name, each in DIALECTS.items()},
        label=Text("Library of the code"),
    ),
    Words(
        "shape",
        "32,32,3",
        100,
        label=Text("Reshape the 3,072 values to"),
        hint=Text("Such as 3,32,32 or [3, 32, 32] or 3x32x32. One size may be -1, which means the rest."),
    ),
    Words(
        "perm",
        "",
        100,
        label=Text("Then transpose with"),
        hint=Text("The old axes in their new order. 1,2,0 sends axis 0 to the end."),
    ),
    Words(
        "then",
        "",
        200,
        label=Text("More steps"),
        hint=Text("Any of reshape, view, permute and contiguous, such as contiguous().view(-1)"),
    ),
)
_OPERATIONS: dict[str, Operation] = {
    "reshape": "reshape",
    "view": "view",
    "permute": "permute",
    "transpose": "permute",
    "contiguous": "contiguous",
}
# A word of three letters or more, unless it names an argument. So the x of "x.view" and of "3x32" is no step.
_NAME = re.compile(r"(?:\b(?:x|flat)\.)?([a-z_]{3,})\b(?!\s*=)")


@dataclass(frozen=True, eq=False)
class Outcome:
    """One line of code, and its result. That is None if the library refuses, and no later line runs."""

    name: str
    code: str
    result: IndexMap | None
    moved: bool


def outcomes(shape: str, perm: str, then: str, library: Dialect) -> Iterator[Outcome]:
    """Do the steps in turn, and raise InputError on reaching one that makes no sense."""
    x, variable = arranged([PIXEL_BYTES]), "flat"
    for count, (name, typed) in enumerate(_steps(shape, perm, then), 1):
        if count > MOST_STEPS:
            raise InputError(t("The limit is {limit} steps, so the rest are left out.", limit=MOST_STEPS))
        operation = _OPERATIONS[name]
        axes = _fitted(name, typed, x.ndim, library)
        result = applied(operation, x, axes, library)
        code = f"x = {library.spell(operation, variable, axes if operation == 'permute' else typed)}"
        moved = result is not None and not np.may_share_memory(x, result)
        yield Outcome(library.transpose_name if operation == "permute" else name, code, result, moved)
        if result is None:
            return
        x, variable = result, "x"


def _steps(shape: str, perm: str, then: str) -> Iterator[tuple[str, Axes]]:
    """Read the three boxes. Numbers with no name before them mean what their box says."""
    for implied, typed in ("reshape", shape), ("permute", perm), ("", then):
        bare, *named = _NAME.split(re.sub(r"^\s*x\s*=", "", tidied(typed)))
        if axes := parse_axes(bare.strip(" .")):
            if not implied:
                raise InputError(t("Name each step, as in view(-1) or permute(2, 0, 1)."))
            yield implied, axes
        elif implied == "reshape" and not named:
            yield implied, ()
        for name, arguments in zip(named[::2], named[1::2], strict=True):
            if name not in _OPERATIONS:
                raise InputError(
                    t("{name} isn't a step here. Use reshape, view, permute or contiguous.", name=quoted(name))
                )
            yield name, parse_axes(arguments.strip(" .,;→"))


def _fitted(name: str, typed: Axes, rank: int, library: Dialect) -> Axes:
    if name in ("reshape", "view"):
        return fit_shape(typed, PIXEL_BYTES)
    if name == "contiguous":
        if typed:
            raise InputError(t("contiguous takes no numbers."))
        return ()
    if name == "transpose" and len(typed) == 2 and (library is TORCH or rank != 2):
        return _swapped(typed, rank)
    if not typed:
        raise InputError(t("{name} needs the axes in their new order, such as 1, 2, 0.", name=name))
    return fit_perm(typed, rank)


def _swapped(pair: Axes, rank: int) -> Axes:
    """PyTorch's transpose swaps two axes, where the other libraries' takes them all."""
    first, second = (fit_axis(axis, rank) for axis in pair)
    return tuple({first: second, second: first}.get(axis, axis) for axis in range(rank))
