"""The smallest settings that mix some data well within a memory budget, found by trying them."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from statistics import mean, stdev

from pipeline_sim.core import lab_limits
from pipeline_sim.core.findings.mixing import WELL_MIXED
from pipeline_sim.core.loader import Loader
from pipeline_sim.libraries.registry import LOADERS
from pipeline_sim.shuffle.lab_data import Dataset
from pipeline_sim.shuffle.measures import Measures, measure
from pipeline_sim.shuffle.sweeps import Progress, with_seeds

QUICK_SEEDS = 3  # enough to find roughly where mixing becomes good
FEWEST_SEEDS, MOST_SEEDS = 8, 200  # to confirm it. Large data gets fewer
RECORDS_TRIED = 4_000_000
MARGIN = 3.5  # standard deviations over the seeds, by which the mixing must clear the mark
ROUND_SIZES = sorted({int(digits * 10**power) for power in range(8) for digits in (1, 1.5, 2, 3, 4, 5, 7)})


@dataclass(frozen=True)
class Plan:
    loader: Loader
    measures: Measures  # with the worst of the seeds tried
    mixes_well: bool  # with every seed, and not by luck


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
    """Advise on a loader's buffer and readers. `budget` is in bytes; the loader's other settings are kept.

    Readers that race can't be relied on to mix, so `more_readers` may then be another loader.
    """
    search = _Search(progress)
    candidates = _buffers(data, loader, budget)
    affordable = [each for each in candidates if _fits(data, each, budget)]
    if enough := search.first_good(data, affordable):
        return Advice(enough)
    return Advice(
        largest=search.confirmed(data, affordable[-1]) if affordable else None,
        more_readers=_with_more_readers(search, data, _taking_turns(loader), budget),
        shuffled_once=search.first_good(data.shuffled_once(), affordable),
        unlimited=search.first_good(data, [each for each in candidates if each not in affordable]),
    )


class _Search:
    def __init__(self, progress: Progress | None) -> None:
        self.progress = progress
        self.tries = 0
        self.plan = cache(self._try)

    def _try(self, data: Dataset, loader: Loader, seeds: int) -> Plan:
        found = []
        for seeded in with_seeds(loader, seeds):
            found += [measure(data, each) for each in dict.fromkeys([seeded.least_lucky(), seeded])]
            self.tries += 1
            if self.progress:
                self.progress(1 - 0.985**self.tries)  # how many tries it will take is not known beforehand
            if found[-1].full_shuffle or any(measures.grade != "well" for measures in found):
                break
        worst = min(found, key=lambda measures: (measures.grade == "well", measures.mixing))
        return Plan(loader, worst, worst.grade == "well" and (seeds == QUICK_SEEDS or _has_margin(found)))

    def confirmed(self, data: Dataset, loader: Loader) -> Plan:
        if not (quick := self.plan(data, loader, QUICK_SEEDS)).mixes_well:
            return quick
        work = data.records * (loader.epochs if loader.epochs_overlap else 1)
        return self.plan(data, loader, min(MOST_SEEDS, max(FEWEST_SEEDS, RECORDS_TRIED // work)))

    def first_good(self, data: Dataset, loaders: list[Loader]) -> Plan | None:
        """Bisect loaders that are listed from weakest to strongest, then go on until one holds with many seeds."""
        found = bisect_left(loaders, True, key=lambda loader: self.plan(data, loader, QUICK_SEEDS).mixes_well)
        plans = (self.confirmed(data, loader) for loader in loaders[found:])
        return next((plan for plan in plans if plan.mixes_well), None)


def _has_margin(found: list[Measures]) -> bool:
    """A few seeds that all pass, but only just, promise little about the next. Small data gets more seeds."""
    if len(found) >= MOST_SEEDS or found[-1].full_shuffle or found[-1].well_from < WELL_MIXED:
        return True
    mixing = [measures.mixing for measures in found]
    return mean(mixing) - MARGIN * stdev(mixing) >= WELL_MIXED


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


def _taking_turns(loader: Loader) -> Loader:
    """Return the loader itself or, if its readers race, one whose readers take exact turns."""
    if not loader.readers_race:
        return loader
    kind = next(kind for kind in LOADERS.values() if kind.readers_setting and not kind.readers_race)
    return kind(**{name: getattr(loader, name) for name in Loader.fields()})


def _with_more_readers(search: _Search, data: Dataset, loader: Loader, budget: int) -> Plan | None:
    if not loader.readers_setting:
        return None
    buffers = _buffers(data, loader, budget)
    present, most = getattr(loader, loader.readers_setting), min(len(data.files), lab_limits.READERS)
    # Not by bisection: a count that doesn't divide the files can do worse than a smaller one.
    for readers in sorted({*(2**power for power in range(most.bit_length())), most}):
        wider = [each.with_readers(readers) for each in buffers if _fits(data, each.with_readers(readers), budget)]
        if readers >= present and wider and search.confirmed(data, wider[-1]).mixes_well:
            return search.first_good(data, wider)
    return None
