"""Readies the process for a crowd, and gives memory back when the crowd has gone."""

import ctypes
import gc
import logging
import platform
import sys
import time
from functools import cache
from threading import Thread

from pipeline_sim.ui.server import internals, memory, turns

OPEN_FILES = 10_240  # the most that every macOS allows
_FILES_A_VIEWER = 4
_FILES_BESIDES = 3 * 128 + 32  # for viewers who have left and may come back, and for the server itself
_ENOUGH_VIEWERS = 1000
SWEEP_EVERY = 5  # seconds
DOWNLOADS_KEPT = 30  # seconds
_YOUNG_OBJECTS = 50_000  # more than a rerun makes, so that few of its objects are still there to be looked at
_M_ARENA_MAX = -8

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def start() -> None:
    """Call this from every page, since `streamlit run app.py` runs nothing of ours before the first."""
    if internals.is_serving():
        _start_sweeping()
        prepare()


@cache
def prepare() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    if _glibc:  # otherwise what one viewer's thread has freed is of no use to the next one's
        _glibc.mallopt(_M_ARENA_MAX, 1)
    if sys.platform != "win32":
        import resource

        limit, highest = (OPEN_FILES if each < 0 else each for each in resource.getrlimit(resource.RLIMIT_NOFILE))
        limit = max(limit, min(highest, OPEN_FILES))
        resource.setrlimit(resource.RLIMIT_NOFILE, (limit, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
        if (viewers := viewers_that_fit(limit)) < _ENOUGH_VIEWERS:
            advice = "For more, raise the hard limit (ulimit -Hn)."
            print(f"pipeline-sim: {limit:,} open files allow about {viewers} viewers. {advice}", file=sys.stderr)


def viewers_that_fit(open_files: int) -> int:
    """Those who have left keep some files for a while, but are no more than were once there."""
    return max((open_files - _FILES_BESIDES) // _FILES_A_VIEWER, (open_files - 32) // (_FILES_A_VIEWER + 3))


@cache
def _start_sweeping() -> None:
    internals.keep_downloads(internals.download_store(), DOWNLOADS_KEPT)
    Thread(target=keep_sweeping, name="upkeep", daemon=True).start()


def keep_sweeping() -> None:
    """Outlive a failed sweep. Otherwise departed viewers' files would fill the budget for good."""
    while True:
        try:
            _sweep()
        except Exception:
            logging.getLogger(__name__).exception("pipeline-sim: memory could not be freed this time")


def _sweep() -> None:
    """Files and abandoned work lie in reference cycles, which Python, counting objects and not bytes, is slow to find.

    Streamlit's own `runner.postScriptGC` costs more than a rerun, so it is off.
    """
    sessions, large_things = 0, (0, 0)
    while True:
        time.sleep(SWEEP_EVERY)
        before, sessions = sessions, internals.drop_departed_sessions()
        memory.forget_unused()
        internals.download_store().remove_orphaned_files()
        earlier, large_things = large_things, (memory.in_files(), turns.heavy_turns())
        if sessions < before or large_things != earlier:
            gc.collect()
        if _glibc:
            _glibc.malloc_trim(0)
