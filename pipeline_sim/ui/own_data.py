"""The control with which a viewer brings data of their own. Every page shares it, and what it has loaded.

Uploads and typed lines live in the viewer's session only. The server's folder is the same for all, and is cached once.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pipeline_sim.errors import InputError
from pipeline_sim.formats.datafile import DataFile
from pipeline_sim.formats.detect import Options
from pipeline_sim.formats.limits import MAX_FILE_BYTES, MAX_RECORDS, MB
from pipeline_sim.formats.opening import Opened, open_folder, open_typed, open_uploads
from pipeline_sim.formats.picture_records import Shape, parse_shape
from pipeline_sim.ui.markdown import plain
from pipeline_sim.words import Text, t

FOLDER_VARIABLE = "PIPELINE_SIM_DATA"
SOURCES = {"upload": Text("Upload files"), "type": Text("Type the lines"), "server": Text("The server's folder")}
MAX_TYPED_CHARACTERS = 100_000
FILES_SHOWN = 6  # the rest fold away
T = TypeVar("T")


def picker() -> tuple[DataFile, ...]:
    """Draw the control in the current container, and return the viewer's files."""
    names = {source: str(name) for source, name in SOURCES.items() if source != "server" or _folder()}
    source = st.radio(
        t("Where your data comes from"), names, format_func=names.__getitem__, key="own_source", persist_state="session"
    )
    if source == "upload":
        _draw_uploader()
    elif source == "type":
        st.text_area(
            t("One record on each line"),
            key="own_lines",
            persist_state="session",
        )
    opened = _opened()
    for problem in opened.problems[:FILES_SHOWN]:
        st.error(plain(problem))
    _fold(opened.problems[FILES_SHOWN:], lambda problem: st.error(plain(problem)))
    files = loaded()
    for file in files[:FILES_SHOWN]:
        _describe(file)
    _fold(files[FILES_SHOWN:], _describe)
    if source == "server" and opened == Opened():
        st.warning(t("The server's folder holds no data files."))
    _draw_options(opened.files)
    return files


def loaded() -> tuple[DataFile, ...]:
    """Return the viewer's files, without drawing anything."""
    repair = st.session_state.get("own_repair", False)
    return tuple(file.repaired if repair and file.repaired else file for file in _opened().files)


def server_files() -> tuple[DataFile, ...]:
    """Return the files in the folder given to `serve --data`, if there is one."""
    return _open_folder(_folder(), Options()).files if _folder() else ()


def _folder() -> str:
    return os.environ.get(FOLDER_VARIABLE, "")


@st.cache_resource(max_entries=2, show_spinner=False)
def _open_folder(folder: str, options: Options) -> Opened:
    return open_folder(Path(folder), options)


def _opened() -> Opened:
    """Return the chosen source's files, parsing them only when they or the options have changed."""
    state = st.session_state
    options = Options(state.get("own_skip", 0), _shape())
    source = state.get("own_source", "upload")
    if source == "server":
        return _open_folder(_folder(), options) if _folder() else Opened()
    given = state.get("own_lines", "") if source == "type" else state.get("own_uploads", ())
    if source == "type" and len(given) > MAX_TYPED_CHARACTERS:
        words = {"count": len(given), "limit": MAX_TYPED_CHARACTERS}
        return Opened(problems=(Text("These lines have {count:,} characters. The limit is {limit:,}.", **words),))
    key = f"own_opened_{source}"
    if key not in state or state[key][0] != (given, options):
        state[key] = (given, options), (open_typed if source == "type" else open_uploads)(given, options)
    opened: Opened = state[key][1]
    return opened


def _shape() -> Shape | None:
    with suppress(InputError):  # the picker says what is wrong, beside the box
        return parse_shape(st.session_state.get("own_shape", ""))
    return None


def _draw_uploader() -> None:
    state = st.session_state
    showing = st.file_uploader(
        t("Text, CSV, CIFAR, TFRecord, PNG or JPEG"),
        accept_multiple_files=True,
        key="own_uploader",
        on_change=_keep,
        max_upload_size=MAX_FILE_BYTES // MB,
        help=t("The format is detected. Only you can see your files, and a link doesn't carry them."),
    )
    # Streamlit empties an uploader on a page switch, so the files are kept beside it, and new ones join them.
    if not showing:
        state["own_earlier"] = state.get("own_uploads", ())
    if state.get("own_earlier"):
        st.button(t("Remove my earlier files"), key="own_remove", on_click=_keep, args=(False,))


def _keep(earlier_too: bool = True) -> None:
    state = st.session_state
    # After a restart the browser still lists files that the server has lost.
    new = [(each.name, each.getvalue()) for each in state["own_uploader"] or () if isinstance(each, UploadedFile)]
    earlier = state.get("own_earlier", ()) if earlier_too else ()
    state["own_earlier"] = tuple(upload for upload in earlier if upload not in new)
    state["own_uploads"] = (*state["own_earlier"], *new)
    state.pop("own_opened_upload", None)


def _describe(file: DataFile) -> None:
    facts = t("Detected: {format}. Records: {count:,}.", format=file.detected, count=len(file.examples))
    st.caption(f"**{plain(file.name.strip())}**  \n{plain(facts)}")
    if file.notes:
        st.warning("\n\n".join(map(plain, file.notes)))


def _fold(rest: tuple[T, ...], draw: Callable[[T], object]) -> None:
    if rest:
        with st.expander(t("{count:,} more files", count=len(rest))):
            for each in rest:
                draw(each)


def _draw_options(files: tuple[DataFile, ...]) -> None:
    """Offer only the options that these files need."""
    if any(file.repaired for file in files):
        st.toggle(
            t("Repair the files first"),
            key="own_repair",
            persist_state="session",
            help=t(
                "Off, you see just what TensorFlow reads. On, text is saved again as UTF-8 with LF line ends, "
                "and a damaged compressed file keeps every sound record."
            ),
        )
    if any(file.reader == "text" for file in files):
        st.number_input(
            t("Header lines to skip"),
            min_value=0,
            max_value=MAX_RECORDS,
            key="own_skip",
            persist_state="session",
            help=t("skip_header_lines applies to every file in every epoch. Skipped lines keep their numbers."),
        )
    if any(file.shape_unknown for file in files):
        typed = st.text_input(
            t("Height, width and channels"), key="own_shape", placeholder="32, 32, 3", persist_state="session"
        )
        try:
            if typed.strip():
                parse_shape(typed)
        except InputError as error:
            st.error(plain(error))
