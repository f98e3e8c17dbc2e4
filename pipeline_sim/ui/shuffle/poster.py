"""A picture's charts as one SVG, with a title and the legend, for slides and notebooks."""

import textwrap
import unicodedata
from collections.abc import Iterator
from html import escape

import numpy as np
import pandas as pd

from pipeline_sim.ui.palette import PALETTE
from pipeline_sim.ui.shuffle.picture import DENSEST, INK, Picture

WIDTH, MARGIN, LINE = 1000, 20, 22
PANEL_WIDTH, PANEL_HEIGHT = 480, 300
LEFT, TOP, PLOT_WIDTH, PLOT_HEIGHT = 75, 32, 385, 215  # the plot within its panel
LETTER = 8  # the width of a Latin letter, generously


def svg(picture: Picture, title: str, subtitle: str = "") -> str:
    parts, y = [_text(MARGIN, 34, title, 'font-size="22" font-weight="bold"')], 40
    for paragraph in filter(None, (subtitle, picture.explanation)):
        for line in textwrap.wrap(paragraph, (WIDTH - 2 * MARGIN) * len(paragraph) // _width(paragraph)):
            parts.append(_text(MARGIN, y := y + LINE, line))
    y += LINE // 2
    for place, (name, cells) in enumerate(picture.panels):
        corner = MARGIN + place % 2 * PANEL_WIDTH, y + place // 2 * PANEL_HEIGHT
        parts += [f'<g transform="translate{corner}">', *_panel(picture, name, cells), "</g>"]
    y += -(-len(picture.panels) // 2) * PANEL_HEIGHT + LINE
    parts.append(_text(MARGIN, y, picture.legend_title, 'font-weight="bold"'))
    x = MARGIN + _width(picture.legend_title) + LINE
    for name, colour in zip(picture.legend, PALETTE, strict=False):
        if x + _width(name) + LINE > WIDTH:
            x, y = MARGIN, y + LINE
        parts += [f'<rect x="{x}" y="{y - 12}" width="13" height="13" fill="{colour}"/>', _text(x + 18, y, name)]
        x += _width(name) + 36
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + MARGIN}" width="{WIDTH}" role="img" '
        f'style="max-width: 100%" font-family="sans-serif" font-size="15" fill="#1c2430"><title>{escape(title)}</title>'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(parts)}</svg>'
    )


def _panel(picture: Picture, name: str, cells: pd.DataFrame) -> Iterator[str]:
    (left, right), (bottom, top) = picture.domains(cells)
    xs = LEFT + PLOT_WIDTH * ((cells[["x", "x2"]].to_numpy() - left) / (right - left)).clip(0, 1)
    ys = np.sort(TOP + PLOT_HEIGHT * (top - cells[["y", "y2"]].to_numpy()) / (top - bottom))
    xs, ys = xs.round(), ys.round()  # so that no hairline shows between cells
    colours = [PALETTE[group] for group in cells["group"]] if "group" in cells else [INK] * len(cells)
    strengths = np.sqrt(cells["share"] / DENSEST).clip(0, 1) if picture.kind == "positions" else np.ones(len(cells))
    yield _text(LEFT, TOP - 10, name, 'font-weight="bold"')
    for (x, x2), (y, y2), colour, strength in zip(xs, ys, colours, strengths, strict=True):
        size = f'x="{x:.0f}" y="{y:.0f}" width="{x2 - x:.0f}" height="{y2 - y:.0f}"'
        yield f'<rect {size} fill="{colour}" opacity="{strength:.2f}" shape-rendering="crispEdges"/>'
    x_title, y_title = picture.axis_titles
    floor, middle = TOP + PLOT_HEIGHT, 'text-anchor="middle"'
    yield f'<path d="M{LEFT} {TOP}V{floor}h{PLOT_WIDTH}" fill="none" stroke="#888"/>'
    yield _text(LEFT, floor + 18, f"{left:,.0f}")
    yield _text(LEFT + PLOT_WIDTH, floor + 18, f"{right:,.0f}", 'text-anchor="end"')
    yield _text(LEFT + PLOT_WIDTH // 2, floor + 30, x_title, middle)
    yield _text(-TOP - PLOT_HEIGHT // 2, LEFT - 34, y_title, f'{middle} transform="rotate(-90)"')
    if picture.kind != "stream":
        for height, value in (floor, bottom), (TOP + 12, top):
            yield _text(LEFT - 5, height, format(value, ".0%" if picture.in_percent else ",.0f"), 'text-anchor="end"')


def _text(x: int, y: int, words: str, look: str = "") -> str:
    return f'<text x="{x}" y="{y}" {look}>{escape(words)}</text>'


def _width(words: str) -> int:
    return sum(LETTER * (2 if unicodedata.east_asian_width(letter) in "WF" else 1) for letter in words)
