"""A queue pipeline at another size."""

from typing import Any

from pipeline_sim.core.scaling import share
from pipeline_sim.core.scenario import MAX_WORK, Size
from pipeline_sim.libraries.queues.scenario import LARGEST, QueueScenario

_MOST_IF_SMALL = {"num_threads": 4, "num_readers": 4, "producer_capacity": 32, "min_after_dequeue": 96, "capacity": 128}


def scaled(scenario: QueueScenario, size: Size) -> dict[str, Any]:
    def records(count: int) -> int:
        return share(count, scenario.total, size.total)

    level = min(records(scenario.min_after_dequeue), LARGEST - 1)
    capacity = min(max(records(scenario.capacity), (level + 1) * scenario.shuffles_records), LARGEST)
    values: dict[str, Any] = vars(scenario) | {"files": size.files, "batch_size": size.batch_size}
    values |= {"min_after_dequeue": level, "capacity": capacity}
    if scenario.num_epochs:
        values["num_epochs"] = min(scenario.num_epochs, size.most_epochs)
    if scenario.max_batches:
        values["max_batches"] = _steps(scenario, size, values["num_epochs"])
    if scenario.damaged_record is not None:
        values["damaged_record"] = records(scenario.damaged_record)
    if None in scenario.files and None not in size.files:
        values["files"] = (*size.files[:-1], None)
    if size.small:
        values |= {name: min(values[name], most) for name, most in _MOST_IF_SMALL.items()}
    return values


def _steps(scenario: QueueScenario, size: Size, epochs: int | None) -> int:
    """A loop that stopped before its data ended still does, and one that didn't still doesn't."""
    assert scenario.max_batches
    before = -(-scenario.total * (scenario.num_epochs or 1) // scenario.batch_size)
    after = -(-size.total * (epochs or 1) // size.batch_size)
    steps = share(scenario.max_batches, before, after)
    if not epochs and after:
        steps = min(steps, after * size.most_epochs)
    return min(steps, after + 1 if size.small and epochs else MAX_WORK)


def remainders(scenario: QueueScenario) -> tuple[bool, ...]:
    left_over = scenario.total * (scenario.num_epochs or 0) % scenario.batch_size
    return left_over > 0, scenario.joins and scenario.num_readers > len(scenario.files)
