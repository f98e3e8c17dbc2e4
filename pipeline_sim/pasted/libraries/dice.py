"""The random numbers of Python and NumPy. With a seed, the real generators draw them."""

import math
import random
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from pipeline_sim.pasted.libraries.arrays import Array, as_rows, filled
from pipeline_sim.pasted.libraries.table import CallTable
from pipeline_sim.pasted.python import objects
from pipeline_sim.pasted.python.run import MAX_FOLLOWED, RankRun
from pipeline_sim.pasted.python.values import MAX_ITEMS, MISHAPS, LibraryObject, Native, Unknown

CALLS = CallTable()
# Each draw, and how many arguments come before its size.
_DRAWS = {
    "rand": 0, "randn": 0, "random": 0, "standard_normal": 0, "randint": 2, "integers": 2, "uniform": 2, "normal": 2,
    "gauss": 2, "beta": 2, "randrange": 3,
}  # fmt: skip


class Dice(LibraryObject):
    """One of Python's or NumPy's generators. A draw that can't be followed loses track of it."""

    def __init__(self, run: RankRun, make: Callable[[Any], Any], seed: Any = None) -> None:
        self._run, self._make = run, make
        self.do_seed(seed)

    def fields(self) -> dict[str, Any]:
        return {name: Native(partial(self._draw, name), pure=False) for name in _DRAWS}

    def do_seed(self, seed: Any = None) -> None:
        self._run.spend(100)
        self.seeded = isinstance(seed, int) and not self._run.unsure and 0 <= seed < 2**32
        self._generator = self._make(int(seed) if self.seeded else self._run.steps + self._run.rank)

    def copy(self) -> "Dice":
        twin = Dice(self._run, self._make)
        twin.seeded, twin._generator = self.seeded, deepcopy(self._generator)
        return twin

    def _move(self) -> None:
        objects.writing(self._run, self)
        self.seeded &= not self._run.unsure

    def _order(self, count: int) -> list[int]:
        if count > MAX_ITEMS:
            raise OverflowError
        self._run.spend(count * 2)
        self._move()
        order = list(range(count))
        self._generator.shuffle(order)
        return order

    def _chance(self, value: Any) -> Any:
        return value if self.seeded else self._run.by_chance(value)

    def do_shuffle(self, items: Any) -> None:
        objects.writing(self._run, items)
        if isinstance(items, Array):
            mixed = items.item(self._order(items.length()))
            items.numbers, items.values = mixed.numbers, mixed.values
        elif isinstance(items, list):
            items[:] = [items[place] for place in self._order(len(items))]
        else:
            self.seeded = False
        if not self.seeded:
            self._run.changed[id(items)] = self._chance(items)

    def do_permutation(self, items: Any) -> Any:
        rows = as_rows(self._run, range(items) if isinstance(items, int) else items)
        return self._chance(rows.item(self._order(rows.length())))

    def do_sample(self, *arguments: Any, **keywords: Any) -> Any:
        return self._picked(self._sample, arguments, keywords)

    def do_choice(self, *arguments: Any, **keywords: Any) -> Any:
        return self._picked(self._choice, arguments, keywords)

    def _picked(self, pick: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        self._move()
        try:
            return self._chance(pick(*arguments, **keywords))
        except MISHAPS:
            self.seeded = False
            return Unknown()

    def _sample(self, population: Any, k: Any) -> Any:
        items = objects.listed(self._run, population)
        self._run.spend(len(items) * 2)
        return self._generator.sample(items, k)

    def _choice(self, items: Any, size: Any = None, replace: Any = True) -> Any:
        pool = objects.listed(self._run, range(items) if isinstance(items, int) else items)
        if size is None:
            return pool[self._generator.choice(range(len(pool)))]
        if size > MAX_ITEMS:
            raise OverflowError
        self._run.spend(size * 5)
        places = self._generator.choice(len(pool), size, self._run.known(replace)).tolist()
        return as_rows(self._run, [pool[place] for place in places])

    def _draw(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        sizes = arguments if name in ("rand", "randn") else keywords.get("size", (*arguments[_DRAWS[name] :], ())[0])
        shape = sizes if isinstance(sizes, list | tuple) else (sizes,)
        self._move()
        try:
            self._run.known([arguments, keywords])
            plain = all(isinstance(each, int | float) for each in arguments[: _DRAWS[name]])
            if not (self.seeded and plain) or len(shape) > 8:
                raise ValueError(name)
            if not all(isinstance(size, int) for size in shape) or math.prod(shape) > MAX_ITEMS:
                raise OverflowError
            self._run.spend(math.prod(shape) // 10)
            drawn = np.asarray(getattr(self._generator, name)(*arguments, **keywords))
        except MISHAPS:
            self.seeded = False
            return filled(self._run, shape) if shape and isinstance(shape[0], int) else Unknown()
        if not shape:
            return drawn.item()
        short = drawn.ndim == 1 and len(drawn) <= MAX_FOLLOWED
        return Array(self._run, range(len(drawn)), drawn.tolist() if short else None)


def python_dice(run: RankRun) -> Dice:
    return Dice(run, random.Random)


def numpy_dice(run: RankRun) -> Dice:
    return Dice(run, np.random.RandomState)


CALLS.add("random.Random", lambda run, seed=None: Dice(run, random.Random, seed))
CALLS.add("numpy.random.RandomState", lambda run, seed=None: Dice(run, np.random.RandomState, seed))
CALLS.add("numpy.random.default_rng", lambda run, seed=None: Dice(run, np.random.default_rng, seed))


GLOBAL_DICE = python_dice, numpy_dice


def _method(dice: Callable[[RankRun], Dice], name: str) -> property:
    return property(lambda run: objects.attribute(run, run.state(dice), name))


for _module, _dice in ("random", python_dice), ("numpy.random", numpy_dice):
    for _name in "seed", "shuffle", "permutation", "sample", "choice", *_DRAWS:
        CALLS[f"{_module}.{_name}"] = _method(_dice, _name)


def watch(run: RankRun, path: str, result: Unknown) -> None:
    for module, dice in ("random.", python_dice), ("numpy.random.", numpy_dice):
        if result.foreign or path.startswith((module, "keras.", "sklearn.", "scipy.", ".sample")):
            run.state(dice).seeded = False
