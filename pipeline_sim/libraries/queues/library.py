"""The entry in the registry, and how the settings are laid out."""

from collections.abc import Iterator

from pipeline_sim.core.controls import Caption, Group, Shortcut
from pipeline_sim.core.library import Library, Values
from pipeline_sim.core.link import PRESET
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.queues import file, positions, presets, report, scaling, timing
from pipeline_sim.libraries.queues.engine.simulation import simulate_queues
from pipeline_sim.libraries.queues.loader import Queue
from pipeline_sim.libraries.queues.narration.story import narrate
from pipeline_sim.libraries.queues.scenario import QueueScenario


def _groups(values: Values) -> Iterator[Group]:
    yield Group("", ["batch_size", "capacity", "min_after_dequeue", "seed"])
    race = ["schedule_seed"] * (values["schedule"] == "random")
    yield Group(t("Records and batching"), ["data", "batching", *_idle(values), "schedule", *race])
    yield Group(
        t("Files and epochs"), ["files", "num_epochs", "shuffle", "producer_seed", "producer", "producer_capacity"]
    )
    yield Group(t("Threads and batches"), ["num_threads", "num_readers", "allow_smaller_final_batch", "max_batches"])
    session = ["start_queue_runners", "local_variables_initializer", "coordinator", "join", "should_stop", "fetch"]
    yield Group(t("Make a mistake"), [*session, *_file_mistakes(values)])


def _idle(values: Values) -> Iterator[Caption]:
    defaults = presets.SETTINGS.defaults(values[PRESET])
    if idle := ", ".join(name for name in file.unused(values["batching"]) if values[name] != defaults[name]):
        yield Caption(t("No effect here, as {kind} doesn't take it: {names}.", kind=values["batching"], names=idle))


def _file_mistakes(values: Values) -> Iterator[str | Shortcut]:
    if values["producer"] != "string_input_producer":
        return
    yield from ("empty_file_list", "damaged_record")
    if (files := values["files"]) and values["data"] != "own":
        lost = min(1, len(files) - 1)
        yield Shortcut(t("Let a file go missing"), {"files": (*files[:lost], None, *files[lost + 1 :])})
        yield Shortcut(t("Empty every file"), {"files": (0,) * len(files)})


QUEUES = Library(
    kind=QueueScenario,
    title=Text("Queues (TensorFlow 1)"),
    introduction=Text("Threads pass records along through queues."),
    settings=presets.SETTINGS,
    unused=lambda values: file.unused(values["batching"]),
    groups=_groups,
    from_json=file.from_json,
    to_json=file.to_json,
    simulate=lambda scenario, records: simulate_queues(scenario),
    narrate=narrate,
    batches=positions.batches,
    earliest=positions.earliest,
    latest=positions.latest,
    result=report.result,
    table=report.table,
    loader=Queue,
    scaled=scaling.scaled,
    remainders=scaling.remainders,
    timed=timing.timed,
)
