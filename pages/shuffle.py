"""The shuffle lab: how well two loaders mix the same data."""

from pipeline_sim.core.words import t
from pipeline_sim.shuffle.settings import SETTINGS
from pipeline_sim.ui.page import frame
from pipeline_sim.ui.shuffle import entry

with frame(t("Is my data really shuffled?"), SETTINGS) as page:
    entry.draw(page)
