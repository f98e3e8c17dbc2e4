import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline_sim.libraries.queues.loader import Queue
from pipeline_sim.libraries.registry import LOADERS
from pipeline_sim.shuffle import Dataset, TfData, chart_data, run
from pipeline_sim.shuffle.baselines import NoShuffle, PerfectShuffle
from pipeline_sim.web.shuffle.picture import Figure
from pipeline_sim.web.shuffle.plot import plots, ticks


def tables(ran):
    coloured = [
        draw(ran, by)
        for draw in (chart_data.stream, chart_data.batches, chart_data.variety)
        for by in ("class", "file")
    ]
    return [chart_data.positions(ran), chart_data.distances(ran), chart_data.epochs(ran), *coloured]


@given(st.integers(1, 700), st.sampled_from(list(LOADERS.values())), st.integers(1, 13), st.data())
def test_every_size_can_be_drawn_and_measured(records, kind, epochs, more):
    files, classes, batch_size = (more.draw(st.integers(1, records)) for _ in range(3))
    ran = run(Dataset.described(records, files, classes), kind(epochs=epochs, batch_size=batch_size))
    assert 0 <= ran.measures.mixing <= 1
    assert abs(ran.measures.correlation) <= 1 + 1e-9
    for table in tables(ran):
        assert len(table)
        assert (table["x"] < table["x2"]).all()
        assert (table["y"] < table["y2"]).all()
    assert chart_data.distances(ran)["y2"].sum() == pytest.approx(1)


def test_a_million_records_make_small_tables():
    ran = run(Dataset.described(1_000_000, 1000, 1000), PerfectShuffle(batch_size=256))
    assert max(map(len, tables(ran))) <= chart_data.GRID**2


def test_no_shuffle_is_a_diagonal_that_moves_nothing():
    ran = run(Dataset.described(5000, 5, 10), NoShuffle())
    grid = chart_data.positions(ran)
    assert grid["x"].tolist() == grid["y"].tolist()
    [bar] = pd.DataFrame(chart_data.distances(ran)).itertuples()
    assert (bar.x, bar.y2) == (-bar.x2, 1)
    assert pd.DataFrame(chart_data.stream(ran, "file"))["group"].is_monotonic_increasing


def test_a_buffer_advances_a_record_by_at_most_its_size_but_delays_it_more():
    bars = chart_data.distances(run(Dataset.described(1000, 1, 10), TfData(buffer_size=100)))
    assert bars["x2"].min() > -100
    assert bars["x"].max() > 300


def test_a_short_stream_shows_every_record():
    ran = run(Dataset.described(47, 4, 4), PerfectShuffle())
    assert np.array_equal(chart_data.stream(ran, "class")["group"], ran.data.labels[ran.order])


@pytest.mark.parametrize(
    ("loader", "overlap"),
    [(TfData(epochs=3), False), (TfData(epochs=3, repeat_before_shuffle=True), True), (Queue(epochs=3), True)],
)
def test_epochs_share_a_column_only_if_they_overlap(loader, overlap):
    assert (
        pd.DataFrame(chart_data.epochs(run(Dataset.described(5003, 5, 10), loader)))["x"].duplicated().any() == overlap
    )


def test_bars_count_the_classes_that_shared_colours_hide():
    data = Dataset.described(20_000, 20, 200)
    poor = run(data, TfData(buffer_size=1, cycle_length=20, batch_size=100))
    assert poor.measures.grade == "poorly"
    assert set(pd.DataFrame(chart_data.batches(poor, "class")).groupby("x").size()) == {chart_data.COLOURS}
    assert set(pd.DataFrame(chart_data.variety(poor, "class")).groupby("x")["y2"].max()) == {20}
    mixed = pd.DataFrame(chart_data.variety(run(data, PerfectShuffle(batch_size=100)), "class"))
    assert mixed.groupby("x")["y2"].max().min() > 60


def test_many_classes_share_colours_in_named_groups():
    assert chart_data.group_names(3, first=1) == ["1", "2", "3"]
    assert chart_data.group_names(1000)[::9] == ["0–99", "900–999"]


def test_a_plot_puts_each_class_where_its_batches_are():
    ran = run(Dataset.described(40, 2, 2), NoShuffle(batch_size=20))
    [plot] = plots(Figure("batches", [("sorted", chart_data.batches(ran, "class"))], 40))
    assert [layer["d"] for layer in plot["layers"]] == ["M0 1000H500V0H0z", "M500 1000H1000V0H500z"]
    assert plot["y"]["ticks"] == [(0, "0%"), (0.5, "50%"), (1, "100%")]


def test_ticks_are_round_and_lie_on_the_axis():
    assert ticks(-50_000, 50_000) == [(0, "−50k"), (0.5, "0"), (1, "50k")]
    assert [label for _, label in ticks(0, 1_281_167)] == ["0", "500k", "1M"]
    assert ticks(0, 2) == [(0, "0"), (0.5, "1"), (1, "2")]
