"""Frees what departed viewers left behind, without a full collection after every rerun.

Streamlit's own `runner.postScriptGC` costs twice as much as a rerun, so it is off. But closed sessions hold their
uploads in reference cycles, and Python, which counts objects and not bytes, is slow to look for those.
"""

import gc
from threading import Lock, Timer

_DELAY = 10  # seconds
_pending = Lock()


def collect_soon() -> None:
    """Have one collection follow, however often this is called in the meantime."""
    if _pending.acquire(blocking=False):
        timer = Timer(_DELAY, _collect, [_pending])
        timer.daemon = True
        timer.start()


def _collect(pending: Lock) -> None:
    pending.release()
    gc.collect()
