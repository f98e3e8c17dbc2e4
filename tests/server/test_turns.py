"""Threads stand for viewers here. test_serving.py has real ones."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from pipeline_sim.core.pausing import pause
from pipeline_sim.ui.server import memory, turns


@pytest.fixture
def viewers():
    def start(work, *arguments):
        def page():
            with turns.taking_turns(on_page=False):
                return work(*arguments)

        return pool.submit(page)

    with ThreadPoolExecutor(8) as pool:
        yield start
    assert not turns._slow.waiting
    assert not turns._middle.waiting


def until(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def hold_the_slow_lane(release):
    pause(heavy=True)
    assert release.wait(10)


def work_for(seconds):
    started = time.thread_time()
    while time.thread_time() - started < seconds:
        pause()


def test_heavy_work_goes_in_order_and_lighter_work_does_not_wait_for_it(viewers):
    release, done = Event(), []
    viewers(hold_the_slow_lane, release)
    for number in range(1, 4):
        until(lambda: len(turns._slow.waiting) == number)  # noqa: B023
        viewers(lambda number: (pause(heavy=True), done.append(number)), number)
    viewers(work_for, 2 * turns.LIGHT).result(10)
    assert done == []
    release.set()
    until(lambda: done == [1, 2, 3])


def test_work_that_turns_out_long_joins_the_slow_lane(viewers, monkeypatch):
    monkeypatch.setattr(turns, "LIGHT", 0.01)
    monkeypatch.setattr(turns, "HEAVY", 0.05)
    release = Event()
    viewers(hold_the_slow_lane, release)
    until(lambda: turns._slow.waiting)
    long = viewers(work_for, 0.2)
    until(lambda: len(turns._slow.waiting) == 2)
    assert not long.done()
    release.set()
    long.result(10)


def test_long_work_lets_the_next_go_first_where_it_can_be_put_down(viewers, monkeypatch):
    monkeypatch.setattr(turns, "TURN", 0)
    done = []

    def sweep():
        with turns.taking_turns() as work:
            pause(heavy=True)
            until(lambda: len(turns._slow.waiting) == 2)
            work.give_way()
            done.append("sweep")

    viewers(sweep)
    until(lambda: turns._slow.waiting)
    viewers(lambda: (pause(heavy=True), done.append("run")))
    until(lambda: done == ["run", "sweep"])


def test_viewers_who_ask_together_share_one_computation(viewers):
    calls, keys = [], [object(), object()]

    def make(key):
        calls.append(key)
        time.sleep(0.05)
        return key

    asked = [viewers(lambda key: memory.shared(key, lambda: make(key)), key) for key in keys * 4]
    assert [each.result(10) for each in asked] == keys * 4
    assert len(calls) == 2


def test_whoever_has_the_turn_gives_it_up_to_wait_for_work_that_needs_it(viewers):
    key = object()

    def make():
        pause(heavy=True)
        return "made"

    def first():
        pause(heavy=True)
        until(lambda: len(turns._slow.waiting) == 2)
        return memory.shared(key, lambda: "made twice")

    waiting = viewers(first)
    until(lambda: turns._slow.waiting)
    assert viewers(memory.shared, key, make).result(10) == waiting.result(10) == "made"


def test_another_viewer_takes_over_work_that_was_abandoned(viewers):
    key, started = object(), Event()

    def leave():
        started.set()
        time.sleep(0.05)
        raise SystemExit

    left = viewers(memory.shared, key, leave)
    assert started.wait(10)
    assert viewers(memory.shared, key, lambda: "taken over").result(10) == "taken over"
    assert isinstance(left.exception(10), SystemExit)


def test_a_page_waits_for_the_one_before_until_that_joins_a_lane_or_has_had_its_head_start(monkeypatch):
    def page():
        with turns.in_order():
            return "drawn"

    with ThreadPoolExecutor(1) as others:
        with turns.in_order():
            assert others.submit(page).result(10) == "drawn"
        monkeypatch.setattr(turns, "HEAD_START", 60)
        with turns.in_order(), turns.taking_turns(on_page=False):
            following = others.submit(page)
            until(turns._door._line.locked)
            assert not following.done()
            pause(heavy=True)
            assert following.result(10) == "drawn"
