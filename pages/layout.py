from pipeline_sim.core.words import t
from pipeline_sim.layout.settings import SETTINGS
from pipeline_sim.ui.layout.entry import draw
from pipeline_sim.ui.page import frame

with frame(t("From bytes to picture"), SETTINGS) as page:
    draw(page)
