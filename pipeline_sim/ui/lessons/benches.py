"""Draws a part's bench with the very views that the other pages use."""

from collections.abc import Callable
from dataclasses import asdict

import streamlit as st

from pipeline_sim.engine import Trace
from pipeline_sim.feeding import Setup
from pipeline_sim.formats import samples
from pipeline_sim.lessons import Part
from pipeline_sim.lessons.experiment import Experiment
from pipeline_sim.scenario.queues_file import unused
from pipeline_sim.shuffle import PerfectShuffle, Run
from pipeline_sim.shuffle.chart_data import group_names
from pipeline_sim.story.queues import presets, trouble
from pipeline_sim.story.records import sample_records
from pipeline_sim.ui import component
from pipeline_sim.ui.feeding import settings as feeding_settings
from pipeline_sim.ui.feeding import show_comparison
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.layout import settings as layout_settings
from pipeline_sim.ui.layout import views
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import link_to
from pipeline_sim.ui.pipeline.player import play, staged
from pipeline_sim.ui.shuffle import gallery, lab, work
from pipeline_sim.ui.shuffle import settings as shuffle_settings
from pipeline_sim.ui.shuffle.picture import Picture
from pipeline_sim.ui.shuffle.plot import plots
from pipeline_sim.ui.units import memory
from pipeline_sim.words import t

Query = dict[str, str]  # opens the same run on the bench's own page


def draw(form: Form, part: Part, experiment: Experiment) -> None:
    query = _DRAWERS[experiment.bench.name](form, part, experiment)
    if not form.hidden:
        link_to(experiment.bench.name, t("Open this with every control"), query)


def idle_controls(experiment: Experiment) -> tuple[str, ...]:
    """Return the settings that the chosen batching function does not take."""
    return unused(experiment.settings["batching"]) if "batching" in experiment.settings else ()


def _pipeline(form: Form, part: Part, experiment: Experiment) -> Query:
    trace: Trace = experiment.result()
    if "console" in part.show:
        lines = [trouble.symptom(trace), *trouble.console(trace, sample_records(trace.scenario))]
        st.markdown(f"**{t('What the programmer sees')}**")
        st.code("\n".join(lines), language=None, wrap_lines=True)
    follow = part.follow if part.follow is not None and part.follow < trace.scenario.total else None
    play(form, trace.scenario, staged(trace.scenario, panels=part.show), follow=follow)
    return presets.SETTINGS.write(asdict(trace.scenario))


def _shuffle(form: Form, part: Part, experiment: Experiment) -> Query:
    ran: Run = experiment.result()
    loaders = ran.loader, PerfectShuffle(batch_size=ran.loader.batch_size)
    for loader, column in zip(loaders, st.columns(len(loaders)), strict=True):
        summary = work.shared(lab.summarise, ran.data, loader, progress=lambda done: None)
        measures, panel = summary.measures, (str(loader.title), summary.tables["batches class"])
        figures = t("{classes:.1f} classes per batch", classes=measures.classes_per_batch)
        with column:
            cost = f" · {memory(measures.memory)}" if loader is ran.loader else ""
            st.markdown(f"**{plain(loader.title)}**  \n{figures}{cost}")
            data = {"id": loader.name, "plots": plots(Picture("batches", [("", panel[1])], ran.data.records))}
            component.show("shuffle/plots.js", data, key=f"plot-{loader is ran.loader}")
    gallery.legend(t("Class"), group_names(ran.data.classes))
    if "code" in part.show:
        st.code(ran.loader.code(), wrap_lines=True)
    return shuffle_settings.SETTINGS.write({**experiment.settings, **shuffle_settings.values_of(ran.loader, "a")})


def _layout(form: Form, part: Part, experiment: Experiment) -> Query:
    file, settings = samples.cifar10(), experiment.settings
    view = next(iter(part.show), "playground")
    if view == "playground":
        views.show_playground(
            file, 0, settings["shape"], settings["perm"], settings["then"], library=settings["library"]
        )
    elif view == "tfrecord":
        views.show_tfrecord(file, step=form.step)
    else:
        show = views.show_walk if view == "walk" else views.show_mistakes
        show(file, step=form.step, library=settings["library"])
    return layout_settings.SETTINGS.write({**settings, "view": view})


def _feeding(form: Form, part: Part, experiment: Experiment) -> Query:
    show_comparison(Setup(**experiment.settings))
    return feeding_settings.SETTINGS.write(experiment.settings)


_DRAWERS: dict[str, Callable[[Form, Part, Experiment], Query]] = {
    "pipeline": _pipeline,
    "shuffle": _shuffle,
    "layout": _layout,
    "feeding": _feeding,
}
