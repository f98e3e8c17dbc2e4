"""The sweep: mixing against memory, with the spread over seeds."""

from statistics import mean
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from pipeline_sim.core.findings.flaws import share
from pipeline_sim.core.findings.mixing import WELL_MIXED
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.words import t
from pipeline_sim.shuffle.settings import SIDES
from pipeline_sim.shuffle.sweeps import VARY, Point, setting_name, sweep
from pipeline_sim.ui import charts
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.server.turns import progress_bar
from pipeline_sim.ui.shuffle import lines
from pipeline_sim.ui.shuffle.verdicts import allowance
from pipeline_sim.web.shuffle import work
from pipeline_sim.web.shuffle.lab import Lab
from pipeline_sim.web.units import memory


def show(form: Form, lab: Lab) -> None:
    possible = [vary for vary in VARY.options if _swept(lab, vary)]
    if not possible:
        st.markdown(t("Neither set-up has a buffer to vary."))
        return
    form.buttons("vary", small=True, among=possible)
    vary = form["vary"] if form["vary"] in possible else possible[0]
    swept = _swept(lab, vary)
    seeds = 3 if work.is_large(lab.data, lab.setups[0].loader) else 5
    rows = []
    sentences = []
    with progress_bar(t("Trying each value with {seeds} seeds…", seeds=seeds), len(swept)) as parts:
        for (title, loader), progress in zip(swept.values(), parts, strict=True):
            points = work.shared(sweep, lab.data, loader, vary, seeds, progress=progress)
            name = setting_name(loader, vary)
            rows += [_row(title, _tried(loader, name, point), point) for point in points]
            sentences.append(f"**{title}** — {plain(_finding(loader, name, points))}")
    st.markdown("  \n".join(sentences))
    charts.show(_chart(pd.DataFrame(rows), {key: title for key, (title, _) in swept.items()}, vary))
    key = t(
        "100% is a perfect shuffle, and above the grey line is well mixed. "
        "Each point is the average of {seeds} seeds, and the band runs from the worst to the best.",
        seeds=seeds,
    )
    st.markdown(" ".join([key, *allowance(lab.baseline)]))


def _swept(lab: Lab, vary: str) -> dict[str, tuple[str, Loader]]:
    """Return each line's title and loader, by its style."""
    able = [entry for entry in lab.setups if setting_name(entry.loader, vary)]
    if vary == "capacity" and able:
        # What capacity does depends wholly on the trainer, so one queue is shown with both.
        paces = zip(SIDES, able[0].loader.paces().items(), strict=True)
        return {side: (f"{able[0].short_title} · {pace}", loader) for side, (pace, loader) in paces}
    return {entry.key: (entry.title, entry.loader) for entry in able}


def _tried(loader: Loader, name: str, point: Point) -> str:
    """Name the value, and every other setting that moved with it."""
    moved = [other for other in loader.fields() if getattr(point.loader, other) != getattr(loader, other)]
    values = {each: getattr(point.loader, each) for each in (name, *moved)}
    return ", ".join(
        f"{each} = {value if isinstance(value, bool) else format(value, ',')}" for each, value in values.items()
    )


def _finding(loader: Loader, name: str, points: list[Point]) -> str:
    for point in points:
        if all(measures.grade == "well" for measures in point.by_seed):
            words = {"settings": _tried(loader, name, point), "memory": memory(point.by_seed[0].memory)}
            return t("It starts to mix well at {settings}, which takes {memory}.", **words)
    best = max(min(measures.mixing for measures in point.by_seed) for point in points)
    return t(
        "No value of {name} mixes well with every seed. The best one mixes {share} as well as a perfect shuffle.",
        name=name,
        share=share(best),
    )


def _row(title: str, tried: str, point: Point) -> dict[str, Any]:
    mixing = [measures.mixing for measures in point.by_seed]
    size = point.by_seed[0].memory
    words = {"line": title, "setting": tried, "size": memory(size)}
    return words | {
        "value": point.value,
        "bytes": size,
        "mixing": mean(mixing),
        "low": min(mixing),
        "high": max(mixing),
    }


def _chart(table: pd.DataFrame, titles: dict[str, str], vary: str) -> Any:
    if vary == "readers":  # they cost next to no memory
        x = alt.X("value:Q", title=t("Files read side by side"), axis=alt.Axis(format="d", tickMinStep=1, grid=False))
        x = x.scale(type="log", base=2, nice=False, padding=12)
    else:
        least, most = int(table["bytes"].min()), int(table["bytes"].max())
        digits = (1,) if most > 100 * least else (1, 2, 5)
        ticks = [tick for power in range(18) for digit in digits if least <= (tick := digit * 10**power) <= most]
        axis = alt.Axis(labelExpr="format(datum.value, '~s') + 'B'", values=ticks or [least], grid=False)
        x = alt.X("bytes:Q", title=t("Buffer memory"), axis=axis).scale(type="log", nice=False, padding=12)
    y = alt.Y("mixing:Q", title=t("Mixing"), axis=alt.Axis(format="%", tickCount=5)).scale(domain=[0, 1])
    fill = lines.fill(titles)
    base = alt.Chart(table).encode(x=x)
    tooltip = [
        alt.Tooltip("setting:N", title=t("Setting to vary")),
        alt.Tooltip("size:N", title=t("Buffer memory")),
        alt.Tooltip("mixing:Q", title=t("Mixing"), format=".0%"),
    ]
    return (
        alt.layer(
            alt.Chart(pd.DataFrame({"mixing": [WELL_MIXED]})).mark_rule(color="gray", aria=False).encode(y=y),
            base.mark_area(opacity=0.25, aria=False).encode(
                y=alt.Y("low:Q", title=t("Mixing")), y2="high:Q", fill=fill
            ),
            base.mark_line(strokeWidth=2.5, aria=False).encode(y=y, **lines.styled(titles)),
            base.mark_circle(size=60, opacity=1, aria=False).encode(y=y, fill=fill, tooltip=tooltip),
        )
        .resolve_legend(color="independent", fill="independent", strokeDash="independent")
        .properties(height=lines.HEIGHT, description=t("Mixing"))
    )
