"""The copy of a dataset that one process holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, islice

import numpy as np

from pipeline_sim.libraries.torch.engine.twister import Twister
from pipeline_sim.libraries.torch.scenario import TorchScenario

CROP_OFFSETS = 9  # a 32-pixel crop from a picture padded to 40


@dataclass(eq=False, slots=True)
class Sample:
    """One copy of a record."""

    number: int
    crop: tuple[int, int] | None


class DatasetCopy:
    """A worker's global generators are seeded anew. One that is kept on the dataset is only copied."""

    def __init__(self, scenario: TorchScenario, torch_generator: Twister) -> None:
        self._torch = torch_generator
        self._numpy = np.random.default_rng(0) if scenario.crop == "numpy" else None

    def fetch(self, number: int, crops: bool) -> Sample:
        if not crops:
            return Sample(number, None)
        top, left = (
            self._numpy.integers(0, CROP_OFFSETS, 2).tolist() if self._numpy else self._torch.randint(CROP_OFFSETS, 2)
        )
        return Sample(number, (top, left))


def share(scenario: TorchScenario, rank: int, worker: int) -> Iterator[int]:
    """Return the records that an IterableDataset's __iter__ yields in one process."""
    records = _split(scenario, rank, worker)
    return islice(records, smallest_share(scenario)) if scenario.equal_shares else records


def smallest_share(scenario: TorchScenario) -> int:
    _, parts = part_of(scenario, 0, 0)
    if scenario.split.startswith("files"):
        return min(sum(scenario.files[part::parts]) for part in range(parts))
    return scenario.total // parts


def _split(scenario: TorchScenario, rank: int, worker: int) -> Iterator[int]:
    part, parts = part_of(scenario, rank, worker)
    if not scenario.split.startswith("files"):
        return iter(range(part, scenario.total, parts))
    starts = [0, *accumulate(scenario.files)]
    return chain.from_iterable(range(starts[file], starts[file + 1]) for file in range(part, len(starts) - 1, parts))


def part_of(scenario: TorchScenario, rank: int, worker: int) -> tuple[int, int]:
    part, parts = (rank, scenario.world_size) if "rank" in scenario.split else (0, 1)
    workers = max(1, scenario.num_workers)
    return (part * workers + worker, parts * workers) if "worker" in scenario.split else (part, parts)
