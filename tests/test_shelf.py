from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest

from pipeline_sim.ui.shelf import Shelf


def made_for(shelf, words):
    """Ask for each word in turn, and return those that had to be made."""
    made = []
    for word in words:
        assert shelf.get(word, lambda word=word: made.append(word) or word) == word
    return made


def test_the_least_recently_used_results_make_room():
    shelf = Shelf(6, len)
    assert made_for(shelf, ["aa", "bb", "cc", "aa", "dddd"]) == ["aa", "bb", "cc", "dddd"]
    assert made_for(shelf, ["aa", "dddd", "cc"]) == ["cc"]


def test_a_result_larger_than_the_shelf_is_not_kept_and_pushes_nothing_out():
    assert made_for(Shelf(3, len), ["a", "long", "long", "a"]) == ["a", "long", "long"]


def test_a_failure_is_not_kept():
    shelf = Shelf(3, len)
    with pytest.raises(ZeroDivisionError):
        shelf.get("a", lambda: 1 / 0)
    assert made_for(shelf, ["a", "a"]) == ["a"]


def test_viewers_who_ask_together_share_one_making_and_hold_up_nobody_else():
    shelf, asking, finish = Shelf(9, len), Barrier(9), Event()

    def ask():
        asking.wait(30)
        return shelf.get("slow", lambda: [finish.wait(30)])

    with ThreadPoolExecutor(8) as pool:
        answers = [pool.submit(ask) for _ in range(8)]
        asking.wait(30)
        assert made_for(shelf, ["a"]) == ["a"]
        finish.set()
    assert answers[0].result() == [True]
    assert all(answer.result() is answers[0].result() for answer in answers)
