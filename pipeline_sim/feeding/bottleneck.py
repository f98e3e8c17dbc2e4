"""What holds a run back."""

from enum import Enum, auto

from pipeline_sim.feeding.queued import queued
from pipeline_sim.feeding.setup import Setup, Way
from pipeline_sim.feeding.timing import Timing

# A trainer that waits for less than this share of the run is as good as busy.
SLIGHT = 0.05
# The wait for the first batch is paid once, so it has to be larger to be worth naming.
_LONG_START = 0.15
# Once a shared reader is this busy, more threads can gain little.
_SATURATED = 0.8


class Bottleneck(Enum):
    TRAINER = auto()
    PRELOADING = auto()
    TAKING_TURNS = auto()
    FILLING = auto()
    CAPACITY = auto()
    UNEVEN = auto()
    OPENING = auto()
    READER = auto()
    THREADS = auto()


def find_bottleneck(setup: Setup, way: Way, schedule: Timing) -> Bottleneck:
    start, idle = schedule.step_start[0] / schedule.total, schedule.waits.sum() / schedule.total
    if way is Way.PRELOADED:
        return Bottleneck.PRELOADING if start > _LONG_START else Bottleneck.TRAINER
    if start <= _LONG_START and idle < SLIGHT:
        return Bottleneck.TRAINER
    if way is Way.FEED_DICT:
        return Bottleneck.TAKING_TURNS
    if start > max(idle, _LONG_START):
        return Bottleneck.FILLING

    costs, readers = schedule.costs, setup.readers(way)
    if _room_would_help(setup, schedule, readers):
        return Bottleneck.CAPACITY
    reading = costs.open.sum() + costs.read.sum()
    each_thread = (reading + costs.preprocess.sum()) / setup.num_threads
    if setup.uneven and max(reading / readers, each_thread) < costs.train.sum():
        return Bottleneck.UNEVEN
    if way is Way.MANY_READERS or reading < _SATURATED * each_thread:
        return Bottleneck.THREADS
    return Bottleneck.OPENING if costs.open.sum() > costs.read.sum() else Bottleneck.READER


def _room_would_help(setup: Setup, schedule: Timing, readers: int) -> bool:
    """Say whether a queue that never fills would end half of the trainer's waiting."""
    costs = schedule.costs
    ready = schedule.begun + (costs.open + costs.read) + costs.preprocess
    if (schedule.handed <= ready).all():
        return False  # this one never filled
    endless = queued(setup, costs, readers=readers, capacity=setup.examples)
    return bool(endless.waits.sum() < schedule.waits.sum() / 2)
