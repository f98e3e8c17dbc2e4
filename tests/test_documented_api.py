"""Programs that follow the user docs."""

from tests.pages import run_script, views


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
