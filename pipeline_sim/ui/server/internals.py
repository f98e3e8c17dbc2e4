"""All that the app uses of Streamlit beyond its public API. tests/server fails if any of it changes.

Each piece keeps a class from running out of memory, or from losing its downloads. Nothing is here for speed.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from starlette.datastructures import UploadFile
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile, UploadedFileRec

# Given a file's id, name and size, and the bytes that the same viewer has uploaded already, says whether to keep it.
Gate = Callable[[str, str, int, int], bool]

_store: Any = None  # Streamlit's, of every viewer's uploads


async def _read_at_once(self: UploadFile, size: int = -1) -> bytes:
    return self.file.read(size)


# An upload arrives in a temporary file. Read in threads, all that end together would be in memory before the gate.
UploadFile.read = _read_at_once  # type: ignore[method-assign]
# Streamlit would copy each file on every rerun, in case the app wrote to it.
UploadedFile.__deepcopy__ = lambda self, memo: self  # type: ignore[attr-defined]


def screen_uploads(admits: Gate) -> None:
    """Ask about each file as it arrives. A script hears of none until the viewer's last one is in memory."""
    global _store
    _store = store = _context().uploaded_file_mgr

    def add_file(session_id: str, file: UploadedFileRec) -> None:
        if admits(file.file_id, file.name, len(file.data), _uploaded_by(session_id)):
            type(store).add_file(store, session_id, file)

    store.add_file = add_file


def uploaded_bytes() -> int:
    return int(_store._total_bytes) if _store else 0


def drop_upload(file_id: str) -> None:
    context = _context()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def drop_departed_sessions() -> int:
    """Let go of sessions that nobody came back to in time, and count those that remain.

    Streamlit itself does that only when another viewer leaves.
    """
    server: Any = runtime.get_instance()
    sessions = server._session_mgr
    departed = sessions._session_storage._cache

    async def drop() -> int:
        for _, info in departed.expire():
            info.session.shutdown()
            info.session.session_state.clear()  # the loop that sends messages still names the last session it served
        return int(sessions.num_sessions())

    return asyncio.run_coroutine_threadsafe(drop(), server._get_async_objs().eventloop).result()


def download_store() -> Any:
    return runtime.get_instance().media_file_mgr


def keep_downloads(store: Any, seconds: float) -> None:
    """Give a browser time to fetch a download. Streamlit drops one as soon as any two reruns have ended, anyone's."""

    def unwanted() -> set[str]:
        now = time.monotonic()
        idle = {name: vars(store._file_metadata[name]) for name in type(store)._get_inactive_file_ids(store)}
        return {name for name, notes in idle.items() if now - notes.setdefault("idle_since", now) >= seconds}

    store._get_inactive_file_ids = unwanted


def is_serving() -> bool:
    """Say whether this is a real server, and not AppTest's stand-in."""
    return runtime.exists() and type(runtime.get_instance()) is runtime.Runtime


def _uploaded_by(session_id: str) -> int:
    return sum(len(file.data) for file in list(_store.file_storage.get(session_id, {}).values()))


def _context() -> Any:
    return get_script_run_ctx()
