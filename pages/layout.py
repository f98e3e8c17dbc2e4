from pipeline_sim.link import Settings
from pipeline_sim.ui.page import frame

with frame("layout", Settings(())):
    pass
