"""The app's entry point: `streamlit run app.py`."""

from pipeline_sim.ui.page import navigation
from pipeline_sim.ui.server.turns import in_order

with in_order():
    navigation().run()
