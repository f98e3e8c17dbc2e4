"""Heavy work takes turns, and ends when its viewer has gone.

Python runs one thread at a time, so thirty long jobs at once would leave a light page a thirtieth of a core. Pages
start one after another. One that is still at work after a moment joins the middle lane, and later, or as soon as it is
known to be heavy, the slow one. Only the first in each lane runs, and it stands aside while pages are starting.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import partial
from threading import Event, Lock

import streamlit as st

from pipeline_sim.core.pausing import on_pause
from pipeline_sim.core.words import t

HEAD_START = 0.06  # seconds for which a page may keep the next from starting
LIGHT = 0.1  # seconds of the processor, until which a page needs no turn
HEAVY = 1.0  # and from which it is in the slow lane
TURN = 5.0  # and after which work that can be put down lets the next go first
_GLANCE = 0.02  # seconds between looks at the clock and the viewer, while working
_BLINK = 0.25  # the same while waiting. Work that is over sooner shows no bar


class _Door:
    """Pages that all ran at once would all end late, and would starve the thread that sends them."""

    def __init__(self) -> None:
        self._line = Lock()
        self._last = Event()
        self._last.set()

    def enter(self) -> Event:
        """Return an event to set when the next page need wait no longer."""
        with self._line:
            self._last.wait(HEAD_START)
            self._last = Event()
            return self._last

    def stand_aside(self) -> None:
        """Leave the processor to the pages that are starting, but not for ever."""
        deadline = time.monotonic() + _BLINK
        while (self._line.locked() or not self._last.is_set()) and time.monotonic() < deadline:
            time.sleep(_GLANCE)


class _Lane:
    """First come, first served. Each waits for an event of its own."""

    def __init__(self) -> None:
        self.waiting: deque[Event] = deque()
        self.served = 0
        self._lock = Lock()

    def join(self, ticket: Event) -> None:
        with self._lock:
            ticket.clear()
            self.waiting.append(ticket)
            self.waiting[0].set()

    def leave(self, ticket: Event) -> None:
        with self._lock:
            self.waiting.remove(ticket)
            self.served += 1
            if self.waiting:
                self.waiting[0].set()


_door, _middle, _slow = _Door(), _Lane(), _Lane()
_through: ContextVar[Event | None] = ContextVar("through", default=None)


def heavy_turns() -> int:
    return _slow.served


class _Work:
    """One thread's work for one viewer."""

    def __init__(self, on_page: bool) -> None:
        self.lane: _Lane | None = None
        self._on_page = on_page
        self._ticket = Event()
        self._started = self._admitted = time.thread_time()
        self._looked = time.monotonic()

    def pause(self, heavy: bool) -> None:
        if heavy and self.lane is not _slow:
            self.move_to(_slow)
        elif time.monotonic() - self._looked > _GLANCE:
            self._end_if_unwanted()
            now = time.thread_time()
            # The middle lane goes round quickly, since a light page may be there just for collecting garbage.
            if self.lane is not _slow and now - self._admitted > LIGHT:
                self.move_to(_slow if now - self._started > HEAVY else _middle)
            if self.lane:
                _door.stand_aside()
            self._looked = time.monotonic()

    def give_way(self) -> None:
        self.pause(False)
        if self.lane and time.thread_time() - self._admitted > TURN:
            self.move_to(self.lane)

    def move_to(self, lane: _Lane | None) -> None:
        if through := _through.get():
            through.set()
        if self.lane:
            self.lane.leave(self._ticket)
        self.lane = lane
        if lane:
            lane.join(self._ticket)
            self.wait(self._ticket)
            self._admitted = time.thread_time()

    def wait(self, event: Event) -> None:
        if not event.wait(_BLINK):
            with self._saying_so():
                while not event.wait(_BLINK):
                    self._end_if_unwanted()
        self._end_if_unwanted()

    def _saying_so(self) -> AbstractContextManager[object]:
        if not self._on_page:
            return nullcontext()
        return st.spinner(t("The server is busy with large runs. This one is waiting for its turn."), show_time=True)

    def _end_if_unwanted(self) -> None:
        if self._on_page:
            st.session_state.get("any")  # reading it ends a script whose viewer has left, or has asked for another


_current: ContextVar[_Work | None] = ContextVar("work", default=None)


@contextmanager
def in_order() -> Iterator[None]:
    """Start a page when the one before it has ended, has joined a lane, or has had its head start."""
    through = _door.enter()
    token = _through.set(through)
    try:
        yield
    finally:
        through.set()
        _through.reset(token)


@contextmanager
def taking_turns(on_page: bool = True) -> Iterator[_Work]:
    """Obey every `pause` inside a `with` block. A turn lasts to its end, since sending a large result is work too."""
    if outer := _current.get():
        yield outer
        return
    work = _Work(on_page)
    current, handler = _current.set(work), on_pause.set(work.pause)
    try:
        yield work
    finally:
        work.move_to(None)
        on_pause.reset(handler)
        _current.reset(current)


def wait_for(event: Event) -> None:
    """Wait for somebody else's work, outside the lanes, because that may need one."""
    with taking_turns() as work:
        lane = work.lane
        work.move_to(None)
        work.wait(event)
        work.move_to(lane)


@contextmanager
def progress_bar(text: str, parts: int = 1) -> Iterator[list[Callable[[float], None]]]:
    """Yield a function for each equal part of some work. Others may get a turn in it, so hold nothing large then."""
    place = st.empty()
    last_drawn = time.monotonic()

    def advance(part: int, done: float) -> None:
        nonlocal last_drawn
        work.give_way()
        if work.lane is _slow or time.monotonic() - last_drawn > _BLINK:
            place.progress((part + done) / parts, text)
            last_drawn = time.monotonic()

    with taking_turns() as work:
        try:
            yield [partial(advance, part) for part in range(parts)]
        finally:
            place.empty()
