"""Results that are worth keeping. The server keeps them within its memory budget, and a command keeps none."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

T = TypeVar("T")
Store = Callable[[Hashable, Callable[[], Any], bool], Any]  # takes the arguments of `kept`

_store: Store | None = None


def keep_in(store: Store) -> None:
    global _store
    _store = store


def kept(key: Hashable, make: Callable[[], T], private: bool = False) -> T:
    """Return `make()`, or an earlier result with this key. A private one is never given to another viewer."""
    return cast(T, _store(key, make, private)) if _store else make()
