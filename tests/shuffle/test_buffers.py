"""The array code against the plain loops that it stands for."""

import random
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline_sim.core import buffers, philox
from pipeline_sim.libraries.webdataset import random_below


def int32(values):
    return np.array(values, dtype=np.int32)


def window_shuffle_loop(count, words, window):
    items = list(range(count))
    for here, word in enumerate(words):
        there = here + word % min(window, count - here)
        items[here], items[there] = items[there], items[here]
    return items


def draw_from_list_loop(sizes, picks):
    held, drawn = [], []
    for size, position in zip(sizes, picks, strict=True):
        held.extend(range(len(drawn) + len(held), len(drawn) + size))
        drawn.append(held[position])
        held[position] = held[-1]
        held.pop()
    return drawn


@given(st.integers(1, 200), st.integers(1, 250), st.integers(0, 99), st.sampled_from([1, 7, 64, buffers.STRETCH]))
def test_window_shuffle_equals_the_loop(count, window, seed, stretch):
    words = philox.words((seed, 0), count)
    with mock.patch.object(buffers, "STRETCH", stretch):
        order = buffers.window_shuffle(buffers.count_to(count), words, window)
    assert order.tolist() == window_shuffle_loop(count, words.tolist(), window)


@pytest.mark.parametrize("first_size", [1, 5, 70_000])  # the last is past the 16-bit sort
@pytest.mark.parametrize("seed", range(4))
def test_drawing_from_a_list_equals_the_loop_however_it_is_refilled(first_size, seed):
    chance = random.Random(seed)
    sizes = [first_size]
    for _ in range(2000):
        sizes.append(max(1, sizes[-1] - 1 + chance.choice([0, 0, 0, 0, 0, 1, 1, 2, 6])))
    sizes += range(sizes[-1] - 1, 0, -1)
    picks = [max(0, size - 1 - int(chance.expovariate(0.1))) for size in sizes]
    order = buffers.draw_from_list(buffers.count_to(len(sizes)), int32(sizes), int32(picks))
    assert order.tolist() == draw_from_list_loop(sizes, picks)


@pytest.mark.parametrize("seed", [0, 42, 2**32, 2**63 + 5])
def test_random_below_equals_pythons_generator(seed):
    sizes = [*range(1, 5000), *[4096] * 3000, *range(5000, 0, -1)]
    python = random.Random(seed)
    assert random_below(int32(sizes), seed).tolist() == [python.randint(0, size - 1) for size in sizes]


def test_philox_gives_the_published_words():
    assert philox.words((0, 0), 4).tolist() == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]


def test_philox_continues_across_its_stretches():
    assert philox.words((3, 4), 100_003)[-7:].tolist() == philox.words((3, 4), 7, first_block=24_999).tolist()
