"""Results that all viewers share, taking turns at large jobs, and showing progress."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import lru_cache, partial
from threading import BoundedSemaphore, Lock
from typing import Any, TypeVar, cast

import streamlit as st

from pipeline_sim.shuffle import Dataset, Loader
from pipeline_sim.shuffle.sweeps import Progress

T = TypeVar("T")

LARGE = 300_000  # records delivered
_BLINK = 0.2  # seconds; work that is over sooner shows no bar

# A large run needs a few hundred megabytes for a moment. Small runs never wait for these places.
_large_jobs = BoundedSemaphore(2)


@dataclass
class _Slot:
    lock: Lock = field(default_factory=Lock)
    result: Any = None


# Results are binned tables of some tens of kilobytes. Orders are not kept: working one out again is quick.
@lru_cache(maxsize=256)
def _slot(key: str) -> _Slot:
    return _Slot()


def is_large(data: Dataset, loader: Loader) -> bool:
    return data.records * loader.epochs > LARGE


def shared(job: Callable[..., T], data: Dataset, loader: Loader, *arguments: object, progress: Progress) -> T:
    """Return `job(data, loader, *arguments, progress=...)`. A class that opens one link together works it out once.

    `st.cache_data` won't do, because a function under it may not move a progress bar that stands outside it.
    """
    slot = _slot(repr((job.__qualname__, data, loader, arguments)))
    with _holding(slot.lock, progress):
        if slot.result is None:
            with turn(data, loader, progress):
                slot.result = job(data, loader, *arguments, progress=progress)
        return cast(T, slot.result)


def turn(data: Dataset, loader: Loader, progress: Progress = lambda done: None) -> AbstractContextManager[None]:
    return _holding(_large_jobs, progress) if is_large(data, loader) else nullcontext()


@contextmanager
def _holding(lock: "Lock | BoundedSemaphore", progress: Progress) -> Iterator[None]:
    # Streamlit can stop a script only when it draws, so keep drawing while waiting: the viewer may have moved on.
    while not lock.acquire(timeout=_BLINK):
        progress(0)
    try:
        yield
    finally:
        lock.release()


@contextmanager
def progress_bar(text: str, parts: int = 1, at_once: bool = False) -> Iterator[list[Progress]]:
    """Yield a function for each equal part of some work. Unless `at_once`, quick work shows no bar."""
    place = st.empty()
    last_drawn = -math.inf if at_once else time.monotonic()

    def advance(part: int, done: float) -> None:
        nonlocal last_drawn
        if time.monotonic() - last_drawn > _BLINK:
            place.progress((part + done) / parts, text)
            last_drawn = time.monotonic()

    try:
        yield [partial(advance, part) for part in range(parts)]
    finally:
        place.empty()
