"""What a script does with a loader: trains on it, evaluates with it, or hands it to code that can't be seen."""

import ast
import re
from dataclasses import dataclass

from pipeline_sim.pasted.reading.operators import length
from pipeline_sim.pasted.reading.script import Script
from pipeline_sim.pasted.reading.values import (
    Call,
    Class,
    Loop,
    Name,
    Object,
    Unknown,
    Value,
    is_call,
    options,
    origins,
)

TRAINING = r"(?i:train)"
HELD_OUT = r"(?<![a-zA-Z])(?i:val|eval|test|h[eo]ld_?out|dev(?![a-z]))(?!ue)"
ROLE = f"{TRAINING}|{HELD_OUT}"
WRAPPERS = ("enumerate", "tqdm", "iter")
_ONLY_LOOKS = (*WRAPPERS, "len", "print", "next", "zip", "format", "isinstance", "DataLoader", "BatchSampler", "islice")
_LONGEST_NAME = 30
_FITS = ("fit", "fit_generator")
_UPDATES = ("apply_gradients", "minimize", "train_on_batch")
_MAY_UPDATE = re.compile(r"backward|gradient|train(?!ed)|learn|^step$")
_SHOWS = ("print", "numpy", "tolist", "debug", "info")


@dataclass(eq=False)
class Use:
    """A loop over some data, or Keras's fit."""

    data: Value
    site: Loop | Call
    trains: bool
    may_train: bool = True  # false for evaluation, whose order doesn't matter

    @property
    def name(self) -> str:
        names = [name for each in options(self.data) for name in getattr(each, "names", ())]
        as_written = ast.unparse(written(self.site))
        return as_written if len(as_written) <= _LONGEST_NAME else next(reversed(names), "dataset")

    def repeats(self, made: Call) -> bool:
        """Say whether it goes through something several times, without making it again."""
        if isinstance(self.site, Call) and self.site.argument(3, "epochs", 1) != 1:
            return True
        return any(loop not in made.place.loops and length(loop.over) != 1 for loop in self.site.place.loops)


def uses_in(script: Script) -> list[Use]:
    def loops_around(*names: str) -> set[Loop]:
        return {loop for call in script.calls(*names) for loop in call.place.loops}

    # A loop that makes its own optimizer is over whole runs, or over pictures that are each optimized alone.
    optimizers = origins(*(call.on for call in script.calls("step", *_UPDATES)))
    restarting = {loop for each in optimizers if isinstance(each, Call) for loop in each.place.loops}
    training = (
        loops_around(*_UPDATES)
        | (loops_around("gradient") & loops_around("apply"))
        | (loops_around("backward") & loops_around("step"))
    ) - restarting
    names = {call.name for call in script.live_calls}
    # A loop that only prints is a small experiment, which stands for training.
    evaluating = loops_around(*names.difference(_SHOWS)) - loops_around(*filter(_MAY_UPDATE.search, names))
    uses = [Use(unwrapped(loop.over), loop, loop in training) for loop in script.loops]
    uses += [Use(fit.argument(0, "x", fit.argument(None, "generator")), fit, True) for fit in script.calls(*_FITS)]
    for use in uses:
        use.trains &= not is_held_out(use.data)
        is_evaluation = is_held_out(use.data) or (use.site in evaluating and not is_named(TRAINING, use.data))
        use.may_train = use.trains or not is_evaluation
    return uses


def unwrapped(value: Value) -> Value:
    while is_call(value, *WRAPPERS, "as_numpy_iterator"):
        value = value.on if value.name == "as_numpy_iterator" else value.argument(0, "iterable")
    return value


def is_named(pattern: str, *values: Value) -> bool:
    names = (name for value in values for each in options(value) if isinstance(each, Unknown) for name in each.names)
    return any(re.search(pattern, name) for name in names)


def is_held_out(*values: Value) -> bool:
    """Only its name can say that data is meant to be held out."""
    return is_named(HELD_OUT, *values) and not is_named(TRAINING, *values)


def handed_over(script: Script) -> set[Unknown]:
    """Return all that imported code gets hold of. It may shard a loader that is among them, or set its epoch."""
    calls = (call for call in script.every_call if call.name not in _ONLY_LOOKS)
    given = [each for call in calls for each in (*call.args, *call.keywords.values())]
    given += [each for each in script.instances if each.kind and imported_bases(each.kind)]
    found, seen = set(), set()
    while given:
        for value in options(given.pop()):
            if isinstance(value, Unknown):
                found.add(value)
            elif isinstance(value, Object | tuple) and id(value) not in seen:
                seen.add(id(value))
                given += value.fields.values() if isinstance(value, Object) else value
    return found


def imported_bases(kind: Class) -> list[Name]:
    return [base for base in kind.ancestors if isinstance(base, Name) and base.path != "object"]


def written(site: Loop | Call) -> ast.expr:
    """Return the expression by which a loop or a fit names its data."""
    node = site.head if isinstance(site, Loop) else [*site.node.args, *(each.value for each in site.node.keywords)][0]
    while isinstance(node, ast.Call) and node.args and ast.unparse(node.func).endswith(WRAPPERS):
        node = node.args[0]
    return node
