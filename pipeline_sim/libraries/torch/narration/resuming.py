"""A run that was stopped and resumed, beside the run that was never stopped."""

from collections.abc import Iterator

from pipeline_sim.core.payload import Delivery, Round
from pipeline_sim.core.words import t
from pipeline_sim.libraries.torch.engine.simulation import TorchTrace, whole_epochs
from pipeline_sim.libraries.torch.narration.steps import TorchSteps
from pipeline_sim.libraries.torch.scenario import unused


def difference(trace: TorchTrace) -> str:
    """Say from where on the two runs differ, if they do."""
    if not trace.scenario.interruption:
        return ""
    by_epoch = (zip(*run.ranks, strict=True) for run in (trace, trace.never_stopped))
    for number, (resumed, whole) in enumerate(zip(*by_epoch, strict=True), 1):
        if resumed != whole:
            return t(
                "From epoch {number} on, the batches are not those of a run that was never stopped.", number=number
            )
    return ""


def remarks(trace: TorchTrace) -> Iterator[str]:
    scenario = trace.scenario
    if not scenario.interruption:
        if scenario.stop_after and "stop_after" not in unused(vars(scenario)):
            yield t("Training is over before batch {count:,}, so it is never stopped.", count=scenario.stop_after)
    elif not (differs := difference(trace)):
        yield t("The batches are just those of a run that was never stopped.")
    elif scenario.restores == "everything":
        yield differs
        if scenario.persists:
            yield t("Starting the workers again takes a random number, which persistent workers would not have taken.")


def rounds(trace: TorchTrace, steps: TorchSteps) -> Iterator[Round]:
    """Yield the interrupted epoch as it would have been. It comes into view when the process stops."""
    if not (stop := trace.scenario.interruption):
        return
    step = next(end for loop, end in zip(trace.loops[0], steps.ends, strict=True) if loop.stopped)
    for rank, loops in enumerate(trace.never_stopped.loops):
        tasks = list(whole_epochs(loops, "train"))[stop.epoch]
        got = [Delivery(step, [*map(steps.token, task.samples)], [""] * len(task.samples), True) for task, _ in tasks]
        title = [t("If never stopped"), t("epoch {number}", number=stop.epoch + 1)]
        title += [t("rank {number}", number=rank)] * (trace.scenario.world_size > 1)
        yield Round(t(", ").join(title), got, step, [], 0)
