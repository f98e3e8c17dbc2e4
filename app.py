"""The app's entry point: `streamlit run app.py`."""

from pipeline_sim.ui.page import navigation

navigation().run()
