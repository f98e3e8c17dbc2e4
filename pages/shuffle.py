"""The shuffle lab: how well two loaders mix the same data."""

from pipeline_sim.core.words import t
from pipeline_sim.ui.page import frame
from pipeline_sim.ui.shuffle import entry
from pipeline_sim.ui.shuffle.settings import SETTINGS

with frame(t("Is my data really shuffled?"), SETTINGS) as page:
    entry.draw(page)
