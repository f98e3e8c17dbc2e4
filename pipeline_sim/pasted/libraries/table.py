"""How a library's table is written."""

from collections.abc import Callable
from typing import Any, TypeVar

from pipeline_sim.pasted.python.values import Native

F = TypeVar("F", bound=Callable[..., Any])


class CallTable(dict[str, Any]):
    """A full name's stand-in: a `Native`, a constant, or a property of the run. Stand-ins take the run first."""

    def __init__(self, prefix: str = "", pure: bool = True) -> None:
        super().__init__()
        self.prefix = prefix
        self.pure = pure

    def add(self, names: str, function: Callable[..., Any]) -> None:
        """A name that starts with a slash is written in full."""
        for name in names.split():
            self[name[1:] if name[0] == "/" else self.prefix + name] = Native(function, self.pure)

    def __call__(self, names: str) -> Callable[[F], F]:
        def declare(function: F) -> F:
            self.add(names, function)
            return function

        return declare
