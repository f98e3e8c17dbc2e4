"""The course: its contents, or one part of one lesson."""

from functools import partial

import streamlit as st

from pipeline_sim.lessons.course import load_course
from pipeline_sim.ui import downloads, host
from pipeline_sim.ui.page import frame
from pipeline_sim.web.lessons import offline
from pipeline_sim.web.lessons.place import locate
from pipeline_sim.web.pages import lessons

host.answer(lessons.payload)
place = locate(load_course(), st.query_params.to_dict())
with frame(place.title, place.settings, hosted=True) as page:
    shown = host.show(page.form, lessons.VIEW, lessons.payload)
    page.form.offered |= shown["hideable"]
    page.share_warning = shown["spoiler"]
    if lesson := place.lesson:
        name, saved = f"{lesson.name}.html", partial(offline.page, place.course, lesson)
        page.downloads.append(lambda: downloads.offer_page(name, lambda: saved(page.form.values | page.on_screen)))
