"""The dataset, and a lane of stations for each rank."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from pipeline_sim.core.payload import Badge, Crew, Note, Rows, Shelf, Station, StationPart, Tray
from pipeline_sim.core.phrases import listed
from pipeline_sim.core.words import t
from pipeline_sim.libraries.torch.narration.steps import TorchSteps
from pipeline_sim.libraries.torch.scenario import TorchScenario

_INDICES_SHOWN = 12


def stations(scenario: TorchScenario, steps: TorchSteps) -> Iterator[Station]:
    title = "IterableDataset" if scenario.reads_files else t("Dataset")
    yield Station("dataset", "source", title, [Shelf(scenario.reads_files, "read", fades=False)])
    for rank in range(scenario.world_size):
        for station in _lane(scenario, steps, rank):
            yield replace(station, lane=rank if scenario.world_size > 1 else None, title="" if rank else station.title)


def _lane(scenario: TorchScenario, steps: TorchSteps, rank: int) -> Iterator[Station]:
    def most(place: str) -> int:
        """Every lane is drawn alike, so that they line up."""
        return max([1, *(count for name, count in steps.script.most.items() if name.startswith(place))])

    size = max([1, *(len(task.samples) for task in steps.arrivals), most("hand")])
    if not scenario.reads_files:
        indices = Tray(f"sampler:{rank}", min(_INDICES_SHOWN, most("sampler")), "chip", order="fifo")
        group = Tray(f"group:{rank}", 1, "chip", size)
        hint = t("It decides the order, by listing the indices to fetch.")
        parts: list[StationPart] = [indices, Note(t("batch of indices")), group]
        if scenario.samples_by("weighted"):
            weights = listed(_weights(scenario))
            parts.insert(0, Note(t("weights: {weights}", weights=weights)))
        yield Station(f"sampler:{rank}", "buffer", t("Sampler"), parts, hint=hint)
    members: list[tuple[str, list[StationPart]]] = []
    for worker in range(max(1, scenario.num_workers)):
        parts = [Tray(f"hand:{rank}:{worker}", size, flat=True)]
        if scenario.num_workers and not scenario.reads_files:
            parts.insert(0, Tray(f"queue:{rank}:{worker}", most("queue"), "chip", size))
        name = (
            t("Worker {number}, slow", number=worker)
            if worker == scenario.slow_worker
            else t("Worker {number}", number=worker)
        )
        members.append((name * bool(scenario.num_workers), [*parts, Badge(f"worker:{rank}:{worker}")]))
    yield Station(
        f"workers:{rank}", "worker", t("Workers") if scenario.num_workers else t("Main process"), [Crew(members)]
    )
    if scenario.num_workers:
        hint = t("Finished batches wait here until those before them have been delivered.")
        yield Station(
            f"ready:{rank}", "buffer", t("In order"), [Tray(f"ready:{rank}", most("ready"), each=size)], hint=hint
        )
    yield Station(f"rank:{rank}", "sink", t("Trainer"), [Badge(f"rank:{rank}"), Rows(size, steps.rows[rank])])


def _weights(scenario: TorchScenario) -> list[str]:
    """Give each weight with the indices that have it."""
    sizes = scenario.files if scenario.weights_for == "records" else (1,) * len(scenario.files)
    return [
        t("{weight:.3g} for {indices}", weight=weight, indices=f"{end - size}–{end - 1}" if size > 1 else end - 1)
        for weight, size, end in zip(scenario.class_weights, sizes, accumulate(sizes), strict=True)
        if size
    ]
