"""Ready-made pipelines. Links name them, so a preset's values never change once released."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from pipeline_sim.core.fields import Choice, Field, Switch, Whole, declared
from pipeline_sim.core.link import PRESET, Settings
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import Text

MAX_FILES = 12
PINNED = "a."  # starts the link's parameters of a run that is pinned for comparison
MANY_SEEDS = Switch("many_seeds", False)
_ONLY_HERE = Text("That is the most that the stage can draw, not a limit of the library.")


class Preset(NamedTuple):
    title: Text
    values: Mapping[str, Any]


def settings_of(
    kind: type[BaseScenario],
    defaults: Mapping[str, Any],
    highest: Mapping[str, int],
    presets: Mapping[str, Preset],
    *more: Field,
) -> Settings:
    """Return the home page's settings for one library. The stage has to draw its run, so its limits are lower."""
    fields = {name: replace(field, default=defaults.get(name, field.default)) for name, field in declared(kind).items()}
    fields["files"] = replace(fields["files"], longest=MAX_FILES, beyond=_ONLY_HERE)  # type: ignore[call-arg]
    for name, high in highest.items():
        field = fields[name]
        assert isinstance(field, Whole)
        fields[name] = replace(field, high=high, beyond=_ONLY_HERE)
    titles = {name: preset.title for name, preset in presets.items()}
    chosen = Choice(PRESET, next(iter(presets)), titles, label=Text("Start from"))
    return Settings(
        (chosen, *fields.values(), MANY_SEEDS, *more),
        {name: preset.values for name, preset in presets.items()},
        fleeting=("choices",) * ("choices" in fields),
        carried=PINNED,
    )
