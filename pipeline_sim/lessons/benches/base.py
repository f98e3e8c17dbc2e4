"""What every bench has: settings, a way to run them, and named measures of the result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from pipeline_sim.core.fields import Field
from pipeline_sim.core.words import Text

# None means that the run never got as far as what is measured.
Value = bool | int | float | str | None
_NOT_REACHED = Text("The run never gets this far.")


@dataclass(frozen=True)
class Measure:
    """`of` takes a run's result, and then the argument if there is one. The label may show that as {argument}."""

    label: Text | str
    of: Callable[..., Value]
    argument: Field | None = None
    words: Mapping[str, Text | str] = field(default_factory=dict)  # every value, if it is one of a few
    absent: Text = _NOT_REACHED  # what None means


@dataclass(frozen=True, eq=False)
class Bench:
    name: str
    fields: Mapping[str, Field]
    runner: Callable[[Mapping[str, Any]], Any]
    measures: Mapping[str, Measure]
    views: tuple[str, ...] = ()  # what a lesson may ask to `show`
    shortfall: Callable[[Any], str] = lambda _: ""  # says why a run got no further
    endless: Callable[[Any], bool] = lambda _: False  # whether the program would never get past one of its loops
    library: str = ""  # whose stage shows it, if any

    def defaults(self) -> dict[str, Any]:
        return {name: setting.default for name, setting in self.fields.items()}

    def run(self, settings: Mapping[str, Any]) -> Any:
        return _result(self, tuple(settings[name] for name in self.fields))


@lru_cache(maxsize=24)
def _result(bench: Bench, values: tuple[Any, ...]) -> Any:
    return bench.runner(dict(zip(bench.fields, values, strict=True)))
