"""The lab's settings and presets. A set-up's own settings are spelled `a.capacity` or `b.buffer_size` in a link."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pipeline_sim.core.fields import Choice, Counts, Field, Number, Switch
from pipeline_sim.core.link import PRESET, Settings
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.presets import MAX_FILES
from pipeline_sim.core.scenario import DATA, MAX_RECORDS
from pipeline_sim.core.words import Text
from pipeline_sim.libraries.registry import LOADER, LOADERS
from pipeline_sim.shuffle.lab_data import DESCRIPTION
from pipeline_sim.shuffle.sweeps import VARY

SIDES = ("a", "b")
SHARED = Loader.fields()  # the same in both set-ups, so that they can be compared

_TUTORIAL = {"a.min_after_dequeue": 20_000, "a.capacity": 20_384, "a.shuffle_files": True}
OPENING = "small_and_large"
PRESETS: dict[str, tuple[Text, dict[str, Any]]] = {
    OPENING: (Text("A small buffer and a large one"), {"a": "tf.data", "a.buffer_size": 1000, "b.buffer_size": 50_000}),
    "toy": (
        Text("A toy set"),
        {"records": 48, "files": 4, "classes": 4, "arrangement": "per_file", "batch_size": 8, "budget_mb": 0.1}
        | {"a.min_after_dequeue": 4, "a.capacity": 10, "b": "queue", "b.min_after_dequeue": 4, "b.capacity": 10}
        | {"b.readers": 4},
    ),
    "cifar": (Text("CIFAR-10 tutorial"), _TUTORIAL | {"arrangement": "mixed"}),
    "cifar_eval": (
        Text("CIFAR-10 tutorial, evaluation"),
        {"records": 10_000, "files": 1, "arrangement": "mixed", "epochs": 1}
        | {"a.shuffle": False, "a.min_after_dequeue": 4000, "a.capacity": 4384}
        | {"b": "queue", "b.min_after_dequeue": 4000, "b.capacity": 4384},
    ),
    "cifar_sorted": (Text("CIFAR-10, sorted by class"), _TUTORIAL),
    "imagenet": (
        Text("ImageNet size"),
        {"records": 1_281_167, "files": 1024, "classes": 1000, "record_bytes": 110_000, "batch_size": 256}
        | {"budget_mb": 4000, "a": "tf.data", "a.buffer_size": 10_000, "a.cycle_length": 16, "a.shuffle_files": True}
        | {"b": "hf"},
    ),
}

VIEWS = {
    "pictures": Text("Pictures"),
    "training": Text("Why it matters"),
    "measures": Text("Measures"),
    "sweep": Text("Mixing and memory"),
    "advice": Text("What should I set?"),
    "code": Text("Code"),
    "log": Text("Audit my loader"),
}
PICTURES = {
    "batches": Text("Batches"),
    "stream": Text("Stream"),
    "positions": Text("Positions"),
    "distances": Text("Distance moved"),
    "epochs": Text("Epochs"),
}


def own_settings(kind: type[Loader]) -> dict[str, Field]:
    return {name: field for name, field in kind.fields().items() if name not in SHARED}


def _side(side: str, loader: str) -> tuple[Field, ...]:
    # Loaders that have a setting of the same name share it, so that it survives a change of loader.
    every = {name: field for kind in LOADERS.values() for name, field in own_settings(kind).items()}
    prefixed = (replace(field, name=f"{side}.{name}", label=field.label or field.name) for name, field in every.items())
    return replace(LOADER, name=side, default=loader), *prefixed


SETTINGS = Settings(
    (
        Choice(
            PRESET,
            "cifar_sorted",
            {name: title for name, (title, _) in PRESETS.items()},
            label=Text("Start from"),
            hint=Text("The real CIFAR-10 tutorial has no seed and 16 threads, so its order differs from run to run."),
        ),
        Choice(
            "data", "described", {"described": Text("Describe it"), "own": Text("My own files")}, label=Text("Data")
        ),
        *DESCRIPTION,
        Switch("sort_own", False, label=Text("Sort my records by class first")),
        Switch(
            "shuffle_once",
            False,
            label=Text("Shuffle the records once"),
            hint=Text("As if the files had been rewritten with their records in a random order."),
        ),
        replace(SHARED["batch_size"], default=128),
        replace(SHARED["epochs"], default=2),
        SHARED["seed"],
        *_side("a", "queue"),
        *_side("b", "tf.data"),
        Choice("view", "pictures", VIEWS, label=Text("View")),
        Choice("picture", "batches", PICTURES, label=Text("Picture")),
        Choice("colour", "class", {"class": Text("By class"), "file": Text("By file")}, label=Text("Colour")),
        VARY,
        Choice("advise", "a", {"a": "A", "b": "B"}, label=Text("Set-up")),
        Number("budget_mb", 100, 0.001, 10**7, step=10, label=Text("Memory for the buffer, in MB")),
        # What a set-up that came from the stage looked like there, for the way back.
        Counts("stage_files", (), MAX_RECORDS, MAX_FILES),
        replace(SHARED["batch_size"], name="stage_batch_size"),
        replace(DATA, name="stage_data"),
    ),
    {name: values for name, (_, values) in PRESETS.items()},
    always=(PRESET,),  # a link with no settings at all would open on OPENING
)


def settings_for(query: Mapping[str, str]) -> Settings:
    """The bare address opens on one bad set-up and one good one. Links that name no preset mean the older default."""
    if query.keys() - {"lang"}:
        return SETTINGS
    return replace(SETTINGS, fields=(replace(SETTINGS[PRESET], default=OPENING), *SETTINGS.fields[1:]))


def loader_of(values: Mapping[str, Any], side: str) -> Loader:
    kind = LOADERS[values[side]]
    own = {name: values[f"{side}.{name}"] for name in own_settings(kind)}
    return kind(**own, **{name: values[name] for name in SHARED})


def values_of(loader: Loader, side: str) -> dict[str, Any]:
    """Return the settings that make one side this loader."""
    return {side: loader.name} | {f"{side}.{name}": getattr(loader, name) for name in own_settings(type(loader))}
