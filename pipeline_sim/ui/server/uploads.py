"""The one uploader. It keeps to the limit on a file and to the memory budget, and says why a file is refused."""

from collections.abc import Callable, Iterable
from threading import Lock
from typing import Any, NamedTuple

import streamlit as st
from cachetools import LRUCache

from pipeline_sim.core.words import Text
from pipeline_sim.formats.limits import MAX_FILE_BYTES, MB
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.server import internals, memory

_LONGEST_NAME = 255


class Upload(NamedTuple):
    name: str
    content: bytes
    id: str

    def __hash__(self) -> int:
        return hash(self.id)


# Why a file that a browser may still list is not here, by its id.
_refusals: LRUCache[str, tuple[Text, ...]] = LRUCache(10_000)
_lock = Lock()


def uploader(
    label: str,
    key: str,
    *,
    many: bool = True,
    most_mb: int = MAX_FILE_BYTES // MB,
    on_change: Callable[[], None] | None = None,
    help: str | None = None,
    earlier: Iterable[Upload] = (),
) -> list[Upload]:
    """Draw it, and return the files that it lists. Others that came through it are freed, but for `earlier`."""
    internals.screen_uploads(_admits)
    limit = limit_mb(most_mb)
    st.file_uploader(  # noqa: TID251
        label, accept_multiple_files=many, key=key, max_upload_size=limit, on_change=on_change, help=help
    )
    uploads = listed(key)
    wanted = {upload.id for upload in (*earlier, *uploads)}
    for file_id in st.session_state.get(f"{key} holds", set()) - wanted:
        internals.drop_upload(file_id)
    st.session_state[f"{key} holds"] = wanted
    return uploads


def limit_mb(most_mb: int = MAX_FILE_BYTES // MB) -> int:
    return int(min(most_mb, st.get_option("server.maxUploadSize"), memory.most_for_files() // MB))


def listed(key: str) -> list[Upload]:
    """Return the files that an uploader lists, but for those that were refused, or lost in a restart."""
    return [Upload(file.name, file.getvalue(), file.file_id) for file in _entries(key) if _is_here(file)]


def refusals(key: str) -> list[Text]:
    """Say why each of the others was refused."""
    with _lock:
        return [problem for file in _entries(key) for problem in _refusals.get(file.file_id, ())]


def show_refusals(key: str) -> None:
    for problem in dict.fromkeys(refusals(key)):
        st.error(plain(problem))


def refuse(key: str, upload: Upload, problems: Iterable[Text]) -> None:
    """Free a file that can't be used, and keep only the reason."""
    with _lock:
        _refusals[upload.id] = tuple(problems)
    internals.drop_upload(upload.id)
    for file in _entries(key):
        if file.file_id == upload.id and hasattr(file, "truncate"):
            file.truncate(0)  # the widget would hold it until the next rerun


def no_room(size: int, mine: int) -> Text:
    """Say why a viewer who holds `mine` bytes can't have `size` more."""
    if mine + size > memory.most_for_files():
        return Text(
            "Too large: with your other files it takes more than the {limit:,} MB that this server has for files.",
            limit=memory.most_for_files() // MB,
        )
    return Text("The server is busy: other viewers' files fill its memory. Add this one again in a few minutes.")


def _admits(file_id: str, name: str, size: int, mine: int) -> bool:
    if size <= memory.room_for_files():
        memory.make_room(size)
        return True
    with _lock:
        _refusals[file_id] = (Text("{name}: {what}", name=name[:_LONGEST_NAME], what=no_room(size, mine)),)
    return False


def _entries(key: str) -> list[Any]:
    value = st.session_state.get(key) or []
    return value if isinstance(value, list) else [value]


def _is_here(file: Any) -> bool:
    with _lock:
        return hasattr(file, "getvalue") and file.file_id not in _refusals
