"""The course: its contents, or one part of one lesson."""

import streamlit as st

from pipeline_sim.lessons.course import load_course
from pipeline_sim.ui.lessons import entry
from pipeline_sim.ui.page import frame
from pipeline_sim.web.lessons.place import locate

place = locate(load_course(), st.query_params.to_dict())
with frame(place.title, place.settings) as page:
    entry.draw(page, place)
