"""Which of the viewer's own files the page shows: the one chosen, or whatever has just been added."""

from collections.abc import Sequence

import streamlit as st

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.words import t
from pipeline_sim.ui import own_data
from pipeline_sim.ui.page import Page

Listed = list[tuple[str, int, int]]  # each file's name, number of records and digest


def with_pictures(files: Sequence[DataFile]) -> Sequence[DataFile]:
    """If none has any, all stay, so that the page can say so."""
    return [file for file in files if file.shape] or files


def picker(page: Page) -> None:
    form = page.form
    files = with_pictures(own_data.picker())
    page.downloads.append(lambda: st.warning(t("Your files are not in this link. Whoever opens it must add them.")))
    now = [(file.name, len(file.examples), file.digest) for file in files]
    before, st.session_state["layout_files"] = st.session_state.get("layout_files", now), now
    chosen = form["file"], form["record"]
    if files and (followed := follow(before, now, *chosen)) != chosen:
        form.change(dict(zip(("file", "record"), followed, strict=True)))
        st.rerun()


def follow(before: Listed, now: Listed, file: int, record: int) -> tuple[int, int]:
    """Return the file and record to show after a change among the files."""
    if before == now:
        return file, record
    if not before:  # a link's own choice, if these are the files that it meant
        return (file, record) if file < len(now) and record < now[file][1] else (0, 0)
    counts = {name: count for name, count, digest in before if not digest}
    for index, each in enumerate(now):
        if before.count(each) < now[: index + 1].count(each):
            # Loose pictures share one file, which has no digest, and new ones come last in it.
            name, count, _ = each
            return index, counts[name] if counts.get(name, count) < count else 0
    return (now.index(before[file]), record) if file < len(before) and before[file] in now else (0, 0)
