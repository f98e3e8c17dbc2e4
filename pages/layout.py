from pipeline_sim.ui.layout.entry import draw
from pipeline_sim.ui.layout.settings import SETTINGS
from pipeline_sim.ui.page import frame
from pipeline_sim.words import t

with frame(t("From bytes to picture"), SETTINGS) as page:
    draw(page)
