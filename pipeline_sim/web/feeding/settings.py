"""The page's settings, and presets that each make one point."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pipeline_sim.core.fields import Choice
from pipeline_sim.core.link import PRESET, Settings
from pipeline_sim.core.words import Text
from pipeline_sim.feeding.setup import FIELDS, Setup, Way
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.web.feeding.wording import MOMENTS, NAMES


class Preset(NamedTuple):
    label: Text
    advice: Text
    changes: dict[str, Any]
    unfolds: tuple[str, ...] = ()  # folded settings that the advice needs in view


PRESETS = {
    "overlap": Preset(
        Text("Why queues exist"),
        Text("Pick feed_dict, which loads and trains in turn. The trainer waits for every batch."),
        {},
    ),
    "preprocessing": Preset(
        Text("Heavy preprocessing"),
        Text("Raise num_threads until the trainer stops waiting."),
        {"preprocess_ms": 12, "num_threads": 2},
    ),
    "slow_reads": Preset(
        Text("Slow reads"),
        Text("More threads won't help one reader. Pick the way that gives each thread its own."),
        {"read_ms": 5, "preprocess_ms": 2},
    ),
    "small_files": Preset(
        Text("Many small files"),
        Text("Each record has a file of its own. Change the time that it takes to open a file."),
        {"open_ms": 8, "way": Way.SMALL_FILES.value},
        ("open_ms",),
    ),
    "uneven": Preset(
        Text("Uneven reads"),
        Text("Now and then a read is very slow. Raise margin until the trainer stops waiting."),
        {"read_ms": 0.5, "preprocess_ms": 2, "stall_percent": 0.2, "margin": 0, "moment": Moment.LONGEST_WAIT.value},
        ("margin",),
    ),
    "slow_start": Preset(
        Text("A slow start"),
        Text("Lower min_after_dequeue: the first batch comes sooner, but is less well shuffled."),
        {"min_after_dequeue": 2000, "moment": Moment.FIRST_BATCH.value},
        ("min_after_dequeue",),
    ),
    "many_epochs": Preset(
        Text("Small data, many epochs"),
        Text("Preloading reads each record only once. Lower num_epochs until a queue is quicker."),
        {"records": 400, "num_epochs": 20, "train_ms": 10, "way": Way.PRELOADED.value},
        ("num_epochs",),
    ),
}

SETTINGS = Settings(
    (
        Choice(PRESET, "overlap", {name: preset.label for name, preset in PRESETS.items()}, label=Text("Situation")),
        *FIELDS,
        Choice("way", Way.ONE_READER.value, {way.value: name for way, name in NAMES.items()}),
        Choice("moment", Moment.MID_RUN.value, {moment.value: name for moment, name in MOMENTS.items()}),
    ),
    {name: preset.changes for name, preset in PRESETS.items()},
)


def setup_of(values: Mapping[str, Any]) -> Setup:
    return Setup(**{field.name: values[field.name] for field in FIELDS})
