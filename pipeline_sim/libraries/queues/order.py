"""What a queue pipeline delivers at real size: the order that `engine/` gives, without stepping through it."""

import numpy as np

from pipeline_sim.core import philox
from pipeline_sim.core.buffers import Indices, Integers, count_to, draw_from_list, pick, window_shuffle
from pipeline_sim.core.fields import declared
from pipeline_sim.core.file_lists import FileList
from pipeline_sim.libraries.queues.scenario import QueueScenario

_SETTINGS = {
    "files", "data", "shuffle", "num_epochs", "producer_capacity", "producer_seed", "batching", "batch_size",
    "capacity", "min_after_dequeue", "seed", "num_readers", "allow_smaller_final_batch", "max_batches", "schedule",
}  # fmt: skip


def covers(scenario: QueueScenario) -> bool:
    """Say whether this module knows all that a scenario uses. If not, the engine runs it, slowly but truly."""
    changed = {name for name, field in declared(type(scenario)).items() if getattr(scenario, name) != field.default}
    orderly = scenario.schedule in ("settled", "eager") and "seed" not in scenario.doubts()
    return changed <= _SETTINGS and orderly and scenario.num_epochs is not None


def tickets(scenario: QueueScenario) -> tuple[Integers, int]:
    """Return the order as tickets (see `core/file_lists.py`), and how many records the first batch waits for."""
    files = np.array(scenario.files, np.int32)
    names = FileList.joined(
        FileList.of(files, _file_order(scenario, len(files), epoch), epoch) for epoch in range(scenario.num_epochs or 0)
    )
    arrivals = names.side_by_side(scenario.threads)
    sizes = _sizes(scenario, names, len(arrivals))
    left_over = len(arrivals) % scenario.batch_size
    last_draw = min(scenario.batch_size, len(arrivals)) - 1
    read_first = int(sizes[last_draw]) + last_draw
    if scenario.schedule == "settled":
        read_first = max(read_first, scenario.capacity + int(_in_hand(scenario, names, count_to(1))[0]))
    order = _draw(scenario, arrivals, sizes, left_over) if scenario.shuffles_records else arrivals
    order = order if scenario.allow_smaller_final_batch else order[: len(order) - left_over]
    return order[: scenario.max_batches and scenario.max_batches * scenario.batch_size], min(read_first, len(arrivals))


def _file_order(scenario: QueueScenario, count: int, epoch: int) -> Integers:
    if not scenario.shuffle:
        return count_to(count)
    blocks_per_epoch = -(-(count - 1) // philox.WORDS_PER_BLOCK)
    words = philox.words(philox.op_seed(scenario.producer_seed or 0), count, epoch * blocks_per_epoch)
    return window_shuffle(count_to(count), words, count)


def _sizes(scenario: QueueScenario, names: FileList, total: int) -> Integers:
    """Return how many records the queue holds at each draw."""
    # Once the last record is in, the queue closes, which lifts min_after_dequeue, and it drains.
    remaining = np.arange(total, 0, -1, dtype=np.int32)
    if scenario.schedule == "eager":
        return np.minimum(remaining, _level(scenario) + 1)

    # A slow trainer finds the queue full, and draws it down as far as it may.
    room = scenario.capacity - _level(scenario)
    draws = count_to(min(scenario.batch_size, total))
    starts = np.arange(0, total, len(draws), dtype=np.int32)
    sizes = np.tile(np.maximum(scenario.capacity - draws, _level(scenario) + 1), (len(starts), 1))
    if len(draws) > room and scenario.threads > 1:
        # Then the records that readers have in hand go in together, as many at a time as there is room for.
        # Later ones are drawn as they arrive.
        later = draws[: len(draws) - room]
        sizes[:, room:] = _level(scenario) + np.clip(
            _in_hand(scenario, names, starts)[:, None] - later, 1, room - later % room
        )
    np.minimum(remaining, sizes.ravel()[:total], out=remaining)
    return remaining


def _in_hand(scenario: QueueScenario, names: FileList, delivered: Integers) -> Indices:
    """Count the readers that wait on the full queue with a record: all but those that have run out of files."""
    return scenario.threads - np.searchsorted(
        np.sort(names.last_reads(scenario.threads)), delivered + scenario.capacity
    )


def _draw(scenario: QueueScenario, arrivals: Integers, sizes: Integers, left_over: int) -> Integers:
    total = len(arrivals)
    words = philox.words(philox.op_seed(scenario.seed or 0), total + left_over)
    picks = pick(words[:total], sizes)
    if not (left_over and scenario.allow_smaller_final_batch):
        return draw_from_list(arrivals, sizes, picks)

    # A last batch that can't be filled gives back what it has taken, last first, and then draws everything anew.
    closed_already = scenario.schedule == "settled" and left_over <= scenario.capacity
    closing = total - (left_over if closed_already else min(left_over, _level(scenario)))
    picks[closing:] = sizes[closing:] - 1  # reads out, backwards, what the queue holds as it closes
    order = draw_from_list(arrivals, sizes, picks)
    draining = left_over - count_to(left_over)
    given_back = order[-left_over:][::-1]
    order[-left_over:] = draw_from_list(given_back, draining, pick(words[closing:][:left_over], draining))
    return order


def _level(scenario: QueueScenario) -> int:
    return scenario.min_after_dequeue if scenario.shuffles_records else 0
