"""The view that takes a real run's recording or log."""

import streamlit as st

from pipeline_sim.core.words import t
from pipeline_sim.ui import audit

COMMANDS = """\
pipeline-sim record -o run -- python train.py
python -m zipfile -c run.zip run
"""
CODE = """\
import pipeline_sim

print(pipeline_sim.audit(loader, epochs=2, log="log.csv"))
"""


def show() -> None:
    hint = t("A log is a CSV with a row for each record delivered: id, and any of batch, label, epoch, rank and split.")
    if files := audit.log_uploader(t("A zipped recording, or a loader's log"), "lab-logs", hint):
        audit.draw_joined_report(files, "lab-logs")
    else:
        st.markdown(t("These commands record your training script, with no change to it, and zip the recording:"))
        st.code(COMMANDS, "bash", wrap_lines=True)
        st.markdown(t("This checks any loader in your own script, and writes the log:"))
        st.code(CODE, wrap_lines=True)
