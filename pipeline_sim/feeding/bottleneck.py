"""What holds a run back."""

from enum import Enum, auto

from pipeline_sim.core.timing import Costs, Timing
from pipeline_sim.feeding.costs import least_loading
from pipeline_sim.feeding.setup import Setup, Way
from pipeline_sim.feeding.ways import time_way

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
    NEW_EPOCHS = auto()


def find_bottleneck(setup: Setup, way: Way, costs: Costs, timing: Timing) -> Bottleneck:
    start, idle = timing.step_start[0] / timing.total, timing.waits.sum() / timing.total
    if way is Way.PRELOADED:
        return Bottleneck.PRELOADING if start > _LONG_START else Bottleneck.TRAINER
    if start <= _LONG_START and idle < SLIGHT:
        return Bottleneck.TRAINER
    if not setup.threads(way):
        return Bottleneck.TAKING_TURNS

    loading, training = least_loading(setup, way, costs), costs.train.sum()
    # Slow loading makes a long start too. The start is to blame only if doing without it would gain more.
    start_costs_more = timing.total - loading > loading - training
    a_worker_each = way is Way.DATA_LOADER and setup.threads(way) * setup.batch_size >= setup.records
    if start > max(idle, _LONG_START) and (start_costs_more or a_worker_each):
        return Bottleneck.FILLING
    if way is Way.DATA_LOADER and _waits_between_epochs(setup, timing) > timing.waits.sum() / 2:
        return Bottleneck.NEW_EPOCHS
    if _room_would_help(setup, way, costs, timing):
        return Bottleneck.CAPACITY
    if setup.uneven and loading < training:
        return Bottleneck.UNEVEN
    reading, each_thread = costs.open.sum() + costs.read.sum(), costs.load.sum() / setup.threads(way)
    if way in (Way.MANY_READERS, Way.DATA_LOADER) or reading < _SATURATED * each_thread:
        return Bottleneck.THREADS
    return Bottleneck.OPENING if costs.open.sum() > costs.read.sum() else Bottleneck.READER


def _waits_between_epochs(setup: Setup, timing: Timing) -> float:
    steps = len(timing.step_start) // setup.num_epochs
    return float(timing.waits[steps - 1 :: steps].sum())


def _room_would_help(setup: Setup, way: Way, costs: Costs, timing: Timing) -> bool:
    """Say whether endless room to load ahead would end half of the trainer's waiting."""
    ready = timing.begun + (costs.open + costs.read) + costs.preprocess
    if way.has_queue and (timing.handed <= ready).all():
        return False  # this queue never filled
    endless = time_way(setup, way, costs, room=setup.examples)
    return bool(endless.waits.sum() < timing.waits.sum() / 2)
