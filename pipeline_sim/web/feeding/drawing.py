"""Turns the model's results into what the browser draws. Its size does not grow with the number of records."""

import math
from dataclasses import asdict
from typing import Any

from pipeline_sim.core.words import t
from pipeline_sim.feeding import Bottleneck, Setup, Way, compare, timeline, try_margins
from pipeline_sim.feeding.levels import in_memory, in_queue
from pipeline_sim.feeding.measuring import Figures
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.web.feeding import wording
from pipeline_sim.web.units import duration, memory, number, percent, time_unit

_SLICES = 720
_COLUMNS = 160


def comparison_data(setup: Setup) -> dict[str, Any]:
    """Return the `Comparison` that player/feeding/comparison.js describes."""
    results = compare(setup)
    return {
        "id": repr(asdict(setup)),
        "job": t("The job: train on {count:,} examples", count=setup.examples),
        "note": t(
            "These times are worked out from the settings, not measured. Threads never slow each other down here. "
            "Idle time counts from the first batch."
        ),
        "moments": [str(wording.MOMENTS[moment]) for moment in Moment],
        "ways": [_way(setup, way, results) for way in Way],
    }


def margins_data(setup: Setup) -> dict[str, Any]:
    """Return the `Margins` that player/feeding/margins.js describes."""
    trials = []
    for trial in try_margins(setup):
        if trial.margin is not None:
            name = f"margin = {trial.margin}"
        else:
            name = t("The smallest") if trial.capacity == setup.min_after_dequeue + 1 else t("Your own")
        trials.append(
            {
                "name": name,
                "capacity": f"capacity = {trial.capacity:,}",
                "current": trial.capacity == setup.queue_capacity,
                "idle": {"value": trial.idle_share, "text": percent(trial.idle_share)},
                "memory": {"value": trial.memory_bytes, "text": memory(trial.memory_bytes)},
            }
        )
    return {"id": repr(asdict(setup)), "trials": trials}


def _way(setup: Setup, way: Way, results: dict[Way, Figures]) -> dict[str, Any]:
    figures = results[way]
    training = figures.total_ms - figures.first_batch_ms
    return {
        "id": way,
        "name": str(wording.NAMES[way]),
        "summary": wording.summary(setup, way),
        "lanes": wording.lanes(setup, way),
        "headline": wording.headline(setup, way, results),
        "verdict": wording.verdict(way, figures),
        "healthy": figures.bottleneck is Bottleneck.TRAINER,
        "parts": [figures.first_batch_ms, training * (1 - figures.idle_share), training * figures.idle_share],
        "total": duration(figures.total_ms),
        "figures": [
            percent(figures.idle_share),
            number(figures.examples_per_second),
            duration(figures.first_batch_ms),
            memory(figures.memory_bytes),
        ],
        "closeUps": [_close_up(setup, way, figures, moment) for moment in Moment],
        "level": _level(setup, way, figures),
    }


def _close_up(setup: Setup, way: Way, figures: Figures, moment: Moment) -> dict[str, Any]:
    # Long enough to show a few steps with the waits between them.
    step = (figures.total_ms - figures.first_batch_ms) / len(figures.schedule.step_start)
    start, end = timeline.window(figures.schedule, moment, 4 * step, setup.starts(way))
    return {
        "from": start / figures.total_ms,
        "to": end / figures.total_ms,
        "rows": timeline.rows(setup, way, figures.schedule, start, end, _SLICES),
        "ticks": _ticks(start, end, most=7),
    }


def _level(setup: Setup, way: Way, figures: Figures) -> dict[str, Any]:
    level = in_queue(figures.schedule) if way.has_queue else in_memory(way, figures.schedule)
    least, most = level.outline(figures.total_ms, _COLUMNS)
    return {
        "least": least.tolist(),
        "most": most.tolist(),
        "top": setup.queue_capacity if way.has_queue else max(1, int(most.max())),
        "floor": setup.min_after_dequeue if way.has_queue else None,
        "ticks": _ticks(0, figures.total_ms, most=4),
    }


def _ticks(start: float, end: float, most: int) -> list[tuple[float, str]]:
    """Return a few round times, each with its place along the axis from 0 to 1."""
    size, unit = time_unit(end)
    low, high = start / size, end / size
    power = math.floor(math.log10((high - low) / most))
    gap = next(gap for gap in (digit * 10.0**power for digit in (1, 2, 5, 10, 20)) if (high - low) / gap <= most)
    digits = max(0, -math.floor(math.log10(gap) + 1e-9))
    values = (gap * index for index in range(math.ceil(low / gap), math.floor(high / gap) + 1))
    return [((value - low) / (high - low), f"{value:,.{digits}f} {unit}") for value in values]
