"""A simulated thread: a generator that does one op, then yields what it needs before it can go on."""

from collections.abc import Callable, Generator
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Until = Callable[[], bool]
Work: TypeAlias = Generator[Until, None, T]


def at_once() -> bool:
    """Yield this where a thread needs nothing, but another thread may get in between."""
    return True


def never() -> bool:
    return False


class Thread:
    def __init__(self, name: str, work: Work[None], until: Until = at_once) -> None:
        self.name = name
        self.done = False
        self._work = work
        self._until = until

    def can_move(self) -> bool:
        return not self.done and self._until()

    def move(self) -> None:
        try:
            self._until = next(self._work)
        except StopIteration:
            self.done = True
