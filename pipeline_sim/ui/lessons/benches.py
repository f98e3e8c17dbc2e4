"""Draws a part's bench with the very views that the other pages use."""

from collections.abc import Callable

import streamlit as st

from pipeline_sim.core.link import POINT
from pipeline_sim.core.words import t
from pipeline_sim.feeding import Setup, Way
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.formats import samples
from pipeline_sim.layout import settings as layout_settings
from pipeline_sim.lessons.benches import STAGES
from pipeline_sim.lessons.experiment import Experiment
from pipeline_sim.lessons.lesson import Part
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.libraries.tf_data.ops import Zip
from pipeline_sim.libraries.tf_data.scenario import CHAINS
from pipeline_sim.shuffle import settings as shuffle_settings
from pipeline_sim.shuffle.chart_data import group_names
from pipeline_sim.shuffle.measures import Run
from pipeline_sim.ui import component
from pipeline_sim.ui.feeding import show_comparison
from pipeline_sim.ui.form import Form
from pipeline_sim.ui.layout import views
from pipeline_sim.ui.markdown import plain
from pipeline_sim.ui.page import link_to
from pipeline_sim.ui.pipeline.player import play
from pipeline_sim.ui.shuffle import gallery
from pipeline_sim.web.feeding import settings as feeding_settings
from pipeline_sim.web.lessons.benches import UNSPOILT, charts_of, console, layout_view
from pipeline_sim.web.shuffle.picture import Figure
from pipeline_sim.web.shuffle.plot import plots
from pipeline_sim.web.stage import staged

Query = dict[str, str]  # opens the same run on the bench's own page


def controls(form: Form, part: Part, experiment: Experiment) -> None:
    """Draw the part's controls. A chain that can be edited on the stage needs no box."""
    on_stage = CHAINS if _edits_chains(form, experiment) else ()
    if any(name in on_stage for name in part.controls):
        st.caption(t("Click an op to change or move it, or + to add one."), width="content")
    for name in part.controls:
        if name not in on_stage:
            form.show(name, disabled=name in _idle(experiment))


def _edits_chains(form: Form, experiment: Experiment) -> bool:
    if experiment.bench.name != "tf.data":
        return False
    settings = experiment.settings
    branches = ("worker0", "worker1") if settings["worker0"] is not None else ("train", "validation")
    used = ["ops", *["labels"] * (Zip() in settings["ops"]), *(name for name in branches if settings[name] is not None)]
    return not set(used) & set(form.hidden)


def _idle(experiment: Experiment) -> tuple[str, ...]:
    """Return the settings that the others leave without a meaning."""
    library = LIBRARIES.get(experiment.bench.library)
    return library.unused(experiment.settings) if library else ()


def draw(form: Form, part: Part, experiment: Experiment) -> Query:
    return (_stage if experiment.bench in STAGES else _DRAWERS[experiment.bench.name])(form, part, experiment)


def link(experiment: Experiment, query: Query) -> None:
    link_to(
        "pipeline" if experiment.bench in STAGES else experiment.bench.name, t("Open this with every control"), query
    )


def _stage(form: Form, part: Part, experiment: Experiment) -> Query:
    scenario = experiment.result().scenario
    if "console" in part.show:
        st.markdown(f"**{t('What the programmer sees')}**")
        st.code(console(experiment.result()), language=None, wrap_lines=True)
    follow = part.follow if part.follow is not None and part.follow < scenario.total else None
    run = staged(scenario, panels=part.show) | (UNSPOILT if form.values.get("watching") else {})
    play(form, scenario, run, follow=follow)
    return LIBRARIES[scenario.library].settings.write(vars(scenario))


def _shuffle(form: Form, part: Part, experiment: Experiment) -> Query:
    ran: Run = experiment.result()
    for side, (title, figures, cells), column in zip("ab", charts_of(ran), st.columns(2), strict=True):
        with column:
            st.markdown(f"**{plain(title)}**  \n{figures}")
            data = {"id": title, "plots": plots(Figure("batches", [("", cells)], ran.data.records))}
            component.show("shuffle/plots.js", data, key=f"plot-{side}")
    gallery.legend(t("Class"), group_names(ran.data.classes))
    if "code" in part.show:
        st.code(ran.loader.code(), wrap_lines=True)
    return shuffle_settings.SETTINGS.write({**experiment.settings, **shuffle_settings.values_of(ran.loader, "a")})


def _layout(form: Form, part: Part, experiment: Experiment) -> Query:
    file, settings, view, point = samples.cifar10(), experiment.settings, layout_view(part), form.view(POINT)
    if view == "playground":
        steps = settings["shape"], settings["perm"], settings["then"]
        views.show_playground(file, 0, *steps, point=point, library=settings["library"])
    elif view == "tfrecord":
        views.show_tfrecord(file, step=form.step, point=point)
    else:
        show = views.show_walk if view == "walk" else views.show_mistakes
        show(file, step=form.step, point=point, library=settings["library"])
    return layout_settings.SETTINGS.write({**settings, "view": view})


def _feeding(form: Form, part: Part, experiment: Experiment) -> Query:
    show_comparison(
        Setup(**experiment.settings),
        way=Way(form["way"]),
        moment=Moment(form["moment"]),
        on_pick=lambda way, moment: form.change({"way": way.value, "moment": moment.value}),
    )
    return feeding_settings.SETTINGS.write({**experiment.settings, "way": form["way"], "moment": form["moment"]})


_DRAWERS: dict[str, Callable[[Form, Part, Experiment], Query]] = {
    "shuffle": _shuffle,
    "layout": _layout,
    "feeding": _feeding,
}
