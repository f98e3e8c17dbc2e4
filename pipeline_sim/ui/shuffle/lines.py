"""Line charts that compare set-ups. Each line has a dash pattern of its own as well as a colour."""

from collections.abc import Mapping
from typing import Any

import altair as alt

from pipeline_sim.web.palette import PALETTE

HEIGHT = 300
_COLOURS = {"a": PALETTE[0], "b": PALETTE[1], "none": PALETTE[7], "perfect": PALETTE[2]}
_DASHES = {"a": [1, 0], "b": [9, 4], "none": [2, 3], "perfect": [9, 3, 2, 3]}


def styled(titles: Mapping[str, str]) -> dict[str, Any]:
    """Return the encodings for a table whose "line" column holds these titles, which are given by style."""
    legend = alt.Legend(
        title=None,
        orient="top",
        columns=2,
        offset=6,
        labelLimit=0,
        symbolType="stroke",
        symbolSize=700,
        symbolStrokeWidth=2.5,
    )
    return {
        "color": alt.Color("line:N", scale=_scale(titles, _COLOURS), legend=legend),
        "strokeDash": alt.StrokeDash("line:N", scale=_scale(titles, _DASHES), legend=legend),
    }


def fill(titles: Mapping[str, str]) -> alt.Fill:
    return alt.Fill("line:N", scale=_scale(titles, _COLOURS), legend=None)


def _scale(titles: Mapping[str, str], looks: Mapping[str, Any]) -> alt.Scale:
    return alt.Scale(domain=list(titles.values()), range=[looks[key] for key in titles])
