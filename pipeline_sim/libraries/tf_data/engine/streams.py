"""Iterators on arrays, for the lab. Each answers many requests at once, and asks for just what a generator would.

An element is one number: a record's, or a row of `Groups`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from pipeline_sim.core.buffers import Integers, count_to
from pipeline_sim.core.file_lists import runs

EVERYTHING = 2**62
NOTHING = count_to(0)


class Stream(ABC):
    """An iterator. `spend` is told how many elements pass, and may refuse the run."""

    spend: Callable[[int], None]
    given = 0
    ended = False

    def pull(self, count: int) -> Integers:
        """Return the next `count` elements, or fewer if the stream ends."""
        parts = []
        while count > 0 and not self.ended:
            part = self._some(count)
            self.spend(0 if part is None else len(part))
            if part is None:
                self.ended = True
            else:
                parts.append(part)
                self.given += len(part)
                count -= len(part)
        return parts[0] if len(parts) == 1 else np.concatenate([NOTHING, *parts])

    @abstractmethod
    def _some(self, count: int) -> Integers | None:
        """Return at most `count` elements, or None at the end."""


def or_end(elements: Integers) -> Integers | None:
    return elements if len(elements) else None


class Groups:
    """The batches, or the pairs, that one op has made."""

    def __init__(self, inner: "Groups | None", largest: int) -> None:
        self.inner = inner  # what the members are, if they are groups too
        self.largest = largest  # the most members that one has
        self.count = 0
        self._parts = [(NOTHING, NOTHING)]

    def add(self, members: Integers, sizes: Integers) -> Integers:
        self._parts.append((members, sizes))
        self.count += len(sizes)
        return count_to(len(sizes)) + (self.count - len(sizes))

    def _joined(self) -> tuple[Integers, Integers, Integers]:
        if len(self._parts) > 1:
            members, sizes = map(np.concatenate, zip(*self._parts, strict=True))
            self._parts = [(members, sizes)]
        members, sizes = self._parts[0]
        return members, sizes, np.cumsum(sizes, dtype=np.int32) - sizes

    def open(self, groups: Integers) -> tuple[Integers, Integers]:
        """Return the members of some groups, and how many each has."""
        members, sizes, starts = self._joined()
        return members[runs(starts[groups], sizes[groups])], sizes[groups]

    def shapes(self, groups: Integers) -> list[Integers]:
        """Return the length of each group along each axis."""
        members, sizes, starts = self._joined()
        return [sizes[groups], *(self.inner.shapes(members[starts[groups]]) if self.inner else ())]


class Listed(Stream):
    def __init__(self, elements: Integers) -> None:
        self._elements = elements

    def _some(self, count: int) -> Integers | None:
        return or_end(self._elements[self.given : self.given + count])


class Slice(Stream):
    """take, skip and shard: every `step`th element from `start`, and at most `most` of them."""

    def __init__(self, source: Stream, start: int = 0, step: int = 1, most: int = EVERYTHING) -> None:
        self._source, self._start, self._step, self._most = source, start, step, most

    def _some(self, count: int) -> Integers | None:
        count = min(count, self._most - self.given)
        passed_over = self._step - 1 if self.given else self._start
        elements = self._source.pull(count and passed_over + (count - 1) * self._step + 1)
        return or_end(elements[passed_over :: self._step])
