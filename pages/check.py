"""Pasted code, a pasted error, or a loader's log."""

from pipeline_sim.core.words import t
from pipeline_sim.ui.check import entry
from pipeline_sim.ui.check.settings import SETTINGS
from pipeline_sim.ui.page import frame

with frame(t("Check your own"), SETTINGS) as page:
    entry.draw(page)
