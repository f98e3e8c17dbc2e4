"""The front door's runs and figures, and which links open it."""

import pytest

from pipeline_sim.core.words import speaking
from pipeline_sim.engine import simulate
from pipeline_sim.web import offline
from pipeline_sim.web.pages import door
from tests.pages import open_page, views


@pytest.fixture(scope="module")
def page():
    return door.payload({})


def batches(stop):
    return [[stop["tokens"][token][1] for token in batch] for batch in stop["batches"]]


def test_every_stop_is_the_engines_own_run(page):
    for stop in page["stops"]:
        assert batches(stop) == [list(batch.records) for batch in simulate(door.scenario(stop["level"])).batches]


def test_the_slider_goes_from_one_class_in_a_batch_to_mixed_and_the_model_gains(page):
    first, last = page["stops"][0], page["stops"][-1]
    sorted_, mixed = (
        [len({record // door.PER_CLASS for record in batch}) for batch in batches(stop)] for stop in (first, last)
    )
    assert (set(sorted_), min(mixed) > 1) == ({1}, True)
    assert last["accuracy"] - first["accuracy"] > 20


def test_it_is_small_enough_for_a_static_page():
    with speaking("zh"):
        assert len(offline.page(door.VIEW, door.payload({}), "").encode()) < 500_000


@pytest.mark.parametrize(
    ("query", "is_door"),
    [({}, True), ({"lang": "zh"}, True), ({"utm_source": "mail"}, True), ({"v": "1"}, False), ({"step": "3"}, False)],
)
def test_only_a_link_with_no_setting_opens_it(query, is_door):
    [view] = views(open_page("pipeline", **query))
    assert ("stops" in view, "run" in view) == (is_door, not is_door)
