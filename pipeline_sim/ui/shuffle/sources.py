"""Where the lab's data comes from: a description, or the viewer's own files."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.file_format import FileFormat
from pipeline_sim.core.pausing import pause
from pipeline_sim.core.words import t
from pipeline_sim.shuffle import Dataset
from pipeline_sim.shuffle.lab_data import DESCRIPTION
from pipeline_sim.shuffle.settings import SIDES, loader_of
from pipeline_sim.shuffle.tasks import Photos
from pipeline_sim.ui import own_data
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.server import memory
from pipeline_sim.web.shuffle.work import LARGE

T = TypeVar("T")
DataFiles = tuple[DataFile, ...]


def dataset(form: Form) -> Dataset | None:
    """Return the data to shuffle, or None while the viewer's own files are still to come."""
    if form["data"] == "described":
        data = _described(*(form[field.name] for field in DESCRIPTION))
    elif files := own_data.loaded():
        in_order = tuple(sorted(files, key=lambda file: file.name)) if _lists_files(form) else files
        data = _from_files(Dataset.from_files, in_order)
        data = replace(data, record_bytes=form["record_bytes"]) if lists_labels(form) else data
        data = data.sorted_by_class() if form["sort_own"] else data
    else:
        return None
    return data.shuffled_once() if form["shuffle_once"] else data


def _own(form: Form) -> DataFiles:
    return own_data.loaded() if form["data"] == "own" else ()


def _lists_files(form: Form) -> bool:
    for side in SIDES:
        with suppress(InputError):  # its card says why it can't run
            if loader_of(form.values, side).sorts_names:
                return True
    return False


def lists_labels(form: Form) -> bool:
    """Say whether the files may only list the labels of records that are elsewhere, and are far larger."""
    files = _own(form)
    return bool(files) and all(file.reader == "text" and file.labels is not None for file in files)


def remarks(form: Form) -> Iterator[str]:
    if lists_labels(form):
        yield t(
            "Your files list only labels, so a record counts as {size:,} bytes. Set its real size in the sidebar.",
            size=form["record_bytes"],
        )
    names = [file.name for file in _own(form)]
    if _lists_files(form) and names != sorted(names):
        yield t("list_files sorts names as text, so shard-10 comes before shard-2. A and B both read in that order.")


def reader(form: Form) -> FileFormat:
    return FileFormat.of(_own(form))


def why_files_are_classes(form: Form) -> str:
    """Say why each of the viewer's files counts as a class, or nothing if it doesn't."""
    files = [file for file in own_data.loaded() if len(file.examples)] if form["data"] == "own" else []
    bare = [file for file in files if file.labels is None]
    if not bare:
        return ""
    if len(bare) == len(files):
        return t("Your files have no labels, so each file counts as a class.")
    return t(
        "Labels are used only if every file has them, and {name} has none. So each file counts as a class.",
        name=bare[0].name,
    )


def photos(data: Dataset) -> Photos | None:
    """Return loaded pictures that can stand for this data's classes, if there are any."""
    with st.spinner(t("Reading the pictures…")):
        found = _from_files(Photos.from_files, own_data.loaded() or own_data.server_files())
    return found if found and found.enough_for(data) else None


def _described(*description: Any) -> Dataset:
    def describe() -> Dataset:
        pause(heavy=description[0] > LARGE)
        return Dataset.described(*description)

    return memory.shared((Dataset, description), describe)


def _from_files(make: Callable[[DataFiles], T], files: DataFiles) -> T:
    keep = memory.shared if files == own_data.server_files() else memory.private
    return keep((make, files), lambda: make(files))
