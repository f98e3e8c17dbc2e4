"""A picture's panels as shapes and ticks, which the page and the saved picture both draw."""

import math
from typing import Any

import numpy as np

from pipeline_sim.shuffle.chart_data import Cells
from pipeline_sim.web.palette import PALETTE
from pipeline_sim.web.shuffle.picture import DENSEST, INK, Figure

SIDE = 1000  # shapes lie in a square of this size, which is stretched to fit
_STRENGTHS = 20
_MOST_TICKS = 5


def plots(picture: Figure) -> list[dict[str, Any]]:
    return [_plot(picture, title, cells) for title, cells in picture.panels]


def _plot(picture: Figure, title: str, cells: Cells) -> dict[str, Any]:
    (left, right), (bottom, top) = picture.domains(cells)
    xs = np.column_stack([cells["x"], cells["x2"]]) - left
    ys = top - np.column_stack([cells["y"], cells["y2"]])
    corners = (SIDE * np.hstack([xs / (right - left), ys / (top - bottom)]).clip(0, 1)).round().astype(int)
    grouped = "group" in (cells.dtype.names or ())
    colours = [PALETTE[group] for group in cells["group"].tolist()] if grouped else [INK] * len(cells)
    # One colour at varying strength reads the same on a light page and on a dark one.
    strengths = np.sqrt(cells["share"] / DENSEST).clip(0, 1) if picture.kind == "positions" else np.ones(len(cells))
    layers: dict[tuple[str, float], list[str]] = {}
    for (x, x2, y, y2), colour, strength in zip(corners.tolist(), colours, strengths.tolist(), strict=True):
        layers.setdefault((colour, math.ceil(strength * _STRENGTHS) / _STRENGTHS), []).append(
            f"M{x} {y}H{x2}V{y2}H{x}z"
        )
    x_title, y_title = picture.axis_titles
    return {
        "title": title,
        "description": f"{title}. {picture.explanation}",
        "layers": [{"fill": fill, "opacity": opacity, "d": "".join(d)} for (fill, opacity), d in layers.items()],
        "x": {"title": x_title, "ticks": ticks(left, right)},
        "y": {"title": y_title, "ticks": [] if picture.kind == "stream" else ticks(bottom, top, picture.in_percent)},
    }


def ticks(low: float, high: float, in_percent: bool = False) -> list[tuple[float, str]]:
    """Return a few round values, each as its share of the way along the axis and its label."""
    if in_percent:
        return [(share, f"{label}%") for share, label in ticks(100 * low, 100 * high)]
    steps = (digit * 10**power for power in range(10) for digit in (1, 2, 5))
    step = next(step for step in steps if high - low < _MOST_TICKS * step)
    values = range(math.ceil(low / step) * step, math.floor(high + 1e-6) + 1, step)
    return [(round((value - low) / (high - low), 4), _short(value)) for value in values]


def _short(value: int) -> str:
    size, letter = (10**6, "M") if abs(value) >= 10**6 else (1000, "k") if abs(value) >= 1000 else (1, "")
    return f"{value / size:g}{letter}".replace("-", "−")
