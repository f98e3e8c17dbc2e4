"""The front door: one small pipeline, run in advance for every stop of one slider. web/player/door/main.js draws it."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cache

from pipeline_sim.core.payload import Shelf, Station, Tray
from pipeline_sim.core.words import language, t
from pipeline_sim.libraries.queues.loader import Queue
from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.shuffle import classifier
from pipeline_sim.shuffle.lab_data import Dataset
from pipeline_sim.shuffle.measures import run
from pipeline_sim.shuffle.tasks import LearningTask
from pipeline_sim.stage.staging import Stage, stage
from pipeline_sim.web import results
from pipeline_sim.web.pages.forms import Json
from pipeline_sim.web.pages.reading import Query
from pipeline_sim.web.palette import PALETTE

VIEW = "door/main.js"
CLASSES, PER_CLASS, BATCH_SIZE = 4, 10, 5
RECORDS = CLASSES * PER_CLASS
LEVELS = range(0, RECORDS + 1, 5)  # of min_after_dequeue
# Forty pictures are too few to learn from, so the model gets the same pipeline at a larger size.
MODEL_SCALE, MODEL_BATCH_SIZE = 100, 50


def payload(query: Query) -> Json:
    return results.kept((_page, language.get()), _page) | {"link": dict(query)}


def scenario(level: int) -> QueueScenario:
    """The queue has one place above the level, so the slider alone decides how many pictures it mixes."""
    return QueueScenario(
        data="by_class", files=(PER_CLASS,) * CLASSES, shuffle=False, num_epochs=1,
        batching="shuffle_batch", batch_size=BATCH_SIZE, capacity=level + 1, min_after_dequeue=level, seed=1,
    )  # fmt: skip


@cache
def accuracy(level: int) -> float:
    data = Dataset.described(RECORDS * MODEL_SCALE, CLASSES, CLASSES, "per_file")
    scaled = level * MODEL_SCALE
    loader = Queue(min_after_dequeue=scaled, capacity=scaled + 1, batch_size=MODEL_BATCH_SIZE, epochs=1, seed=1)
    return classifier.train(run(data, loader), LearningTask.synthetic(data)).accuracy[-1]


def _page() -> Json:
    runs = {level: stage(scenario(level)) for level in LEVELS}
    first = runs[0]
    shared = {name: first[name] for name in ("id", "records", "pictures", "window", "lanes", "offers")}
    files = [file | {"name": first["records"][file["start"]]["text"]} for file in first["files"]]
    return {
        "id": "door",
        "start": {},
        "shared": shared | {"files": files, "palette": PALETTE},
        "stops": [_stop(level, each) for level, each in runs.items()],
        "model": t(
            "A linear classifier learns {classes} sorted classes from {records:,} random points, in one epoch. "
            "Its buffer holds the same share of its data as this one.",
            records=RECORDS * MODEL_SCALE, classes=CLASSES,
        ),
        "places": list(_places()),
        "tools": [
            {"label": t("Shuffle lab"), "page": "shuffle", "query": {}},
            {"label": t("Feeding"), "page": "feeding", "query": {}},
            {"label": t("Check your own"), "page": "check", "query": {}},
        ],
    }  # fmt: skip


def _stop(level: int, whole: Stage) -> Json:
    """Keep of a run only what moves: the front door has no sentences, code or counters."""
    batches = [delivery["tokens"] for delivery in whole["rounds"][0]["deliveries"]]
    steps = [
        {"moves": step["moves"], "actor": step["actor"], "facts": _files_read(step["facts"])}
        for step in whole["steps"]
        if step["moves"]
    ]
    return {
        "level": level,
        "stations": [asdict(station) for station in _stations(level, len(batches))],
        "tokens": whole["tokens"],
        "steps": steps,
        "batches": batches,
        "accuracy": round(100 * accuracy(level)),
    }


def _files_read(facts: Json) -> Json:
    return {name: count for name, count in facts.items() if name.startswith("read:")}


def _stations(level: int, batches: int) -> Iterator[Station]:
    yield Station("files", "source", t("Files"), [Shelf(True, "read")], t("sorted by class"))
    yield Station("filename_queue", "gate", t("Filename queue"), [Tray("filenames", CLASSES, "chip")])
    yield Station("readers", "worker", t("Reader"), [Tray("open:1", 1, "chip"), Tray("hand:1", 1)])
    buffer = Tray("examples", min(level + 1, RECORDS), order="loose")
    yield Station("example_queue", "buffer", t("Example queue"), [buffer], t("the shuffle buffer"))
    rows = [Tray(f"fetch:{number}", BATCH_SIZE, flat=True) for number in range(batches)]
    yield Station("trainer", "sink", t("Batches"), [*rows], t("one in each row"))


def _places() -> Iterator[Json]:
    """Where the front door leads."""
    stages = {
        "queues": t("Every step, with its code"),
        "tf.data": t("Build a chain of ops"),
        "torch": t("Samplers, workers and GPUs"),
    }
    for name, hint in stages.items():
        yield {"label": str(LIBRARIES[name].title), "hint": hint, "page": "pipeline", "query": {"library": name}}
    yield {"label": t("Bytes to picture"), "hint": t("Reshape and transpose"), "page": "layout", "query": {}}
    yield {"label": t("Questions"), "hint": t("Why is every epoch the same?"), "page": "questions", "query": {}}
    yield {"label": t("Lessons"), "hint": t("Five minutes each"), "page": "lessons", "query": {}}
