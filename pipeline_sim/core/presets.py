"""Ready-made pipelines. Links name them, so a preset's values never change once released."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from pipeline_sim.core.fields import Choice, Field, Switch, Whole, declared
from pipeline_sim.core.link import PRESET, Settings
from pipeline_sim.core.mistakes import shown_by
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
    examples: Mapping[str, Preset],
    mistakes: Mapping[str, Mapping[str, Any]],
    *more: Field,
) -> Settings:
    """Return the home page's settings for one library. The stage has to draw its run, so its limits are lower.

    The presets that make a mistake are only values here. The catalogue says which mistake, and gives its title.
    """
    presets = dict(examples)
    for name, values in mistakes.items():
        mistake = shown_by(kind.library, name)
        assert mistake, f"No entry of the catalogue has {name} as its example."
        presets[name] = Preset(mistake.title, values)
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
        carried=PINNED,
    )
