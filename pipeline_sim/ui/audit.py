"""The report on a real loader's log, with the shuffle lab's pictures."""

import hashlib
from collections.abc import Sequence
from typing import Any

import streamlit as st

from pipeline_sim.auditing.log_file import read_logs
from pipeline_sim.auditing.log_table import MOST_RECORDS
from pipeline_sim.auditing.pictures import pictures_of
from pipeline_sim.auditing.report import Report
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.findings.wording import describe
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import language, t
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import link_to
from pipeline_sim.ui.server import memory, uploads
from pipeline_sim.ui.server.uploads import Upload
from pipeline_sim.ui.shuffle import gallery
from pipeline_sim.web.shuffle.picture import Figure

_HEAVY_BYTES = 2_000_000


def log_uploader(label: str, key: str, hint: str | None = None) -> list[Upload]:
    logs = uploads.uploader(label, key, help=hint)
    uploads.show_refusals(key)
    return logs


def draw_report(content: bytes, name: str) -> None:
    """Draw the report on one log, or say why it can't be read."""
    draw_joined_report([Upload(name, content, hashlib.sha256(content).hexdigest())])


def draw_joined_report(logs: Sequence[Upload], uploader: str = "") -> None:
    label, hint = t("Records in the data"), t("With this, lost records are counted too.")
    records = st.number_input(label, 1, MOST_RECORDS, value=None, help=hint, width=230, key="audit-records")

    def read() -> tuple[dict[str, Any], list[Figure]]:
        with st.spinner(t("Reading the log…")):
            pause(heavy=sum(len(log.content) for log in logs) > _HEAVY_BYTES)
            report = read_logs([(log.name, log.content) for log in logs], records)
            return _said(report), pictures_of(report.table)

    try:
        said, pictures = memory.private((read_logs, *(log.id for log in logs), records, language.get()), read)
    except InputError as error:
        if uploader and len(logs) == 1 and records is None:  # so nothing else can be at fault
            uploads.refuse(uploader, logs[0], error.args)
        st.error(plain(error), icon=":material/error:")
        return
    _findings(**said)
    for picture in pictures:
        gallery.draw(picture, key=f"log-{picture.kind}")


def _said(report: Report) -> dict[str, Any]:
    """Keep the words, and let the table go."""
    findings = [(describe(finding), finding.slight, causes) for finding, causes in report.findings]
    small_print = " ".join([f"{report.extent}.", *map(str, report.notes)])
    colour, icon = ("green", "check_circle") if report.ok else ("red", "error")
    headline = f":{colour}[:material/{icon}: {report.headline}]"
    return {"headline": headline, "findings": findings, "mixing": report.verdict_on_mixing, "small_print": small_print}


def _findings(headline: str, findings: list[Any], mixing: str, small_print: str) -> None:
    st.markdown(f"#### {headline}", anchors=False)
    for sentence, slight, causes in findings:
        with st.container(border=True, gap=None):
            st.markdown(plain(sentence) if slight else f"**{plain(sentence)}**")
            for cause in causes:
                with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                    st.text(t("Likely cause: {cause}", cause=cause.because))
                    link_to("pipeline", t("Watch this mistake"), cause.query)
    st.markdown(plain(mixing))
    st.caption(plain(small_print))
