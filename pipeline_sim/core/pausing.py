"""Places in long work at which a server may hold it up, or end it. Without a server they do nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Gets `heavy`. It may block, or raise a BaseException to abandon the work.
on_pause: ContextVar[Callable[[bool], None] | None] = ContextVar("on_pause", default=None)


def pause(heavy: bool = False) -> None:
    """Call this every so often, with `heavy` as soon as it is plain that the work needs much time or memory."""
    if handler := on_pause.get():
        handler(heavy)


@contextmanager
def without_pauses() -> Iterator[None]:
    """For work under a lock, which whoever has the turn may be waiting for."""
    token = on_pause.set(None)
    try:
        yield
    finally:
        on_pause.reset(token)
