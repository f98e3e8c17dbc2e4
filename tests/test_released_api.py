"""Programs written against the first release."""

from importlib import import_module

import pytest

from pipeline_sim.feeding import Setup
from pipeline_sim.scenario import ImpossibleSettings, Scenario
from tests.pages import run_script, views


def test_an_impossible_queue_raises_what_it_always_did():
    with pytest.raises(ImpossibleSettings):
        Scenario(files=(4,), batching="shuffle_batch", capacity=2, min_after_dequeue=2)


def test_a_feeding_setup_counts_its_steps():
    assert Setup(records=100, num_epochs=1, batch_size=32).steps == 4


def test_another_page_can_draw_a_view_twice():
    app = run_script("""
from pipeline_sim.feeding import Setup
from pipeline_sim.formats import samples
from pipeline_sim.ui.feeding import show_comparison, show_margins
from pipeline_sim.ui.layout import views

views.show_walk(samples.cifar10(), 0, step=3)
views.show_walk(samples.cifar10(), 1, key="another")
show_comparison(Setup(records=400))
show_margins(Setup(records=400))
""")
    assert len(views(app)) == 4


@pytest.mark.parametrize(
    ("package", "names"),
    {
        "engine": "Batch Counters Trace simulate",
        "feeding": "Bottleneck Figures Setup Way compare measure try_margins",
        "lessons": "Challenge Course Lesson Part Prediction load_course",
        "shuffle": "Advice Dataset HuggingFace Loader Measures NoShuffle PerfectShuffle Plan Queue Run TfData Torch "
        "WebDataset advise make_loader measure run sweep",
        "shuffle.loaders": "LOADER LOADERS Delivery HuggingFace Loader NoShuffle PerfectShuffle Queue TfData Torch "
        "WebDataset make_loader",
        "ui.feeding": "show_comparison show_margins",
    }.items(),
)
def test_a_package_exports_what_it_always_did(package, names):
    module = import_module(f"pipeline_sim.{package}")
    assert set(names.split()) <= set(module.__all__) & set(dir(module))
