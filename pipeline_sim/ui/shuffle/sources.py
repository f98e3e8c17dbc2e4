"""Where the lab's data comes from: a description, or the viewer's own files."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast

import streamlit as st

from pipeline_sim.formats.datafile import DataFile
from pipeline_sim.shuffle import Dataset
from pipeline_sim.shuffle.dataset import DESCRIPTION
from pipeline_sim.shuffle.tasks import Photos
from pipeline_sim.ui import own_data
from pipeline_sim.ui.form import Form
from pipeline_sim.words import t

T = TypeVar("T")
Files = tuple[DataFile, ...]

_described = lru_cache(maxsize=8)(Dataset.described)


def dataset(form: Form) -> Dataset | None:
    """Return the data to shuffle, or None while the viewer's own files are still to come."""
    if form["data"] == "described":
        return _described(*(form[field.name] for field in DESCRIPTION))
    files = own_data.loaded()
    if not files:
        return None
    data = _for_this_viewer("shuffle_data", Dataset.from_files, files)
    return data.sorted_by_class() if form["sort_own"] else data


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
        files = own_data.loaded()
        mine = files and files != own_data.server_files()
        found = _for_this_viewer("shuffle_photos", Photos.from_files, files) if mine else _server_photos()
    return found if found and found.enough_for(data) else None


@st.cache_resource(max_entries=1, show_spinner=False)
def _server_photos() -> Photos | None:
    return Photos.from_files(own_data.server_files())


def _for_this_viewer(key: str, make: Callable[[Files], T], files: Files) -> T:
    if key not in st.session_state or st.session_state[key][0] != files:
        st.session_state[key] = files, make(files)
    return cast(T, st.session_state[key][1])
