"""Reads both sides of a condition, and keeps only what they agree on."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from pipeline_sim.pasted.reading.values import Place, Table, Unknown, Value, Variables, either, truth

T = TypeVar("T")
Changes = dict[tuple[int, Value], tuple[Table, Value]]  # new values, by table and key
_ABSENT = object()


class Branches:
    def __init__(self) -> None:
        self.place = Place()
        self._replaced: list[tuple[Table, Value, Value]] = []

    def store(self, table: Table, key: Value, value: Value) -> None:
        """Set a variable, an attribute or an item, in a way that can be taken back."""
        self._replaced.append((table, key, table.get(key, _ABSENT)))
        table[key] = value

    def choose(self, condition: Value, if_true: Callable[[], T], if_false: Callable[[], T]) -> list[T]:
        """Return the result of each side that may be taken. One that isn't is still read, to list its loaders."""
        taken = truth(condition)
        if taken is not None:
            self.aside(if_false if taken else if_true, replace(self.place, dead=True))
            return [if_true() if taken else if_false()]
        sides = [
            self.aside(side, replace(self.place, conditions=(*self.place.conditions, (condition, holds))))
            for side, holds in ((if_true, True), (if_false, False))
        ]
        self._merge([changes for _, changes in sides])
        return [result for result, _ in sides]

    def perhaps(self, read: Callable[[], object], place: Place | None = None) -> None:
        """Read code that may not run at all."""
        self._merge([self.aside(read, place or self.place)[1], {}])

    def aside(self, read: Callable[[], T], place: Place) -> tuple[T, Changes]:
        """Read some code, and then take back all that it changed."""
        start, before, self.place = len(self._replaced), self.place, place
        result = read()
        self.place = before
        changes = {(id(table), key): (table, table[key]) for table, key, _ in self._replaced[start:]}
        while len(self._replaced) > start:
            table, key, old = self._replaced.pop()
            if old is _ABSENT:
                del table[key]
            else:
                table[key] = old
        return result, changes

    def _merge(self, sides: list[Changes]) -> None:
        for where, (table, _) in {where: change for side in sides for where, change in side.items()}.items():
            key = where[1]
            values = [side[where][1] if where in side else table.get(key, _ABSENT) for side in sides]
            # Where one side leaves a variable undefined, code that uses it has come the other way.
            stand_in = [] if isinstance(table, Variables) else [Unknown()]
            present = [value for value in values if value is not _ABSENT]
            self.store(table, key, either(*present, *(stand_in if len(present) < len(values) else ())))
