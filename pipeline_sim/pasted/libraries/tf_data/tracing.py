"""TensorFlow traces a function when it is given, so the function never sees a later change to a name."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pipeline_sim.pasted.python.run import RankRun
from pipeline_sim.pasted.python.values import Function, Instance, Partial, likely


class Traced:
    def __init__(self, run: RankRun, function: Any) -> None:
        self._run, self.function = run, function
        inner, bound = likely(function), list[Any]()
        while isinstance(inner, Partial):
            inner, bound = inner.function, [*bound, *inner.arguments]
        scopes = inner.scopes if isinstance(inner, Function) else []
        near = [inner, *bound, *(value for names in scopes for value in names.values())]
        tables = [each.names if isinstance(each, Instance) else each for each in (*scopes, *near)]
        self._tables = list({id(table): table for table in tables if isinstance(table, dict)}.values())
        self._then = self._copies()

    def _copies(self) -> list[dict[Any, Any]]:
        self._run.spend(sum(len(table) + 5 for table in self._tables) // 5)
        return [dict(table) for table in self._tables]

    @contextmanager
    def as_it_was(self) -> Iterator[None]:
        now = self._copies()
        self._put(self._then)
        try:
            yield
        finally:
            self._put(now)

    def _put(self, contents: list[dict[Any, Any]]) -> None:
        for table, content in zip(self._tables, contents, strict=True):
            table.clear()
            table.update(content)
