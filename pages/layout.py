from pipeline_sim.core.words import t
from pipeline_sim.layout.settings import SETTINGS
from pipeline_sim.ui import host
from pipeline_sim.ui.layout import entry
from pipeline_sim.ui.page import frame

host.answer(entry.payload)
with frame(t("From bytes to picture"), SETTINGS, hosted=True) as page:
    entry.draw(page)
