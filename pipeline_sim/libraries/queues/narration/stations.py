"""The queue pipeline's five stations."""

from collections.abc import Iterator

from pipeline_sim.core.payload import Badge, Crew, Gauge, Note, Rows, Shelf, Station, StationPart, Tray
from pipeline_sim.core.words import t
from pipeline_sim.libraries.queues.engine.events import PRODUCER, TRAINER
from pipeline_sim.libraries.queues.narration.naming import actor, thread_title
from pipeline_sim.libraries.queues.narration.steps import QueueSteps
from pipeline_sim.libraries.queues.scenario import QueueScenario

_NAMES_SHOWN = 12


def stations(scenario: QueueScenario, steps: QueueSteps) -> Iterator[Station]:
    files, most = scenario.reads_files, steps.script.most
    shelf = Shelf(files, "read", fades=files, damaged=scenario.damaged_record)
    yield Station("files", "source", t("Files") if files else t("Rows in memory"), [shelf])

    names = Tray("filenames", max(1, min(_NAMES_SHOWN, most["filenames"])), "chip", order="fifo")
    yield Station(
        "filename_queue",
        "buffer",
        t("Filename queue") if files else t("Index queue"),
        [Note(thread_title(scenario, PRODUCER)), Badge(actor(PRODUCER)), names, Note(fact="note:filenames")],
        count=("filenames", scenario.producer_capacity),
    )
    yield _readers(scenario)

    shuffles = scenario.shuffles_records
    level = scenario.min_after_dequeue if shuffles else None
    parts: list[StationPart] = [
        Gauge("examples", scenario.capacity, "capacity", level, "min_after_dequeue"),
        Tray("examples", max(scenario.capacity, most["examples"]), order="" if shuffles else "fifo"),
        Note(t("Any record can be drawn") if shuffles else t("First in, first out"), "note:examples"),
    ]
    yield Station("example_queue", "buffer", t("Example queue"), parts, count=("examples", scenario.capacity))

    parts = [Badge(actor(TRAINER)), Rows(scenario.batch_size, steps.rows)]
    if not scenario.coordinator:
        parts.append(Note(t("no Coordinator")))
    elif scenario.should_stop:
        parts.append(Note("coord.should_stop(): False", "note:should_stop"))
    yield Station("trainer", "sink", t("Trainer"), parts)


def _readers(scenario: QueueScenario) -> Station:
    shared = scenario.reads_files and not scenario.joins and scenario.threads > 1
    members: list[tuple[str, list[StationPart]]] = []
    for name in map(str, range(1, scenario.threads + 1)):
        own: list[StationPart] = [Tray(f"open:{name}", 1, "chip")] if scenario.reads_files and not shared else []
        title = thread_title(scenario, name) if scenario.threads > 1 else ""
        members.append((title, [*own, Tray(f"hand:{name}", 1), Badge(name)]))
    parts: list[StationPart] = [Note(t("shared file")), Tray("open:1", 1, "chip")] if shared else []
    several = scenario.joins and scenario.threads > 1
    title = t("Threads") if not scenario.reads_files else t("Readers") if several else t("Reader")
    return Station("readers", "worker", title, [*parts, Crew(members)])
