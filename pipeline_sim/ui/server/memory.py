"""One budget for viewers' files and for the results that are kept.

Files come first: a result can be worked out again, so results give way, and a file that doesn't fit is turned away.
"""

import math
import os
from collections.abc import Callable, Hashable
from threading import Event, RLock
from typing import Any, NamedTuple, TypeVar, cast
from weakref import ref

import streamlit as st
from cachetools import TTLCache

from pipeline_sim.core.errors import InputError, quoted
from pipeline_sim.core.words import t
from pipeline_sim.formats.limits import MB
from pipeline_sim.ui.server import internals, turns
from pipeline_sim.ui.server.weighing import weigh
from pipeline_sim.web import results

T = TypeVar("T")

VARIABLE = "PIPELINE_SIM_MEMORY"
DEFAULT_MB = 400  # the full CIFAR-10 archive fits, unpacked
LEAST_MB = 10
FOR_FILES = 0.9  # the most of the budget that each may take
FOR_RESULTS = 0.25
UNUSED_FOR = 600  # seconds, after which a result goes


class _Owner:
    """Stands for a viewer, and lives just as long as their session."""


class _Result(NamedTuple):
    value: Any
    size: int


_Key = tuple[ref[_Owner] | None, Hashable]
_lock = RLock()
_results: TTLCache[_Key, _Result] = TTLCache(math.inf, UNUSED_FOR, getsizeof=lambda result: result.size)
_under_way: dict[_Key, Event] = {}
_unpacked: dict[ref[_Owner], int] = {}  # what each viewer's files take beyond their own bytes


def budget() -> int:
    text = os.environ.get(VARIABLE) or str(DEFAULT_MB)
    if not (text.isdecimal() and len(text) < 10 and int(text) >= LEAST_MB):
        words = {"name": VARIABLE, "value": quoted(text), "least": LEAST_MB}
        raise InputError(t("--memory or {name} is {value}. Give a whole number of MB, {least} or more.", **words))
    return int(text) * MB


def most_for_files() -> int:
    return int(budget() * FOR_FILES)


def room_for_files() -> int:
    return most_for_files() - in_files()


def note_unpacked(size: int) -> None:
    """Say how much this viewer's files now take beyond their own bytes."""
    owner = _owner()
    with _lock:
        _unpacked[owner] = size
        make_room()


def shared(key: Hashable, make: Callable[[], T]) -> T:
    """Return a result that any viewer may be given. Those who ask together wait while one of them makes it."""
    return _kept((None, key), make)


def private(key: Hashable, make: Callable[[], T]) -> T:
    """Return a result that is kept for this viewer alone, and no longer than their session."""
    return _kept((_owner(), key), make)


def forget_private() -> None:
    """Drop this viewer's results, which may hold on to files that have been removed."""
    mine = _owner()
    _forget(lambda owner: owner == mine)


def forget_unused() -> None:
    """Drop old results, and those of viewers who have gone."""
    with _lock:
        for owner in [owner for owner in _unpacked if not owner()]:
            del _unpacked[owner]
        _results.expire()
        _forget(lambda owner: not owner())


def make_room(coming: int = 0) -> None:
    """Drop the results that were used longest ago, until the rest fit beside the files."""
    with _lock:
        while _results and _results.currsize > min(budget() * FOR_RESULTS, budget() - in_files() - coming):
            _results.popitem()


def in_files() -> int:
    with _lock:
        return internals.uploaded_bytes() + sum(_unpacked.values())


def _owner() -> ref[_Owner]:
    return ref(st.session_state.setdefault("owner", _Owner()))


def _forget(whose: Callable[[ref[_Owner]], bool]) -> None:
    with _lock:
        for key in [key for key in _results if key[0] and whose(key[0])]:
            _results.pop(key, None)


def _kept(key: _Key, make: Callable[[], T]) -> T:
    mine = Event()
    while True:
        with _lock:
            if result := _results.get(key):
                _results[key] = result  # its time starts again
                return cast(T, result.value)
            finished = _under_way.setdefault(key, mine)
        if finished is mine:
            break
        turns.wait_for(finished)  # if its maker leaves first, one of those who wait takes over
    try:
        with turns.taking_turns():  # a callback runs before its page's frame
            value = make()
        result = _Result(value, weigh(value))
        with _lock:
            _results[key] = result
            make_room()
        return value
    finally:
        with _lock:
            del _under_way[key]
        mine.set()


results.keep_in(lambda key, make, is_private: (private if is_private else shared)(key, make))
