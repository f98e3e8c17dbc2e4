"""The timed model of the ways to feed a trainer."""

from collections.abc import Callable, Mapping
from typing import Any

from pipeline_sim.core.fields import Choice
from pipeline_sim.core.words import Text
from pipeline_sim.feeding import Setup, Way, compare
from pipeline_sim.feeding.measuring import Figures
from pipeline_sim.feeding.setup import FIELDS
from pipeline_sim.lessons.benches.base import Bench, Measure

_WAY = Choice("WAY", Way.ONE_READER.value, {way.value: way.value for way in Way})


def _run(settings: Mapping[str, Any]) -> dict[Way, Figures]:
    return compare(Setup(**settings))


def _of_way(label: Text, of: Callable[[Figures], float]) -> Measure:
    """Figures have three digits, as in the comparison that is drawn beside them."""
    return Measure(label, lambda results, way: float(f"{of(results[Way(way)]):.3g}"), _WAY)


FEEDING = Bench(
    "feeding",
    {field.name: field for field in FIELDS},
    _run,
    {
        "seconds": _of_way(Text("The whole job, in seconds"), lambda figures: figures.total_ms / 1000),
        "first_batch": _of_way(Text("Seconds until the first batch"), lambda figures: figures.first_batch_ms / 1000),
        "idle": _of_way(Text("Trainer idle, in %"), lambda figures: round(figures.idle_share * 100)),
        "memory_mb": _of_way(Text("Memory, in MB"), lambda figures: figures.memory_bytes / 1e6),
    },
)
