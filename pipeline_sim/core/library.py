"""All that the rest of the program knows about a library."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, Self

from pipeline_sim.core.bounds import Bound
from pipeline_sim.core.caching import cached_property
from pipeline_sim.core.controls import Group
from pipeline_sim.core.fields import Choice, declared
from pipeline_sim.core.link import Settings
from pipeline_sim.core.loader import Loader, ScenarioLoader
from pipeline_sim.core.mistakes import shown_by
from pipeline_sim.core.payload import Story
from pipeline_sim.core.records import Records
from pipeline_sim.core.scenario import BaseScenario, Size
from pipeline_sim.core.timing import Costs, Loading, Timing
from pipeline_sim.core.words import Text

Values = Mapping[str, Any]  # of settings, by name


@dataclass(frozen=True, kw_only=True)
class Library:
    """Where a function takes `Any`, that is a scenario of this library's `kind`."""

    kind: type[BaseScenario]
    title: Text | str
    introduction: Text

    settings: Settings
    unused: Callable[[Values], tuple[str, ...]]  # the settings that others leave without a meaning
    groups: Callable[[Values], Iterable[Group]]  # how the settings are laid out

    from_json: Callable[[Values], BaseScenario]
    to_json: Callable[[Any], dict[str, Any]]

    simulate: Callable[[Any, Records], Any]  # returns the engine's trace
    narrate: Callable[[Any, Records], Story]
    batches: Callable[[Any, Records, int], list[list[int]]]  # the first epoch's, with another seed
    earliest: Callable[[Any, Records, int], Bound]  # a batch that a record can't come before
    latest: Callable[[Any, Records, int], Bound]  # one that it can't first come after, if it comes at all

    result: Callable[[Any, Records], dict[str, Any]]  # what `run --json` prints. Long lists come as iterators
    table: Callable[[Any, Records], Iterable[str]]  # what `run` prints for people

    loader: type[ScenarioLoader]  # any of its scenarios, in the shuffle lab
    recipes: tuple[type[Loader], ...] = ()  # shorter ways to describe the usual ones there
    batch_size: Callable[[Any], int] = attrgetter("batch_size")
    scaled: Callable[[Any, Size], dict[str, Any]]  # the settings that another size changes
    remainders: Callable[[Any], tuple[int, ...]]  # how its data divides, where a fault depends on that
    timed: Callable[[Costs, Loading], Timing]  # how it feeds a trainer, on a virtual clock

    @property
    def name(self) -> str:
        return self.kind.library

    @cached_property
    def mistakes(self) -> list[str]:
        """The presets that make one."""
        return [preset for preset in self.settings.presets if shown_by(self.name, preset)]

    def scenario(self, values: Values) -> BaseScenario:
        """Return the scenario among a page's settings."""
        return self.kind(**{name: values[name] for name in declared(self.kind)})

    def among(self, libraries: Choice) -> Self:
        """Add the setting that chooses between libraries. Every link spells it: the bare address is no stage."""
        fields = (replace(libraries, default=self.name), *self.settings.fields)
        return replace(self, settings=replace(self.settings, fields=fields, always=(libraries.name,)))
