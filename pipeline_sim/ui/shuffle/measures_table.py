"""The measures as a table, and the downloads."""

from collections.abc import Callable
from dataclasses import astuple, fields
from functools import partial
from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from pipeline_sim.core.findings.flaws import share
from pipeline_sim.core.findings.mixing import WELL_MIXED
from pipeline_sim.core.loader import Loader
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import Text, t
from pipeline_sim.formats.labels import as_label
from pipeline_sim.formats.spreadsheet import defused, to_csv
from pipeline_sim.shuffle import Dataset, run
from pipeline_sim.shuffle.measures import Measures
from pipeline_sim.ui import downloads
from pipeline_sim.ui.shuffle.verdicts import allowance
from pipeline_sim.web.shuffle import work
from pipeline_sim.web.shuffle.lab import Lab
from pipeline_sim.web.units import memory

_ROWS: list[tuple[Text, Text, Callable[[Measures], str]]] = [
    (
        Text("Mixing"),
        Text("The lowest score of all the checks. A perfect shuffle gets about 100%."),
        lambda measures: share(measures.mixing),
    ),
    (
        Text("Classes per batch"),
        Text("How many different classes a batch holds, on average."),
        lambda measures: f"{measures.classes_per_batch:.1f}",
    ),
    (
        Text("Class variety"),
        Text("How evenly the classes share a batch, compared with a perfect shuffle."),
        lambda measures: share(measures.class_variety),
    ),
    (
        Text("Neighbours parted"),
        Text("How often neighbours on disk land in different batches, compared with a perfect shuffle."),
        lambda measures: share(measures.neighbours_parted),
    ),
    (
        Text("Order correlation"),
        Text(
            "1 means the order on disk, and 0 means no trend. Shuffling only the files can give 0, and still mix badly."
        ),
        lambda measures: f"{measures.correlation:z.2f}",
    ),
    (
        Text("Early repeats"),
        Text("Records that come a second time before every record has come once."),
        lambda measures: f"{measures.repeats:,}",
    ),
    (
        Text("Buffer memory"),
        Text(
            "The most that shuffling holds at once. PyTorch holds only numbers, and fetches each record by its number."
        ),
        lambda measures: memory(measures.memory),
    ),
    (
        Text("Read before the first batch"),
        Text("Records that are read from disk before training starts."),
        lambda measures: f"{measures.read_first:,}",
    ),
]


def show(lab: Lab) -> None:
    # Not st.table: on a phone, each explanation has to move above its figures.
    heads = "".join(f'<th scope="col">{escape(entry.short_title)}</th>' for entry in lab.entries.values())
    rows = [f'<tr><th scope="col">{escape(t("Measure"))}</th>{heads}</tr>']
    for name, meaning, figure in _ROWS:
        cells = "".join(f"<td>{figure(entry.summary.measures)}</td>" for entry in lab.entries.values())
        rows.append(f'<tr><th scope="row">{escape(str(name))}<small>{escape(str(meaning))}</small></th>{cells}</tr>')
    st.html(f'<table class="shuffle-measures">{"".join(rows)}</table>')
    rule = t(
        "An order is “well mixed” if it scores at least {share}, or falls short only by luck.", share=share(WELL_MIXED)
    )
    st.markdown(" ".join([rule, *allowance(lab.baseline)]))
    with st.container(horizontal=True):
        downloads.offer(t("Measures (CSV)"), "measures.csv", partial(measures_csv, lab))
        for entry in lab.setups:
            label = t("Order of {letter} (CSV)", letter=entry.short_title)
            downloads.offer(label, f"order-{entry.key}.csv", partial(order_csv, lab.data, entry.loader))


def measures_csv(lab: Lab) -> bytes:
    rows = ((key, entry.loader.name, *astuple(entry.summary.measures)) for key, entry in lab.entries.items())
    return to_csv(["setup", "loader", *(field.name for field in fields(Measures))], rows)


def order_csv(data: Dataset, loader: Loader) -> bytes:
    pause(heavy=work.is_large(data, loader))
    ran = run(data, loader)
    columns = {"epoch": ran.delivery.epochs, "record": ran.order}
    names = np.array([defused(as_label(name)) for name in data.names] or range(data.classes), object)
    table = pd.DataFrame(columns | {"file": data.file_of(ran.order), "class": names[data.labels[ran.order]]})
    text = table.to_csv(index_label="position")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # without the mark, Excel garbles Chinese
