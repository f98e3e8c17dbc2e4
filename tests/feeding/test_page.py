import json
from functools import partial

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pipeline_sim.feeding import Bottleneck, Setup, Way, compare, measure
from pipeline_sim.feeding.setup import FIELDS
from pipeline_sim.feeding.timeline import Doing
from pipeline_sim.web import units
from pipeline_sim.web.feeding.drawing import comparison_data
from pipeline_sim.web.feeding.settings import PRESETS, SETTINGS, setup_of
from tests.pages import open_page, views

opened = partial(open_page, "feeding")
OF_WAY = {"tf_data": {"num_parallel_calls", "prefetch"}, "data_loader": {"num_workers", "prefetch_factor"}}
ALWAYS_OFFERED = {str(field.label or field.name) for field in FIELDS}.difference(*OF_WAY.values())


def labels(app):
    for fold in "open_ms", "margin", "stall_percent":
        app.session_state[f"fold-{fold}"] = True
    app.run()
    return {box.label for box in app.number_input}


def results(preset, **changes):
    return compare(setup_of(SETTINGS.defaults(preset) | changes))


@pytest.mark.parametrize(
    ("preset", "bottleneck", "advice"),
    [
        ("overlap", Bottleneck.TRAINER, {}),
        ("preprocessing", Bottleneck.THREADS, {"num_threads": 7}),
        ("slow_reads", Bottleneck.READER, {"way": Way.MANY_READERS}),
        ("small_files", Bottleneck.OPENING, {"open_ms": 0}),
        ("uneven", Bottleneck.CAPACITY, {"margin": 30}),
        ("slow_start", Bottleneck.FILLING, {"min_after_dequeue": 100}),
    ],
)
def test_each_preset_makes_its_point_and_its_advice_works(preset, bottleneck, advice):
    way = SETTINGS.defaults(preset)["way"]
    assert results(preset)[way].bottleneck is bottleneck
    assert results(preset, **advice)[advice.get("way", way)].bottleneck is Bottleneck.TRAINER


def test_preloading_wins_only_with_many_epochs():
    many, one = results("many_epochs"), results("many_epochs", num_epochs=1)
    assert min(Way, key=lambda way: many[way].total_ms) is Way.PRELOADED
    assert one[Way.PRELOADED].total_ms > one[Way.ONE_READER].total_ms


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_opens(preset):
    app = opened(preset=preset)
    assert not app.error
    assert [way["id"] for way in views(app)[0]["ways"]] == list(Way)
    assert len(views(app)) == (2 if preset == "uneven" else 1)
    assert labels(app) == ALWAYS_OFFERED


@pytest.mark.parametrize("way", OF_WAY)
def test_a_loaders_own_settings_appear_when_it_is_picked(way):
    assert labels(opened(way=way)) == ALWAYS_OFFERED | OF_WAY[way]


@pytest.mark.parametrize(
    "query",
    [
        {"read_ms": "3", "preprocess_ms": "7", "train_ms": "80", "num_threads": "2", "margin": "5"},
        {"preset": "slow_reads", "records": "60", "stall_ms": "900", "way": "data_loader"},
    ],
)
def test_trying_uneven_reads_adds_stalls_to_the_learners_own_costs(query):
    app = opened(**query)
    next(button for button in app.button if button.label == "Try uneven reads").click().run()
    before, after = SETTINGS.read(query)[0], SETTINGS.read(app.query_params)[0]
    assert {name for name in before if before[name] != after[name]} == {"stall_percent", "moment"}
    assert measure(setup_of(after), Way.ONE_READER).schedule.costs.read.max() > after["stall_ms"]
    assert len(views(app)) == 2


def test_a_bad_value_in_the_link_is_named_and_the_rest_is_used():
    app = opened(read_ms="fast", num_threads="2")
    assert "read_ms can't be 'fast'" in app.error[0].value
    assert len(views(app)[0]["ways"][2]["closeUps"][0]["rows"]) == 3


def test_too_much_work_is_refused_and_the_controls_remain():
    app = opened(records="50000")
    assert "the limit is 50,000" in app.error[0].value
    assert not views(app)
    assert labels(app) == ALWAYS_OFFERED


@given(st.fixed_dictionaries({field.name: st.sampled_from([field.low, field.default, field.high]) for field in FIELDS}))
def test_any_extreme_can_be_drawn(values):
    values |= {"records": min(values["records"], 50), "num_epochs": min(values["num_epochs"], 3)}
    assume(values["capacity"] is None or values["capacity"] > values["min_after_dequeue"])
    data = comparison_data(Setup(**values))
    json.dumps(data, allow_nan=False)
    for way in data["ways"]:
        assert max(way["level"]["most"]) <= way["level"]["top"]
        for close_up in way["closeUps"]:
            assert len(close_up["rows"]) == len(way["lanes"]) + 1
            assert 0 <= close_up["from"] < close_up["to"] <= 1
            assert 2 <= len({label for _, label in close_up["ticks"]}) == len(close_up["ticks"]) <= 8


def test_the_middle_of_a_run_is_not_taken_where_a_data_loader_begins_an_epoch():
    [way] = [way for way in comparison_data(Setup(num_epochs=2))["ways"] if way["id"] == Way.DATA_LOADER]
    _, mid_run, longest_wait = (close_up["rows"][-1] for close_up in way["closeUps"])
    assert Doing.IDLE in longest_wait
    assert Doing.IDLE not in mid_run


def test_the_drawing_does_not_grow_with_the_records():
    small, large = (len(json.dumps(comparison_data(Setup(records=records)))) for records in (1000, 10_000))
    assert large < 1.1 * small


def test_figures_are_short():
    said = [units.duration(0.25), units.duration(7681), units.duration(7.2e6), units.memory(34_812_345)]
    assert [text.split() for text in said] == [["0.25", "ms"], ["7.68", "s"], ["120", "min"], ["34.8", "MB"]]
    assert [units.percent(share) for share in (0, 0.001, 0.256)] == ["0%", "<1%", "26%"]


def test_the_headline_compares_like_with_like():
    def headlines(**settings):
        return {way["id"]: way["headline"] for way in comparison_data(Setup(preprocess_ms=20, **settings))["ways"]}

    apart, together = headlines(num_threads=1, num_parallel_calls=8, num_workers=8), headlines(num_threads=8)
    assert [apart["tf_data"], apart["data_loader"]] == [together["tf_data"], together["data_loader"]]
