"""Mixing against memory, as one setting changes."""

from collections.abc import Callable
from dataclasses import dataclass

from pipeline_sim.core import lab_limits
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Choice
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.words import Text, t
from pipeline_sim.shuffle.lab_data import Dataset
from pipeline_sim.shuffle.measures import Measures, measure

Progress = Callable[[float], object]  # told what share of the work is done

VARY = Choice(
    "vary",
    "buffer",
    {"buffer": Text("Buffer size"), "capacity": "capacity", "readers": Text("Readers")},
    label=Text("Setting to vary"),
)
POINTS = 9


@dataclass(frozen=True)
class Point:
    value: int
    loader: Loader  # other settings may have had to move with the value
    by_seed: tuple[Measures, ...]


def setting_name(loader: Loader, vary: str) -> str:
    """Return the loader's own name for what is varied, or "" if it has no such setting."""
    names = {"buffer": loader.buffer_setting, "capacity": loader.capacity_setting, "readers": loader.readers_setting}
    return names[VARY.check(vary)]


def sweep(data: Dataset, loader: Loader, vary: str, seeds: int = 5, progress: Progress | None = None) -> list[Point]:
    """Measure the loader over the useful range of one setting, with several seeds at each value."""
    name = setting_name(loader, vary)
    if not name:
        raise InputError(t("{loader} has no such setting to vary.", loader=loader.title))
    low, high = 1, data.records
    if vary == "readers":
        high = min(len(data.files), lab_limits.READERS)
    elif vary == "capacity":
        low = getattr(loader, loader.buffer_setting) + 1
        high = min(max(high, 2 * low), lab_limits.BUFFER)
    else:
        low = max(low, int(float(f"{high / 500:.1g}")))  # a smaller buffer does next to nothing
    values = sorted({low, high} | set(_between(low, high)))
    points: list[Point] = []
    for value in values:
        varied = loader.with_buffer(value) if vary == "buffer" else loader.changed(**{name: value})
        by_seed = []
        for number, seeded in enumerate(with_seeds(varied, seeds), 1):
            by_seed.append(measure(data, seeded))
            if progress:
                progress((len(points) + number / seeds) / len(values))
        points.append(Point(value, varied, tuple(by_seed)))
    return points


def with_seeds(loader: Loader, count: int) -> list[Loader]:
    """Return the loader with its own seed, and with the next few."""
    return [loader, *(loader.changed(seed=(loader.seed + step) % 2**64) for step in range(1, count))]


def _between(low: int, high: int) -> list[int]:
    """Return round numbers that are evenly spread on a logarithmic scale."""
    spread = (low * (high / low) ** (step / (POINTS - 1)) for step in range(1, POINTS - 1))
    return [value for value in (round(float(f"{value:.2g}")) for value in spread) if low < value < high]
