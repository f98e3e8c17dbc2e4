"""A PyTorch pipeline at another size."""

from dataclasses import replace
from itertools import cycle, islice
from typing import Any, cast

from pipeline_sim.core.scaling import share
from pipeline_sim.core.scenario import Size
from pipeline_sim.libraries.torch.engine.datasets import part_of
from pipeline_sim.libraries.torch.scenario import TorchScenario

_MOST_PROCESSES = 4  # that read at once, in a small run


def scaled(scenario: TorchScenario, size: Size) -> dict[str, Any]:
    held_out = share(scenario.validation, scenario.total, size.total)
    values: dict[str, Any] = {
        "batch_size": size.batch_size,
        "epochs": min(scenario.epochs, size.most_epochs),
        "validation": min(held_out, size.total - 1) if scenario.held_out else scenario.validation,
    }
    if scenario.samples_by("subset"):
        values["indices"] = _indices(scenario, size.total - values["validation"])
        if scenario.indices:  # the list gets no longer, so larger batches would leave too few
            values["batch_size"] = min(size.batch_size, scenario.batch_size)
    if scenario.weights:
        values["weights"] = tuple(islice(cycle(scenario.weights), len(size.files)))
    if size.small:
        ranks = min(scenario.world_size, 2 if scenario.num_workers > 1 else _MOST_PROCESSES)
        workers = min(scenario.num_workers, _MOST_PROCESSES // ranks)
        values |= {"world_size": ranks, "num_workers": workers, "prefetch_factor": min(scenario.prefetch_factor, 4)}
        if scenario.slow_worker is not None:
            values["slow_worker"] = min(scenario.slow_worker, max(0, workers - 1))
    if scenario.stop_after:
        values["stop_after"] = _stop(scenario, replace(scenario, files=cast(tuple[int, ...], size.files), **values))
    return values


def _stop(before: TorchScenario, after: TorchScenario) -> int | None:
    """Stop as far into the same epoch, or into the last one if there are fewer."""
    if before.stop_after is None or not (before.batches_per_epoch and after.batches_per_epoch):
        return before.stop_after
    epoch, earlier = divmod(before.stop_after - 1, before.batches_per_epoch)
    epoch = min(epoch, after.epochs - 1) if before.interruption else epoch
    return epoch * after.batches_per_epoch + share(earlier + 1, before.batches_per_epoch, after.batches_per_epoch)


def _indices(scenario: TorchScenario, length: int) -> tuple[int, ...]:
    """Each index goes to the same place in the new data. Where several then meet, one is kept."""
    before = scenario.total - scenario.held_out
    moved = tuple(share(index, before, length) if length > 1 else 0 for index in scenario.indices)
    return moved if len(set(moved)) == len(set(scenario.indices)) else tuple(dict.fromkeys(moved))


def remainders(scenario: TorchScenario) -> tuple[int, ...]:
    if not scenario.reads_files:
        ranks = scenario.world_size if scenario.sampler == "distributed" else 1
        length = scenario.total - scenario.held_out
        last_batch = -(-length // ranks) % scenario.batch_size
        return min(last_batch, 2), length % ranks > 0, scenario.held_out % ranks > 0
    parts = part_of(scenario, 0, 0)[1]
    last_batch = scenario.total // parts % scenario.batch_size
    if not scenario.split.startswith("files"):
        return min(last_batch, 2), scenario.total % parts > 0
    files = len(scenario.files)
    return files < parts, files % parts > 0, min(last_batch, 2) * (files % parts == 0)
