"""What a part's bench shows, with the very views that the other pages use. See player/lessons/bench.js."""

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.words import t
from pipeline_sim.feeding import Setup, Way
from pipeline_sim.feeding.timeline import Moment
from pipeline_sim.formats import samples
from pipeline_sim.layout import settings as layout_settings
from pipeline_sim.lessons.benches import STAGES
from pipeline_sim.lessons.experiment import Experiment
from pipeline_sim.lessons.lesson import Part, Prediction
from pipeline_sim.libraries.queues import causes
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.shuffle import settings as shuffle_settings
from pipeline_sim.shuffle.baselines import PerfectShuffle
from pipeline_sim.shuffle.chart_data import group_names
from pipeline_sim.shuffle.measures import Run
from pipeline_sim.stage.records import sample_records
from pipeline_sim.web.feeding import settings as feeding_settings
from pipeline_sim.web.feeding.comparison import COMPARISON, STEPS, kept
from pipeline_sim.web.feeding.drawing import comparison_data
from pipeline_sim.web.layout import views
from pipeline_sim.web.lessons.place import Json
from pipeline_sim.web.pages.reading import Query, Reading
from pipeline_sim.web.palette import PALETTE
from pipeline_sim.web.shuffle import lab, work
from pipeline_sim.web.shuffle.picture import Figure
from pipeline_sim.web.shuffle.plot import plots
from pipeline_sim.web.stage import VIEW, followed, staged
from pipeline_sim.web.units import memory

# What the stage would otherwise say about the run's end, before the learner has watched it.
_UNSPOILT: Json = {"verdict": "", "trouble": None, "remarks": []}


def bench(part: Part, experiment: Experiment, link: Reading) -> Json:
    """Return the run, or why there is none, with the lesson's words about it."""
    try:
        found = shown(part, experiment, link)
    except InputError as error:
        found = {"failure": str(error)}
    if not isinstance(part, Prediction):
        return found
    table = [[cell.line(part.experiment) for cell in row] for row in part.table]
    return found | {"watch": part.watch.line(part.experiment), "table": table}


def shown(part: Part, experiment: Experiment, link: Reading) -> Json:
    draw = _stage if experiment.bench in STAGES else _OTHERS[experiment.bench.name]
    return draw(part, experiment, link)


def _link(page: str, query: Query) -> Json:
    return {"label": t("Open this with every control"), "page": page, "query": query}


def _stage(part: Part, experiment: Experiment, link: Reading) -> Json:
    result = experiment.result()
    scenario = result.scenario
    run = staged(scenario, panels=part.show)
    follow = part.follow if part.follow is not None and part.follow < scenario.total else None
    start = {"step": link.step(len(run["steps"]) - 1), "follow": followed(link, scenario, follow)}
    found: Json = {
        "view": {"entry": VIEW, "data": run, "start": start, "unspoilt": _UNSPOILT},
        "link": _link("pipeline", LIBRARIES[scenario.library].settings.write(vars(scenario))),
    }
    if "console" in part.show:
        found["console"] = "\n".join([causes.symptom(result), *causes.console(result, sample_records(scenario))])
    return found


def _shuffle(part: Part, experiment: Experiment, link: Reading) -> Json:
    """The loader's batches, beside those of a perfect shuffle."""
    ran: Run = experiment.result()
    panels = []
    for loader in ran.loader, PerfectShuffle(batch_size=ran.loader.batch_size):
        summary = work.shared(lab.summarise, ran.data, loader, progress=lambda done: None)
        figures = t("{classes:.1f} classes per batch", classes=summary.measures.classes_per_batch)
        cost = f" · {memory(summary.measures.memory)}" if loader is ran.loader else ""
        panels.append((f"{loader.title}\n{figures}{cost}", summary.tables["batches class"]))
    values = {**experiment.settings, **shuffle_settings.values_of(ran.loader, "a")}
    return {
        "plots": plots(Figure("batches", panels, ran.data.records)),
        "classes": list(zip(group_names(ran.data.classes), PALETTE, strict=False)),
        "code": ran.loader.code() if "code" in part.show else "",
        "link": _link("shuffle", shuffle_settings.SETTINGS.write(values)),
    }


def _layout(part: Part, experiment: Experiment, link: Reading) -> Json:
    values = layout_settings.SETTINGS.defaults() | {**experiment.settings, "view": next(iter(part.show), "playground")}
    shown = views.chosen(samples.cifar10(), 0, values, link)
    return vars(shown) | {"link": _link("layout", layout_settings.SETTINGS.write(values))}


def _feeding(part: Part, experiment: Experiment, link: Reading) -> Json:
    picked = {name: link[name] for name in ("way", "moment")}
    step = STEPS.index((Way(link["way"]), Moment(link["moment"])))
    data = kept(comparison_data, Setup(**experiment.settings)) | {"inLink": step}
    picks = [{"way": way.value, "moment": moment.value} for way, moment in STEPS]
    return {
        "view": {"entry": COMPARISON, "data": data, "start": {"step": step}, "picks": picks},
        "link": _link("feeding", feeding_settings.SETTINGS.write({**experiment.settings, **picked})),
    }


_OTHERS = {"shuffle": _shuffle, "layout": _layout, "feeding": _feeding}
