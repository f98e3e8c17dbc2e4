"""A picture's charts as one SVG, with a title and the legend, for slides and notebooks."""

import textwrap
import unicodedata
from collections.abc import Iterator
from html import escape
from typing import Any

from pipeline_sim.web.palette import PALETTE
from pipeline_sim.web.shuffle.picture import Figure
from pipeline_sim.web.shuffle.plot import SIDE, plots

WIDTH, MARGIN, LINE = 1000, 20, 22
PANEL_WIDTH, PANEL_HEIGHT = 480, 300
LEFT, TOP, PLOT_WIDTH, PLOT_HEIGHT = 75, 32, 385, 215  # the plot within its panel
LETTER = 8  # the width of a Latin letter, generously


def svg(picture: Figure, title: str, subtitle: str = "") -> str:
    parts, y = [_text(MARGIN, 34, title, 'font-size="22" font-weight="bold"')], 40
    for paragraph in filter(None, (subtitle, picture.explanation)):
        for line in textwrap.wrap(paragraph, (WIDTH - 2 * MARGIN) * len(paragraph) // _width(paragraph)):
            parts.append(_text(MARGIN, y := y + LINE, line))
    y += LINE // 2
    for place, plot in enumerate(plots(picture)):
        corner = MARGIN + place % 2 * PANEL_WIDTH, y + place // 2 * PANEL_HEIGHT
        parts += [f'<g transform="translate{corner}">', *_panel(plot), "</g>"]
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


def _panel(plot: dict[str, Any]) -> Iterator[str]:
    yield _text(LEFT, TOP - 10, plot["title"], 'font-weight="bold"')
    place = f"translate({LEFT} {TOP}) scale({PLOT_WIDTH / SIDE} {PLOT_HEIGHT / SIDE})"
    for layer in plot["layers"]:
        look = f'fill="{layer["fill"]}" opacity="{layer["opacity"]}" shape-rendering="crispEdges"'
        yield f'<path d="{layer["d"]}" transform="{place}" {look}/>'
    floor, middle = TOP + PLOT_HEIGHT, 'text-anchor="middle"'
    yield f'<path d="M{LEFT} {TOP}V{floor}h{PLOT_WIDTH}" fill="none" stroke="#888"/>'
    for share, label in plot["x"]["ticks"]:
        yield _text(LEFT + round(share * PLOT_WIDTH), floor + 18, label, middle)
    for share, label in plot["y"]["ticks"]:
        yield _text(LEFT - 5, floor + 5 - round(share * PLOT_HEIGHT), label, 'text-anchor="end"')
    yield _text(LEFT + PLOT_WIDTH // 2, floor + 38, plot["x"]["title"], middle)
    yield _text(-TOP - PLOT_HEIGHT // 2, LEFT - 52, plot["y"]["title"], f'{middle} transform="rotate(-90)"')


def _text(x: int, y: int, words: str, look: str = "") -> str:
    return f'<text x="{x}" y="{y}" {look}>{escape(words)}</text>'


def _width(words: str) -> int:
    return sum(LETTER * (2 if unicodedata.east_asian_width(letter) in "WF" else 1) for letter in words)
