"""The control with which a viewer brings data of their own. Every page shares it, and what it has loaded.

Uploads and typed lines live in the viewer's session only. The server's folder is the same for all, and is cached once.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import streamlit as st

from pipeline_sim.core.datafile import DataFile
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.pausing import pause, without_pauses
from pipeline_sim.core.words import Text, t
from pipeline_sim.formats.encodings import CHOICES
from pipeline_sim.formats.limits import HEAVY_BYTES, MAX_FILE_BYTES, MAX_RECORDS
from pipeline_sim.formats.opening import Opened, Spare, open_folder, open_typed, open_uploads
from pipeline_sim.formats.options import DEFAULTS, NO_COLUMN, Options
from pipeline_sim.formats.raw_pixels import parse_shape
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.server import memory, uploads
from pipeline_sim.ui.server.uploads import Upload

FOLDER_VARIABLE = "PIPELINE_SIM_DATA"
SOURCES = {"upload": Text("Upload files"), "type": Text("Type the lines"), "server": Text("The server's folder")}
MAX_TYPED_CHARACTERS = 100_000
FILES_SHOWN = 6  # the rest fold away
# The widget that holds each option.
_KEYS = {
    "skip_header_lines": "own_skip",
    "shape": "own_shape",
    "stored": "own_stored",
    "record_bytes": "own_record_bytes",
    "label": "own_label",
    "encoding": "own_encoding",
}
_UPLOADER = "own_uploader"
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
    problems = _problems()
    for problem in problems[:FILES_SHOWN]:
        st.error(plain(problem))
    _fold(problems[FILES_SHOWN:], lambda problem: st.error(plain(problem)))
    files = loaded()
    for file in files[:FILES_SHOWN]:
        _describe(file)
    _fold(files[FILES_SHOWN:], _describe)
    if source == "server" and opened == Opened():
        st.warning(t("The server's folder holds no data files."))
    _draw_options(opened)
    return files


def loaded() -> tuple[DataFile, ...]:
    """Return the viewer's files, without drawing anything."""
    repair = st.session_state.get("own_repair", False)
    return tuple(file.repaired if repair and file.repaired else file for file in _opened().files)


def refused() -> bool:
    """Say whether any of the viewer's files could not be read."""
    return bool(_problems())


def server_files() -> tuple[DataFile, ...]:
    """Return the files in the folder given to `serve --data`, if there is one."""
    return _open_folder(_folder(), DEFAULTS).files if _folder() else ()


def _problems() -> tuple[Text, ...]:
    found = _opened().problems
    return (*uploads.refusals(_UPLOADER), *found) if st.session_state.get("own_source", "upload") == "upload" else found


def _folder() -> str:
    return os.environ.get(FOLDER_VARIABLE, "")


@st.cache_resource(max_entries=2, show_spinner=False)
def _open_folder(folder: str, options: Options) -> Opened:
    with without_pauses():
        return open_folder(Path(folder), options)


def _opened() -> Opened:
    """Return the chosen source's files, parsing them only when they or the options have changed."""
    state, options = st.session_state, _options()
    source = state.get("own_source", "upload")
    if source == "server":
        return _open_folder(_folder(), options) if _folder() else Opened()
    given = state.get("own_lines", "") if source == "type" else state.get("own_uploads", ())
    if source == "type" and len(given) > MAX_TYPED_CHARACTERS:
        words = {"count": len(given), "limit": MAX_TYPED_CHARACTERS}
        return Opened(problems=(Text("These lines have {count:,} characters. The limit is {limit:,}.", **words),))
    key = f"own_opened_{source}"
    if key not in state or state[key][0] != (given, options):
        state.pop(key, None)
        memory.forget_private()
        if source == "type":
            state[key] = (given, options), open_typed(given, options)
        else:
            _open_uploads(given, options)
    opened: Opened = state[key][1]
    return opened


def _open_uploads(given: tuple[Upload, ...], options: Options) -> None:
    """Open them within the memory that is left, and free those that are no use."""
    state = st.session_state
    pause(heavy=sum(len(upload.content) for upload in given) > HEAVY_BYTES)
    # The viewer's own share stays theirs meanwhile, so that nobody loses files by changing an option.
    had = state.get("own_unpacked", 0)
    spare = had + max(0, memory.room_for_files())
    refusal = uploads.no_room(spare + 1, sum(len(upload.content) for upload in given))
    earlier = state.get("own_corrected", {})
    corrected = {at: earlier[upload.id] for at, upload in enumerate(given) if upload.id in earlier}
    named = [(upload.name, upload.content) for upload in given]
    opened = open_uploads(named, options, Spare(spare, refusal), corrected)
    state["own_unpacked"] = opened.unpacked
    memory.note_unpacked(opened.unpacked)
    listed = uploads.listed(_UPLOADER)  # a refusal is shown for as long as its file is listed
    refused = {given[at]: problems for at, problems in opened.refused.items() if given[at] in listed}
    for upload, problems in refused.items():
        uploads.refuse(_UPLOADER, upload, problems)
    said = {problem for problems in refused.values() for problem in problems}
    opened = replace(opened, problems=tuple(problem for problem in opened.problems if problem not in said))
    state["own_uploads"] = given = tuple(upload for upload in given if upload not in refused)
    state["own_opened_upload"] = (given, options), opened


def _options() -> Options:
    state = st.session_state
    options = Options(**{name: state.get(key) or None for name, key in _KEYS.items()})
    return replace(options, skip_header_lines=state.get("own_skip"), shape=_shape())


def _shape() -> tuple[int, ...] | None:
    with suppress(InputError):  # the picker says what is wrong, beside the box
        return parse_shape(st.session_state.get("own_shape", ""))
    return None


def _draw_uploader() -> None:
    state = st.session_state
    showing = uploads.uploader(
        t("Text, tables, pictures, arrays, CIFAR, TFRecords or archives"),
        _UPLOADER,
        on_change=_keep,
        earlier=state.get("own_uploads", ()),
        help=t("The format is detected. Only you can see your files, and a link doesn't carry them."),
    )
    # Streamlit empties an uploader on a page switch, so the files are kept beside it, and new ones join them.
    if not showing:
        state["own_earlier"] = state.get("own_uploads", ())
    if state.get("own_earlier"):
        st.button(t("Remove my earlier files"), key="own_remove", on_click=_keep, args=(False,))


def _keep(earlier_too: bool = True) -> None:
    state = st.session_state
    new = uploads.listed(_UPLOADER)
    earlier = state.get("own_earlier", ()) if earlier_too else ()
    state["own_earlier"] = tuple(upload for upload in earlier if not _among(upload, new))
    kept, before = (*state["own_earlier"], *new), state.get("own_uploads", ())
    if not kept or not all(_among(upload, before) for upload in kept):
        # What was said about the old files stays with them. It would silently misread the new ones.
        said = {upload.id: _options() for upload in before} if _options() != DEFAULTS else {}
        state["own_corrected"] = said | state.get("own_corrected", {})
        state.update({key: "" if name == "shape" else None for name, key in _KEYS.items()})
    state["own_uploads"] = kept
    if kept != before:
        state.pop("own_opened_upload", None)


def _among(upload: Upload, others: Iterable[Upload]) -> bool:
    return any((upload.name, upload.content) == (other.name, other.content) for other in others)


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


def _draw_options(opened: Opened) -> None:
    """Offer only the options that these files need."""
    files, wanted = opened.files, opened.options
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
    columns = {column: column for file in files for column in file.columns}
    if "label" in wanted and columns:
        _choose(t("Take the labels from"), "label", {NO_COLUMN: t("No labels")} | columns)
    if "encoding" in wanted:
        _choose(t("Text encoding"), "encoding", CHOICES)
    if "skip_header_lines" in wanted:
        st.number_input(
            t("Header lines to skip"),
            min_value=0,
            max_value=MAX_RECORDS,
            value=None,
            placeholder=t("As detected"),
            key="own_skip",
            persist_state="session",
            help=t("skip_header_lines applies to every file in every epoch. Skipped lines keep their numbers."),
        )
    if "record_bytes" in wanted:
        st.number_input(
            "record_bytes",
            min_value=1,
            max_value=MAX_FILE_BYTES,
            value=None,
            key="own_record_bytes",
            persist_state="session",
            help=t("The size of one record, with its label: 785 for one byte and 28 × 28 grey pixels."),
        )
    if "shape" in wanted:
        typed = st.text_input(
            t("Height, width and channels"), key="own_shape", placeholder="32, 32, 3", persist_state="session"
        )
        try:
            if typed.strip():
                parse_shape(typed)
        except InputError as error:
            st.error(plain(error))
    if "stored" in wanted:
        orders = {"CHW": t("Planes first"), "HWC": t("Pixels first")}
        found = next((orders[file.stored] for file in files if file.stored and "stored" in file.options), None)
        _choose(t("The raw pixels are stored"), "stored", orders, found)


def _choose(label: str, option: str, names: Mapping[str, str], found: str | None = None) -> None:
    """Draw a choice that is empty until the viewer overrules what was detected."""
    st.selectbox(
        label,
        names,
        index=None,
        format_func=names.__getitem__,
        placeholder=found or t("As detected"),
        key=_KEYS[option],
        persist_state="session",
    )
