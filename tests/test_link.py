import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline_sim.core.link import address
from pipeline_sim.libraries.queues.presets import SETTINGS
from tests.scenarios import any_scenario, settings_of


@given(any_scenario(), st.sampled_from(list(SETTINGS.presets)))
def test_every_setting_survives_a_link(scenario, preset):
    values = SETTINGS.defaults(preset) | settings_of(scenario)
    assert SETTINGS.read(SETTINGS.write(values)) == (values, [])


@given(st.sampled_from(SETTINGS.fields), st.text(max_size=12))
def test_any_text_is_read_or_reported(field, text):
    values, problems = SETTINGS.read({field.name: text})
    assert field.accepts(values[field.name])
    if problems:
        assert problems[0].startswith(field.name)
        assert values == SETTINGS.defaults()


@pytest.mark.parametrize(
    "query",
    [{"capacity": "0"}, {"capacity": "201"}, {"capacity": ""}, {"capacity": "1e3"}, {"capacity": "9" * 5000},
     {"files": "5,x"}, {"shuffle": "maybe"}, {"preset": "nope"}, {"capcity": "4"}, {"v": "2"}],
)  # fmt: skip
def test_a_bad_value_is_named(query):
    [problem] = SETTINGS.read(query)[1]
    assert next(iter(query)) in problem
    assert len(problem) < 500


@pytest.mark.parametrize("text", ["3,4", " [3, 4] ", "3 4", "３，４", "3;4,"])
def test_lists_as_people_type_them(text):
    assert SETTINGS["files"].parse(text) == (3, 4)


def test_trackers_are_ignored():
    assert SETTINGS.read({"utm_source": "mail", "fbclid": "x"}) == (SETTINGS.defaults(), [])


def test_a_link_is_short_and_readable():
    query = SETTINGS.write(SETTINGS.defaults("by_class") | {"files": (2, None)})
    assert address("/", query, ["seed", "data"]) == "/?v=1&preset=by_class&files=2,missing&hide=seed,data"
