"""Programs written against the first release."""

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
