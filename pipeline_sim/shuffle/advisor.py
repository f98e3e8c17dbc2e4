"""The smallest settings that mix some data well within a memory budget, found by trying them."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache

from pipeline_sim.core import lab_limits
from pipeline_sim.core.loader import Loader
from pipeline_sim.shuffle.lab_data import Dataset
from pipeline_sim.shuffle.measures import Measures, measure
from pipeline_sim.shuffle.sweeps import Progress, with_seeds

FEWEST_SEEDS, MOST_SEEDS = 3, 30
RECORDS_TRIED = 6000  # small data gets more seeds, since a weak setting may pass a few by luck
ROUND_SIZES = sorted({int(digits * 10**power) for power in range(8) for digits in (1, 1.5, 2, 3, 4, 5, 7)})


@dataclass(frozen=True)
class Plan:
    loader: Loader
    measures: Measures  # with the worst of the seeds tried

    @property
    def mixes_well(self) -> bool:
        return self.measures.grade == "well"


@dataclass(frozen=True)
class Advice:
    """Every plan but `unlimited` is within the budget."""

    enough: Plan | None = None  # the smallest buffer that mixes well, with nothing else changed
    # The rest are looked for only when there is no such buffer.
    largest: Plan | None = None  # the largest buffer that fits
    more_readers: Plan | None = None  # the fewest readers that mix well, then the smallest buffer
    shuffled_once: Plan | None = None  # the smallest buffer after rewriting the files in a random order
    unlimited: Plan | None = None  # the smallest buffer that would do, were there memory for it


def advise(data: Dataset, loader: Loader, budget: int, progress: Progress | None = None) -> Advice:
    """Advise on a loader's buffer and readers. `budget` is in bytes; the loader's other settings are kept."""
    search = _Search(progress)
    candidates = _buffers(data, loader, budget)
    affordable = [each for each in candidates if _fits(data, each, budget)]
    if enough := search.first_good(data, affordable):
        return Advice(enough)
    return Advice(
        largest=search.plan(data, affordable[-1]) if affordable else None,
        more_readers=_with_more_readers(search, data, affordable, budget),
        shuffled_once=search.first_good(data.shuffled_once(), affordable),
        unlimited=search.first_good(data, [each for each in candidates if each not in affordable]),
    )


class _Search:
    def __init__(self, progress: Progress | None) -> None:
        self.progress = progress
        self.tries = 0
        self.plan = cache(self._try)

    def _try(self, data: Dataset, loader: Loader) -> Plan:
        plans = []
        for seeded in with_seeds(loader, min(MOST_SEEDS, max(FEWEST_SEEDS, RECORDS_TRIED // data.records))):
            plans.append(Plan(loader, measure(data, seeded)))
            self.tries += 1
            if self.progress:
                self.progress(1 - 0.95**self.tries)  # how many tries it will take is not known beforehand
            if not plans[-1].mixes_well:
                break
        return min(plans, key=lambda plan: (plan.mixes_well, plan.measures.mixing))

    def first_good(self, data: Dataset, loaders: list[Loader]) -> Plan | None:
        """Bisect loaders that are listed from weakest to strongest."""
        found = bisect_left(loaders, True, key=lambda loader: self.plan(data, loader).mixes_well)
        return self.plan(data, loaders[found]) if found < len(loaders) else None


def _buffers(data: Dataset, loader: Loader, budget: int) -> list[Loader]:
    """Return round sizes, and the largest size that fits."""
    if not loader.buffer_setting:
        return [loader]

    def sized(size: int) -> Loader:
        roomy = loader.with_buffer(size)
        tight = roomy if _fits(data, roomy, budget) else roomy.squeezed(budget // data.record_bytes)
        return tight if _fits(data, tight, budget) else roomy

    everything = data.records * (loader.epochs if loader.epochs_overlap else 1)
    largest = bisect_left(range(1, everything + 1), True, key=lambda size: not _fits(data, sized(size), budget))
    sizes = {size for size in ROUND_SIZES if size < everything} | {data.records, everything, max(1, largest)}
    return [sized(size) for size in sorted(sizes)]


def _fits(data: Dataset, loader: Loader, budget: int) -> bool:
    return loader.memory(data.records, data.record_bytes) <= budget


def _with_more_readers(search: _Search, data: Dataset, affordable: list[Loader], budget: int) -> Plan | None:
    if not affordable or not affordable[-1].readers_setting:
        return None
    largest = affordable[-1]
    present, most = getattr(largest, largest.readers_setting), min(len(data.files), lab_limits.READERS)
    # Not by bisection: a count that doesn't divide the files can do worse than a smaller one.
    for readers in sorted(
        count for count in {*(2**power for power in range(most.bit_length())), most} if present <= count <= most
    ):
        if search.plan(data, largest.with_readers(readers)).mixes_well:
            return search.first_good(
                data,
                [
                    loader.with_readers(readers)
                    for loader in affordable
                    if _fits(data, loader.with_readers(readers), budget)
                ],
            )
    return None
