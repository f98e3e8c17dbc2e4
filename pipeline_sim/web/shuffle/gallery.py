"""The chosen kind of picture, for both set-ups and the two baselines."""

from pipeline_sim.core.link import Values
from pipeline_sim.core.words import t
from pipeline_sim.shuffle.chart_data import COLOURS, group_names
from pipeline_sim.shuffle.settings import SIDES
from pipeline_sim.web.shuffle import verdicts
from pipeline_sim.web.shuffle.lab import Lab
from pipeline_sim.web.shuffle.picture import Figure

COLOURED = ("batches", "stream")


def picture_of(values: Values, lab: Lab) -> Figure:
    kind, by_file = values["picture"], values["colour"] == "file"
    grouped = kind in COLOURED and (len(lab.data.files) if by_file else lab.data.classes) > COLOURS
    legend_title, names = "", []
    if kind == "epochs":
        passes = max(int(entry.summary.tables[kind]["group"].max()) + 1 for entry in lab.entries.values())
        legend_title, names = t("Epoch"), group_names(max(passes, values["epochs"]), first=1)
    elif kind in COLOURED and by_file:
        legend_title, names = t("File"), group_names(len(lab.data.files), first=1)
    elif kind in COLOURED:
        legend_title, names = t("Class"), group_names(lab.data.classes, names=lab.data.names)
    # A few classes out of a thousand are enough to fill a bar with every colour.
    shown = "variety" if grouped and kind == "batches" else kind
    table = f"{shown} {values['colour']}" if kind in COLOURED else kind
    entries = sorted(lab.entries.values(), key=lambda entry: entry.key not in SIDES)
    panels = [
        (verdicts.heading(entry) if entry.key in SIDES else entry.title, entry.summary.tables[table])
        for entry in entries
    ]
    remark = t("Colours are shared here, which can hide poor mixing.") if grouped and kind == "stream" else ""
    return Figure(shown, panels, lab.data.records, legend_title, names, by_file, remark)
