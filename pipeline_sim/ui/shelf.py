"""A cache that all viewers share, bounded by the size of what it holds."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass
class _Place(Generic[T]):
    making: Lock = field(default_factory=Lock)
    result: T | None = None
    size: int = 0


class Shelf(Generic[T]):
    """Keeps the most recently used results whose sizes, each at least 1, add up to no more than `room`."""

    def __init__(self, room: int, size_of: Callable[[T], int]) -> None:
        self._room = room
        self._size_of = size_of
        self._places: OrderedDict[Hashable, _Place[T]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return the result for `key`. Viewers who ask for it together wait while one of them makes it."""
        with self._lock:
            place = self._places.setdefault(key, _Place())
            self._places.move_to_end(key)
        with place.making:
            if place.result is None:
                try:
                    place.result = make()
                    place.size = self._size_of(place.result)
                finally:
                    self._make_room(key, place)
            return place.result

    def _make_room(self, key: Hashable, place: _Place[T]) -> None:
        with self._lock:
            if not 0 < place.size <= self._room:  # it failed, or would push out all the rest in vain
                self._places.pop(key, None)
            sizes = {other: kept.size for other, kept in self._places.items() if kept.size}
            excess = sum(sizes.values()) - self._room
            for oldest, size in sizes.items():
                if excess <= 0:
                    break
                del self._places[oldest]
                excess -= size
