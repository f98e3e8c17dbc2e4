"""One loader of the shuffle lab, on described data."""

import math
from collections.abc import Mapping
from typing import Any

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.findings.mixing import GRADES
from pipeline_sim.core.words import Text, t
from pipeline_sim.lessons.benches.base import Bench, Measure
from pipeline_sim.libraries.registry import LOADER, LOADERS
from pipeline_sim.shuffle import Dataset, run
from pipeline_sim.shuffle.baselines import PerfectShuffle
from pipeline_sim.shuffle.lab_data import DESCRIPTION
from pipeline_sim.shuffle.measures import Run, measure

MOST_DELIVERED = 200_000


def _run(settings: Mapping[str, Any]) -> Run:
    if settings["records"] * settings["epochs"] > MOST_DELIVERED:
        raise InputError(t("In a lesson, records × epochs can be at most {limit:,}.", limit=MOST_DELIVERED))
    kind = LOADERS[settings["loader"]]
    data = Dataset.described(*(settings[field.name] for field in DESCRIPTION))
    return run(data, kind(**{name: settings[name] for name in kind.fields()}))


def _perfect_classes(ran: Run) -> float:
    return round(measure(ran.data, PerfectShuffle(batch_size=ran.loader.batch_size)).classes_per_batch, 1)


SHUFFLE = Bench(
    "shuffle",
    {field.name: field for field in (*DESCRIPTION, LOADER)}
    | {name: field for kind in LOADERS.values() for name, field in kind.fields().items()},
    _run,
    # Goals compare the figure that is shown, so each is rounded against the learner.
    {
        "grade": Measure(Text("Mixing"), lambda ran: ran.measures.grade, words=GRADES),
        "mixing": Measure(
            Text("Mixing, as % of a perfect shuffle's"), lambda ran: int(ran.measures.mixing * 100 + 1e-9)
        ),
        "classes_per_batch": Measure(Text("Classes per batch"), lambda ran: round(ran.measures.classes_per_batch, 1)),
        "perfect_classes": Measure(Text("Classes per batch after a perfect shuffle"), _perfect_classes),
        "memory_mb": Measure(Text("Memory, in MB"), lambda ran: math.ceil(ran.measures.memory / 1e4) / 100),
        "repeats": Measure(Text("Early repeats"), lambda ran: ran.measures.repeats),
        "file_records": Measure(Text("Records in the first file"), lambda ran: ran.data.files[0]),
    },
    views=("code",),
)
