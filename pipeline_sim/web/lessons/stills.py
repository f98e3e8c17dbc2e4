"""The picture that goes with a question: its pipeline before anything has moved. See player/lessons/still.js."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from pipeline_sim.core.words import t
from pipeline_sim.lessons.benches import STAGES
from pipeline_sim.lessons.experiment import Experiment
from pipeline_sim.lessons.lesson import Prediction
from pipeline_sim.shuffle.measures import Run
from pipeline_sim.stage.staging import Stage
from pipeline_sim.web.lessons.place import Json
from pipeline_sim.web.palette import PALETTE
from pipeline_sim.web.stage import staged

_DRAWN = ("id", "stations", "records", "pictures", "files", "window", "palette", "lanes", "offers")
_MOST_FILES, _CELLS = 12, 24
_PLANES = ["#d6453d", "#2f9e55", "#2f74d0"]


def still(part: Prediction) -> Json | None:
    if part.still is None:
        return None
    experiment = part.experiment.named(part.still)
    caption = {"caption": t("The pipeline as it is meant to be") if part.still else ""}
    if experiment.bench in STAGES:
        run = _at_the_start(staged(experiment.result().scenario))
        # A ring on a record that the question doesn't name would be a hint.
        named = part.follow in run["records"] and f"`{run['records'][part.follow]['tag']}`" in str(part.question)
        return caption | {"run": run, "follow": part.follow if named else None}
    return caption | {"boxes": [*_SKETCHES[experiment.bench.name](experiment, part.show)]}


def _at_the_start(run: Stage) -> Stage:
    """Leave out all that happens, which holds the answer."""

    def unused(part: Json) -> Json:
        return part | {"rows": [row for row in part["rows"] if row["opens"] <= 0]} if "rows" in part else part

    first = run["steps"][0]
    return {name: run[name] for name in _DRAWN} | {
        "stations": [each | {"parts": [*map(unused, each["parts"])]} for each in run["stations"]],
        "steps": [first],
        "tokens": run["tokens"][: max((move[0] + 1 for move in first["moves"]), default=0)],
    }


def _box(title: object, detail: str = "", strips: Sequence[Sequence[str]] = ()) -> Json:
    return {"title": str(title), "detail": detail, "strips": strips}


def _shuffle(experiment: Experiment, show: Sequence[str]) -> list[Json]:
    ran: Run = experiment.result()
    data, loader = ran.data, ran.loader
    colours = max(data.classes, len(PALETTE))
    files = np.split(data.labels.astype(int) * len(PALETTE) // colours, np.cumsum(data.files)[:-1])
    strips = [
        [PALETTE[file[cell * len(file) // _CELLS]] for cell in range(_CELLS)]
        for file in files[:_MOST_FILES]
        if len(file)
    ]
    about = t("A row is a file, and a colour is a class.")
    if len(files) > _MOST_FILES:
        about += " " + t("and {count} more", count=len(files) - _MOST_FILES)
    buffer = f"{loader.buffer_setting} = {getattr(loader, loader.buffer_setting)}" if loader.buffer_setting else ""
    batches = _box(t("Trainer"), f"batch_size = {loader.batch_size}")
    return [_box(t("Files"), about, strips), _box(loader.title, buffer), batches]


def _layout(experiment: Experiment, show: Sequence[str]) -> list[Json]:
    values = _box(t("One picture"), t("All its red values, all the green, all the blue"), [_PLANES])
    if "tfrecord" in show:
        return [values, _box("Example", t("The pixels and the label")), _box("TFRecord")]
    steps = [_box(step.name, re.split(r"[(\[]|torch\.", step.code)[-1].rstrip("])")) for step in experiment.result()]
    return [values, *steps, _box(t("The result"))]


def _feeding(experiment: Experiment, show: Sequence[str]) -> list[Json]:
    settings = experiment.settings
    return [
        _box(t("Read a record"), t("{time:g} ms", time=settings["read_ms"])),
        _box(t("Prepare it"), t("{time:g} ms", time=settings["preprocess_ms"])),
        _box(t("Train on {count}", count=settings["batch_size"]), t("{time:g} ms", time=settings["train_ms"])),
    ]


_SKETCHES: dict[str, Callable[[Experiment, Sequence[str]], list[Json]]] = {
    "shuffle": _shuffle,
    "layout": _layout,
    "feeding": _feeding,
}
