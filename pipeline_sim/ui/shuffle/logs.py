"""The view that takes a real loader's log."""

import streamlit as st

from pipeline_sim.core.words import t
from pipeline_sim.ui import audit

CODE = """\
import pipeline_sim

print(pipeline_sim.audit(loader, epochs=2, log="log.csv"))
"""


def show() -> None:
    hint = t("A CSV with a row for each record delivered: id, and any of batch, label, epoch, rank and split.")
    if logs := audit.log_uploader(t("Your loader's log, or one from each rank"), "lab-logs", hint):
        audit.draw_joined_report(logs, "lab-logs")
    else:
        st.markdown(t("This checks any loader in your own script, and writes the log:"))
        st.code(CODE, wrap_lines=True)
