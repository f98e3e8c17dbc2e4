"""A close-up of a run: what each thread is doing in each thin slice of time."""

from enum import StrEnum

import numpy as np

from pipeline_sim.core.timing import Times, Timing
from pipeline_sim.feeding.setup import Setup, Way

_GOLDEN_RATIO = (1 + 5**0.5) / 2


class Doing(StrEnum):
    """One letter a slice."""

    NOTHING = "."
    OPENING = "o"
    READING = "r"
    PREPROCESSING = "p"
    WAITING_FOR_READER = "w"
    WAITING_FOR_ROOM = "f"
    WAITING_FOR_WORK = "a"
    TRAINING = "t"
    TRAINING_NEXT = "T"  # every other step, so that two in a row can be told apart
    BEFORE_FIRST_BATCH = "s"
    IDLE = "i"


class Moment(StrEnum):
    """Where a close-up is taken. The values appear in links."""

    FIRST_BATCH = "first_batch"
    MID_RUN = "mid_run"
    LONGEST_WAIT = "longest_wait"


def window(timing: Timing, moment: Moment, length: float, starts: int) -> tuple[float, float]:
    """Return the start and end of a close-up. It grows beyond `length` to fit a long wait."""
    if moment is Moment.FIRST_BATCH:
        middle = timing.step_start[0]
    elif moment is Moment.LONGEST_WAIT and timing.waits.any():
        step = np.argmax(timing.waits)
        middle, length = timing.step_end[step] + timing.waits[step] / 2, max(length, 3 * timing.waits[step])
    else:
        stretch = len(timing.step_start) // starts  # keep clear of a new start, which is not typical
        middle = timing.step_start[starts // 2 * stretch + stretch // 2]
    start = max(0, min(middle - length / 2, timing.total - length))
    return float(start), float(min(start + length, timing.total))


def rows(setup: Setup, way: Way, timing: Timing, start: float, end: float, slices: int) -> list[str]:
    """Return a row of `Doing` letters for each thread that loads, and then one for the trainer."""
    # Looking at the middle of every slice could fall into step with a steady run, and see only one part of it.
    index = np.arange(slices)
    times = start + (index + (index + 0.5) * _GOLDEN_RATIO % 1) * (end - start) / slices
    threads = setup.threads(way)
    # A thread that shares its time with the trainer is not waiting for anything between its records.
    between = Doing.WAITING_FOR_READER if threads else Doing.NOTHING
    loaders = (_loader_row(timing, thread, times, between) for thread in range(threads or 1))
    return [*loaders, _trainer_row(timing, times)]


def _loader_row(timing: Timing, thread: int, times: Times, between: Doing) -> str:
    records = np.flatnonzero(timing.thread == thread)  # a thread meets its records in order
    if not len(records):
        return Doing.NOTHING * len(times)
    done = np.searchsorted(timing.handed[records], times, "right")
    record, costs = records[np.minimum(done, len(records) - 1)], timing.costs
    since = times - timing.begun[record]
    opened = costs.open[record]
    read = opened + costs.read[record]
    cases = (
        (done == len(records), Doing.NOTHING),
        (times < (0 if timing.requested is None else timing.requested[record]), Doing.WAITING_FOR_WORK),
        (since < 0, between),
        (since < opened, Doing.OPENING),
        (since < read, Doing.READING),
        (since < read + costs.preprocess[record], Doing.PREPROCESSING),
    )
    letters = np.select([when for when, _ in cases], [ord(doing) for _, doing in cases], ord(Doing.WAITING_FOR_ROOM))
    return letters.astype(np.uint8).tobytes().decode()


def _trainer_row(timing: Timing, times: Times) -> str:
    step = np.searchsorted(timing.step_start, times, "right") - 1
    training = np.where(step % 2, ord(Doing.TRAINING_NEXT), ord(Doing.TRAINING))
    started = np.where(times < timing.step_end[step], training, ord(Doing.IDLE))
    return np.where(step < 0, ord(Doing.BEFORE_FIRST_BATCH), started).astype(np.uint8).tobytes().decode()
