"""Everything that can happen in a chain."""

from enum import Enum, auto
from typing import NamedTuple

from pipeline_sim.libraries.tf_data.engine.elements import Element


class EventKind(Enum):
    # To every op
    MADE = auto()  # an iterator over it is made
    ASKED = auto()
    GAVE = auto()
    ENDED = auto()
    # To some
    DROPPED = auto()  # it threw an element away
    READ = auto()  # it took a record from the source
    FILE_ENDED = auto()  # interleave found the end of a name's file
    AGAIN = auto()  # it started another pass over its input
    CACHED = auto()  # the cache is complete
    REPLAYED = auto()  # the next element comes from the cache
    AHEAD = auto()  # prefetch's thread asks, though nobody waits for it
    FAILED = auto()
    # To a loop, which has its branch's name as its key
    LOOP_BEGAN = auto()
    LOOP_ENDED = auto()


class Event(NamedTuple):
    what: EventKind
    key: str  # the op's chain and its place there, as in "ops:2"
    element: Element | None = None
