"""The events of one process: a pass over a loader begins, a batch arrives, the pass ends, an optimizer steps."""

from __future__ import annotations

import functools
import itertools
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from . import contents

Event = dict[str, Any]


class Journal:
    def __init__(self, write: Callable[[Event], None]) -> None:
        self.write = write
        self._count = itertools.count()
        self._notes: dict[object, dict[str, Any]] = {}
        self._patched: list[tuple[Any, str, Any]] = []
        self._failures: set[str] = set()

    def notes(self, thing: Any) -> dict[str, Any]:
        """Return what we keep about one of the script's objects. It is kept apart, and goes when the object does."""
        key: object = id(thing)
        if isinstance(thing, (list, tuple)):  # which can't tell us when they go, so another may get their address
            key = id(thing), len(thing), *map(id, thing[:2])
        if key not in self._notes:
            self._notes[key] = {"number": next(self._count)}
            with suppress(TypeError):
                weakref.finalize(thing, self._notes.pop, key, None).atexit = False
        return self._notes[key]

    def number(self, thing: Any) -> int:
        return int(self.notes(thing)["number"])

    def wants(self, loader: Event) -> bool:
        return True

    def begin(self, loader: Event) -> Pass:
        begun = Pass(self, next(self._count), loader)
        if self.wants(loader):
            self.write({"event": "pass", "pass": begun.number, "loader": loader})
        return begun

    def failed(self, error: Exception | str) -> None:
        """Only the class is written, since a message may quote the data."""
        name = error if isinstance(error, str) else type(error).__name__
        if name not in self._failures:
            self._failures.add(name)
            self.write({"event": "failure", "error": name})

    def safely(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception as error:  # nothing of ours may stop the training
            self.failed(error)
            return None

    def patch(self, owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
        """Replace a method by `wrapper`, which is given the original as its first argument."""
        original = getattr(owner, name)

        @functools.wraps(original)
        def patched(*arguments: Any, **options: Any) -> Any:
            return wrapper(original, *arguments, **options)

        self._patched.append((owner, name, original))
        setattr(owner, name, patched)

    def after(self, owner: Any, name: str, listener: Callable[..., None]) -> None:
        """Have `listener` called with a method's result and arguments, each time that it returns."""

        def listen(original: Any, *arguments: Any, **options: Any) -> Any:
            result = original(*arguments, **options)
            self.safely(lambda: listener(result, *arguments, **options))
            return result

        self.patch(owner, name, listen)

    def unpatch(self) -> None:
        while self._patched:
            setattr(*self._patched.pop())


class Pass:
    def __init__(self, journal: Journal, number: int, loader: Event) -> None:
        self.journal, self.number, self.loader = journal, number, loader
        self.reader = contents.Reader()
        self._returned: float | None = None

    @property
    def wanted(self) -> bool:
        return self.journal.wants(self.loader)

    def batch(self, batch: Any, asked: float, positions: list[int] | None = None, **more: Any) -> None:
        """`asked` is when the loop asked for the batch, and `positions` are what the sampler drew for it."""
        if not self.wanted:
            return
        event = {"event": "batch", "pass": self.number, "wait": _microseconds(time.perf_counter() - asked)}
        if self._returned is not None:
            event["busy"] = _microseconds(asked - self._returned)
        self.journal.write({**event, **self.reader.read(batch, positions), **more})
        self._returned = time.perf_counter()

    def end(self) -> None:
        if self.wanted:
            self.journal.write({"event": "end", "pass": self.number})


def _microseconds(seconds: float) -> int:
    return max(0, round(seconds * 1e6))
