"""What `run` prints for a DataLoader."""

from collections.abc import Iterator
from itertools import chain, starmap
from typing import Any

from pipeline_sim.core.records import Records
from pipeline_sim.core.scenario import MAX_WORK
from pipeline_sim.libraries.torch.engine.events import Task
from pipeline_sim.libraries.torch.engine.simulation import simulate_torch, whole_epochs
from pipeline_sim.libraries.torch.narration import story
from pipeline_sim.libraries.torch.scenario import TorchScenario


def result(scenario: TorchScenario, records: Records) -> dict[str, Any]:
    def batch(task: Task, requested: int) -> dict[str, Any]:
        described: dict[str, Any] = {"records": [sample.number for sample in task.samples], "worker": task.worker}
        if task.indices and task.worker is not None:
            described["requested"] = requested
        if scenario.crop != "none":
            described["crops"] = [sample.crop for sample in task.samples]
        return described

    def ranks(split: str) -> Iterator[Iterator[Any]]:
        for loops in trace.loops:
            yield (starmap(batch, epoch) for epoch in whole_epochs(loops, split))

    trace = simulate_torch(scenario, events=False)
    return {
        "ranks": ranks("train"),
        **({"validation": ranks("validation")} if scenario.held_out else {}),
        "end": "hang" if trace.stuck else "finished",
        "exact": not scenario.doubts(),
    }


def table(scenario: TorchScenario, records: Records) -> Iterator[str]:
    trace = simulate_torch(scenario, events=False)
    rows = (
        f"{rank:>4}{loop.epoch + 1:>7}  {loop.split:<10}{step:>6}{'-' if task.worker is None else task.worker:>8}  "
        + " ".join(str(sample.number) for sample in task.samples)
        for rank, loops in enumerate(trace.loops)
        for loop in loops
        for step, task in enumerate(loop.tasks, loop.earlier + 1)
    )
    verdict = story.judge(trace, records, MAX_WORK)
    ending = [*verdict.lines(), ". ".join(filter(None, story.fidelity(scenario)))]
    return chain(["rank  epoch  split      batch  worker  records"], rows, ["", *ending])
