"""What a part's bench shows, in the app and in an offline page alike."""

from typing import Any

from pipeline_sim.core.words import t
from pipeline_sim.lessons.lesson import Part
from pipeline_sim.libraries.queues import causes
from pipeline_sim.libraries.queues.engine.trace import Trace
from pipeline_sim.shuffle.baselines import PerfectShuffle
from pipeline_sim.shuffle.chart_data import Cells
from pipeline_sim.shuffle.measures import Run
from pipeline_sim.stage.records import sample_records
from pipeline_sim.web.shuffle import lab, work
from pipeline_sim.web.units import memory

# What the stage would otherwise say about the run's end, before the learner has watched it.
UNSPOILT: dict[str, Any] = {"verdict": "", "trouble": None, "remarks": []}


def console(trace: Trace) -> str:
    return "\n".join([causes.symptom(trace), *causes.console(trace, sample_records(trace.scenario))])


def charts_of(ran: Run) -> list[tuple[str, str, Cells]]:
    """Return the title, figures and batches of a loader, and of a perfect shuffle."""
    found = []
    for loader in ran.loader, PerfectShuffle(batch_size=ran.loader.batch_size):
        summary = work.shared(lab.summarise, ran.data, loader, progress=lambda done: None)
        figures = t("{classes:.1f} classes per batch", classes=summary.measures.classes_per_batch)
        cost = f" · {memory(summary.measures.memory)}" if loader is ran.loader else ""
        found.append((str(loader.title), figures + cost, summary.tables["batches class"]))
    return found


def layout_view(part: Part) -> str:
    return next(iter(part.show), "playground")
