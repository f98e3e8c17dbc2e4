"""What a shuffle buffer delivers, worked out for thousands of draws at once.

A loop that draws a million records one by one is too slow for a page. These functions give the same answer with a few
passes over arrays. `tests/shuffle/test_buffers.py` holds the plain loops, and proves them equal.
"""

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.pausing import pause

Integers = NDArray[np.int32]
Indices = NDArray[np.int64]

STRETCH = 16384  # steps worked out together: few enough for their arrays to stay in the processor's cache


def count_to(stop: int) -> Integers:
    return np.arange(stop, dtype=np.int32)


def pick(words: NDArray[np.uint32], sizes: Integers) -> Integers:
    """Turn each random word into a position below its size, as TensorFlow and PyTorch do."""
    return (words % sizes.view(np.uint32)).view(np.int32)


def window_shuffle(items: Integers, words: NDArray[np.uint32], window: int) -> Integers:
    """Swap each item in turn with one of the next `window`, itself included. A full window is Fisher-Yates."""
    steps = count_to(len(items))
    return swap_in_turn(items.copy(), steps + pick(words, np.minimum(len(items) - steps, window)))


def swap_in_turn(items: Integers, targets: Integers) -> Integers:
    """Swap each position i, in turn and in place, with `targets[i]`, which is i or later."""
    for start in range(0, len(targets), STRETCH):
        pause()
        _swap_stretch(items[start:], targets[start : start + STRETCH] - start)
    return items


def _swap_stretch(items: Integers, targets: Integers) -> None:
    count = len(targets)
    steps, places = _sorted_with_indices(targets)
    is_last = np.append(places[1:] != places[:-1], True)
    last_visits, revisits = np.flatnonzero(is_last), np.flatnonzero(~is_last) + 1

    # Step i carries the item at position i to its target. That item was left there by the last step to aim at i,
    # which may have got it from a still earlier one. Jump along all such chains at once, back to their starts.
    source = np.arange(count)
    inside = last_visits[: np.searchsorted(places[last_visits], count)]
    source[places[inside]] = steps[inside]
    while not np.array_equal(jumped := source[source], source):
        source = jumped
    carried = items[source][steps]

    # A step takes what the previous visitor to its target left there, or else the target's own item.
    taken = items[places]
    taken[revisits] = carried[revisits - 1]
    items[places[last_visits]] = carried[last_visits]
    items[steps] = taken


def draw_from_list(items: Integers, sizes: Integers, picks: Integers) -> Integers:
    """Return the order in which items leave a list that they join at the end.

    At draw i the list holds `sizes[i]` items. The one at `picks[i]` leaves, and the last one moves into the hole.
    The last draw must empty the list.
    """
    # Each draw does away with the list's last cell. Name every cell after the draw that does away with it, and
    # draw i becomes a swap of cell i with a later one.
    steps = count_to(len(sizes))
    draws_by_position = _stable_order(sizes)

    # Item k joins at position k minus the draws so far. At each position, cells go in the order in which they came.
    draws_before = np.repeat(steps, np.diff(sizes, prepend=np.int32(1)) + 1)
    cells = np.empty_like(items)
    cells[draws_by_position] = items[_stable_order(steps - draws_before)]

    # A picked cell goes at the next draw that finds it last. Most positions are last only once, as the list drains.
    positions = sizes[draws_by_position] - 1
    firsts = np.flatnonzero(np.append(True, positions[1:] != positions[:-1]))
    targets = draws_by_position[firsts].astype(np.int32).take(picks)
    reused = np.flatnonzero(targets < steps)
    targets[reused] = reused + sizes[reused] - 1 - picks[reused]  # right unless more items join first
    reused = reused[sizes[targets[reused]] - 1 != picks[reused]]
    found = np.searchsorted(_packed(positions, draws_by_position), _packed(picks[reused], reused))
    targets[reused] = draws_by_position[found]
    return swap_in_turn(cells, targets)


def _packed(high: Integers, low: Indices) -> Indices:
    """Join pairs into single numbers that sort as the pairs do."""
    packed = np.left_shift(high, 32, dtype=np.int64)
    packed |= low
    return packed


def _sorted_with_indices(keys: Integers) -> tuple[Indices, Indices]:
    """Return a stable argsort and the sorted keys, several times faster than `np.argsort` can."""
    packed = _packed(keys, np.arange(len(keys)))
    packed.sort()
    return packed & 0xFFFFFFFF, packed >> 32


def _stable_order(keys: Integers) -> Indices:
    if keys.max() < 2**16:
        return np.argsort(keys.astype(np.uint16), kind="stable")  # NumPy has a radix sort for 16 bits
    return _sorted_with_indices(keys)[0]
