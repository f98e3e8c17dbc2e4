"""The playground: a short sequence of typed steps, done to a picture's 3,072 values. Typed text is never run."""

import ast
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.fields import Choice, Words
from pipeline_sim.core.file_format import PIXEL_BYTES
from pipeline_sim.core.words import Text, t
from pipeline_sim.layout.calls import MODULES, TENSORS, Call, Step, calls_in, no_step, step_of
from pipeline_sim.layout.dialects import DIALECTS, NUMPY, TORCH, Dialect
from pipeline_sim.layout.index_map import Axes, IndexMap, arranged
from pipeline_sim.layout.shapes import fit_axes, fit_axis, fit_perm, fit_shape, parse_axes, tidied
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
        hint=Text("Axes count from 0. 1,2,0 turns (channel, height, width) into (height, width, channel)."),
    ),
    Words(
        "then",
        "",
        200,
        label=Text("More steps"),
        hint=Text("Steps such as contiguous().view(-1), flip(-1) or channels_last, or the library's own code on x."),
    ),
)
_START = "|".join((*TENSORS, *MODULES))
_CODE = re.compile(rf"(?<![\w.=])(?:{_START})[.\[](?!channels_last|contiguous_format)")
_ASSIGNMENT = re.compile(r"(?:^|[;\s])\s*x\s*=(?!=)")
_IMPORT = re.compile(r"^\s*import [\w.]+( as \w+)?")
# A word of three letters or more, unless it names an argument. So the x of "3x32" is no step.
_NAME = re.compile(r"([a-z_]{3,})\b(?!\s*=)")
# Steps that are no library's method.
_OWN_STEPS = {".channels_last": Step("channels_last"), ".ascontiguousarray": Step("contiguous")}


@dataclass(frozen=True, eq=False)
class Outcome:
    """One line of code, and its result. That is None if the library refuses, and no later line runs."""

    name: str
    code: str
    result: IndexMap | None
    moved: bool
    typed_as: str = ""  # a step that this library spells in another way


def outcomes(shape: str, perm: str, then: str, library: Dialect) -> Iterator[Outcome]:
    """Do the steps in turn, and raise InputError on reaching one that makes no sense."""
    x, variable = arranged([PIXEL_BYTES]), "flat"
    for count, (typed, is_code) in enumerate(_typed_steps(shape, perm, then), 1):
        if count > MOST_STEPS:
            raise InputError(t("The limit is {limit} steps, so the rest are left out.", limit=MOST_STEPS))
        step, speaker = _read(typed, library, x.ndim, is_code) if isinstance(typed, Call) else (typed, library)
        operation, axes = step.operation, _fitted(step, x.ndim, library)
        code = library.spell(operation, variable, step.axes or () if operation in ("reshape", "view") else axes)
        typed_as = typed.text if isinstance(typed, Call) and speaker is not library else ""
        if typed_as and is_code:
            words = {"call": quoted(typed_as, 60), "other": speaker.title, "library": library.title, "code": code}
            raise InputError(t("{call} is {other} code. In {library}, write {code}.", **words))
        result = applied(operation, x, axes, library)
        moved = result is not None and not np.may_share_memory(x, result)
        name = library.transpose_name if operation == "permute" else operation
        yield Outcome(name, f"x = {code}", result, moved, typed_as)
        if result is None:
            return
        x, variable = result, "x"


def _typed_steps(shape: str, perm: str, then: str) -> Iterator[tuple[Call | Step, bool]]:
    """Read the three boxes, and say which steps are code. Numbers with no name before them mean what their box says."""
    boxes: tuple[tuple[Operation | None, str], ...] = ("reshape", shape), ("permute", perm), (None, then)
    for implied, typed in boxes:
        text = _IMPORT.sub("", unicodedata.normalize("NFKC", typed).replace("−", "-"))
        if _CODE.search(text):
            for line in filter(str.strip, _ASSIGNMENT.split(text)):
                if (expression := _parsed(line.strip(" ;"))) is None:
                    raise InputError(t("{code} isn't one whole expression of Python.", code=quoted(line.strip())))
                yield from ((call, True) for call in calls_in(expression))
        elif re.fullmatch(r"\s*\.?([a-z_]+\(.*\)|T)(\.T)*\s*", text) and (chain := _parsed(f"x.{text.strip(' .')}")):
            yield from ((call, False) for call in calls_in(chain))
        else:
            yield from ((each, False) for each in _loose_steps(implied, _ASSIGNMENT.sub("", tidied(text))))


def _parsed(code: str) -> ast.expr | None:
    try:
        expression = ast.parse(code, mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        return None
    return None if isinstance(expression, ast.Tuple) else expression


def _loose_steps(implied: Operation | None, text: str) -> Iterator[Call | Step]:
    """Read words and numbers that are no Python, such as "view 3x32x32, contiguous"."""
    bare, *named = _NAME.split(text)
    if axes := parse_axes(bare.strip(" .")):
        if not implied:
            raise InputError(t("Name each step, as in view(-1) or permute(2, 0, 1)."))
        yield Step(implied, axes)
    elif implied == "reshape" and not named:
        yield Step(implied)
    for name, arguments in zip(named[::2], named[1::2], strict=True):
        numbers = parse_axes(arguments.strip(" .,;→"))
        yield Call(f".{name}", f".{name}({', '.join(map(str, numbers))})", numbers)


def _read(call: Call, library: Dialect, rank: int, is_code: bool) -> tuple[Step, Dialect]:
    """Return what a call does, and in which library: the chosen one if it can be."""
    if call.name in _OWN_STEPS and not is_code and not call.arguments and not call.keywords:
        return _OWN_STEPS[call.name], library
    # transpose(0, 1) swaps two axes in PyTorch, and lists them all in NumPy.
    swaps = call.name == ".transpose" and len(call.arguments) == 2 and (library is TORCH or rank != 2)
    for speaker in (TORCH,) if swaps else (library, NUMPY, *DIALECTS.values()):
        if step := step_of(call, speaker):
            return step, speaker
    raise no_step(call.text.removeprefix("."))


def _fitted(step: Step, rank: int, library: Dialect) -> Axes:
    axes = tuple(reversed(range(rank))) if step.axes is None else step.axes
    if step.operation in ("reshape", "view"):
        return fit_shape(axes, PIXEL_BYTES)
    if step.operation == "channels_last" and not library.channels_last:
        raise InputError(t("{library} has no memory formats. Choose PyTorch for channels_last.", library=library.title))
    if step.operation == "channels_last" and rank != 4:
        raise InputError(t("channels_last needs four axes: batch, channel, height and width, such as 1, 3, 32, 32."))
    if step.operation not in ("permute", "flip"):
        return ()
    if not axes:
        raise InputError(t("{name} needs the axes, counted from 0.", name=step.operation))
    if step.swaps:
        first, second = (fit_axis(axis, rank) for axis in axes)
        return tuple({first: second, second: first}.get(axis, axis) for axis in range(rank))
    return fit_perm(axes, rank) if step.operation == "permute" else fit_axes(axes, rank)
