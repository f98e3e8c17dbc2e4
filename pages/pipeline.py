"""The home page: records travelling from files to batches."""

from pipeline_sim.story.queues.presets import SETTINGS
from pipeline_sim.ui.page import frame
from pipeline_sim.ui.pipeline import entry
from pipeline_sim.words import t

with frame(t("From files to batches"), SETTINGS) as page:
    entry.draw(page)
