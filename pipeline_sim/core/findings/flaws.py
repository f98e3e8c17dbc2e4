"""The ways in which an order can differ from a full shuffle of the same records.

Each test speaks only if a full shuffle would do as badly less than about once in a thousand times. Its score then says
how much that matters, from 0 to 1.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pipeline_sim.core.caching import cached_property
from pipeline_sim.core.findings.deliveries import Column
from pipeline_sim.core.words import Text

CHANCE = 1e-3
RARE = 3.09  # standard deviations that are exceeded with that chance
VERY_RARE = 4.0  # for figures that are only roughly normal
BASELINE_RECORDS = 50_000  # small data is shuffled several times over, so that the baseline is not one lucky draw
MOST_SHUFFLES = 100
COMPARED_BATCHES, COMPARED_CLASSES = 128, 2000

Namer = Callable[[int], str]


@dataclass(frozen=True)
class Flaw:
    score: float
    reason: Text


def share(value: float) -> str:
    """Round down, so that 89.6% is not shown as the 90% that it failed to reach."""
    return f"{int(value * 100 + 1e-9)}%"


class Cells:
    """How many records of each class are in each batch. Both are numbered without gaps. Empty cells are left out."""

    def __init__(self, labels: Column, batches: Column) -> None:
        self.sizes, self.totals = np.bincount(batches), np.bincount(labels)
        keys = labels.astype(np.int64) * len(self.sizes) + batches
        keys.sort()
        starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
        self.label, self.batch = np.divmod(keys[starts], len(self.sizes))  # class by class, and then in time
        self.count = np.diff(starts, append=len(keys))
        self.records = len(keys)
        self.edges = np.append(0, np.cumsum(self.sizes)) / len(keys)  # the share of the epoch before each batch

    @cached_property
    def is_first(self) -> NDArray[np.bool_]:
        return np.append(True, self.label[1:] != self.label[:-1])

    def per_batch(self, values: NDArray[np.number]) -> float:
        """Average over the batches, leaving out a short last one."""
        return float(values[: -1 if self.sizes[-1] < self.sizes[0] else None].mean())

    @property
    def effective_classes(self) -> float:
        """1 / sum(share ** 2), which counts a class with a token presence as next to nothing."""
        return self.per_batch(self.sizes**2 / np.bincount(self.batch, self.count**2))


def variety(cells: Cells) -> tuple[float, float]:
    """Return a batch's effective classes as a share of a full shuffle's, and how low luck can take that."""
    # Which class has which size makes no difference to the baseline, so runs with other seeds can share one.
    mean, deviation = _shuffled_variety(np.sort(cells.totals).tobytes(), cells.sizes.tobytes())
    return min(1.0, cells.effective_classes / mean), 1 - VERY_RARE * deviation / mean


@lru_cache(maxsize=4)
def _shuffled_variety(totals: bytes, sizes: bytes) -> tuple[float, float]:
    counts = (np.frombuffer(each, np.intp) for each in (totals, sizes))  # as bincount made them
    labels, batches = (np.repeat(np.arange(len(each)), each) for each in counts)
    generator = np.random.default_rng(0)
    shuffles = min(MOST_SHUFFLES, max(1, BASELINE_RECORDS // len(labels)))
    draws = [Cells(generator.permutation(labels), batches).effective_classes for _ in range(shuffles)]
    return float(np.mean(draws)), float(np.std(draws))


def absence(cells: Cells, name: Namer) -> Iterator[Flaw]:
    """Find the longest run of batches that some class is missing from. This is what shows a rare class."""
    batches, lasts = len(cells.sizes), np.append(cells.is_first[1:], True)
    starts = np.concatenate([np.where(cells.is_first, 0, np.roll(cells.batch, 1) + 1), cells.batch[lasts] + 1])
    ends = np.concatenate([cells.batch, np.full(len(cells.totals), batches)])
    labels = np.concatenate([cells.label, cells.label[lasts]])
    lengths = cells.edges[ends] - cells.edges[starts]
    # Any of a class's n + 1 gaps is longer than g with a chance of (1 - g) ** n.
    by_luck = 1 - (CHANCE / len(cells.totals) / (cells.totals + 1)) ** (1 / cells.totals)
    lengths[lengths <= by_luck[labels]] = 0
    if lengths[worst := int(lengths.argmax())]:
        words = {"name": name(int(labels[worst])), "count": int(ends[worst] - starts[worst]), "total": batches}
        if starts[worst] == 0:
            reason = Text(
                "The model sees nothing of class {name} in the first {count:,} of {total:,} batches.", **words
            )
        elif ends[worst] == batches:
            reason = Text("The model sees nothing of class {name} in the last {count:,} of {total:,} batches.", **words)
        else:
            reason = Text(
                "The model sees nothing of class {name} for {count:,} batches in a row, out of {total:,}.", **words
            )
        yield Flaw(1 - float(lengths[worst]), reason)


def drift(cells: Cells, name: Namer) -> Iterator[Flaw]:
    """Find the class that runs furthest ahead of the epoch, or behind it."""
    totals = cells.totals[cells.label]
    come = (np.cumsum(cells.count) - (np.cumsum(cells.totals) - cells.totals)[cells.label]) / totals
    ahead, behind = come - cells.edges[cells.batch + 1], cells.edges[cells.batch] - (come - cells.count / totals)
    distance = np.maximum(ahead, behind)
    explained = _lateness_explained(cells)
    if not explained:  # then some class must stand out alone, by Dvoretzky, Kiefer and Wolfowitz's bound
        distance[2 * totals * distance**2 <= math.log(2 * len(cells.totals) / CHANCE)] = 0
    worst = int((distance * np.sqrt(totals) if explained else distance).argmax())
    if distance[worst] > 0:
        is_ahead = bool(ahead[worst] > behind[worst])
        passed = float(cells.edges[cells.batch[worst] + is_ahead])
        words = {"passed": f"{passed:.0%}", "come": f"{passed + distance[worst] * (1 if is_ahead else -1):z.0%}"}
        reason = Text(
            "When {passed} of the epoch is over, the model has seen {come} of the records in class {name}.",
            name=name(int(cells.label[worst])),
            **words,
        )
        furthest = 1 - totals[worst] / cells.records  # as when the class comes first or last
        yield Flaw(max(0.0, 1 - float(distance[worst] / furthest)), reason)


def _lateness_explained(cells: Cells) -> bool:
    """Say whether a record's class tells how late it comes, by Kruskal and Wallis's test. It needs few records."""
    lateness = (cells.edges[:-1] + cells.edges[1:] - 1) / 2
    between = (np.bincount(cells.label, cells.count * lateness[cells.batch]) ** 2 / cells.totals).sum()
    freedom = len(cells.totals) - 1
    return bool(
        (cells.records - 1) * between > freedom * _chi_squared(freedom, RARE) * (cells.sizes * lateness**2).sum()
    )


def _chi_squared(freedom: int, deviations: float) -> float:
    """Return a high quantile of chi-squared over its degrees of freedom, as Wilson and Hilferty approximate it."""
    spread = 2 / (9 * freedom)
    return float((1 - spread + deviations * spread**0.5) ** 3)


def resemblance(cells: Cells) -> Iterator[Flaw]:
    """Find batches that favour the same classes as each other, however varied each one is."""
    chosen = np.random.default_rng(0).permutation(len(cells.sizes))[:COMPARED_BATCHES]
    row_of = np.full(len(cells.sizes), -1)
    row_of[chosen] = np.arange(len(chosen))
    kept = row_of[cells.batch] >= 0
    counts = np.zeros((len(chosen), min(len(cells.totals), COMPARED_CLASSES)))
    np.add.at(counts, (row_of[cells.batch[kept]], cells.label[kept] % COMPARED_CLASSES), cells.count[kept])
    counts = counts[:, counts.any(axis=0)]
    batches, freedom = len(counts), counts.shape[1] - 1
    if batches < 8 or not freedom:
        return
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    surprise = (counts - expected) / np.sqrt(expected)
    likeness = np.einsum("ic,jc->ij", surprise, surprise)[np.triu_indices(batches, 1)]
    by_luck = freedom * (1 + freedom / batches**2)  # the mean square after a full shuffle
    if (found := float(np.mean(likeness**2))) > 2 * by_luck * _chi_squared(freedom * (batches - 1), VERY_RARE) ** 2:
        excess = math.sqrt(found - by_luck) * batches / counts.sum()
        yield Flaw(1 / (1 + excess), Text("Batches resemble one another: the same classes keep coming together."))


class Neighbours:
    """How many batches after a record comes the one that follows it on disk."""

    def __init__(self, records: Column, batches: Column) -> None:
        batch_of = np.full(records.max() + 1, -1, dtype=np.int32)
        batch_of[records] = batches
        sizes, count = np.bincount(batches), len(records)
        delays = np.diff(batch_of)[(batch_of[1:] >= 0) & (batch_of[:-1] >= 0)]
        self._pairs, self._zero = len(delays), len(sizes)
        self._shares = np.bincount(delays + self._zero, minlength=2 * self._zero) / max(1, len(delays))
        self._together = float((sizes * (sizes - 1)).sum()) / max(1, count * (count - 1))  # after a full shuffle
        self._at_any_other = float((sizes**2).sum()) / max(1, count * (count - 1))  # at most

    @property
    def parted(self) -> float:
        return _spared(float(self._shares[self._zero]), self._together)

    def flaws(self) -> Iterator[Flaw]:
        if self._surprise(float(self._shares[self._zero]), self._together) > -math.log(CHANCE):
            yield Flaw(self.parted, Text("Records that are neighbours on disk keep landing in the same batch."))
        commonest = int(self._shares.argmax())
        found, delay = float(self._shares[commonest]), commonest - self._zero
        if delay and self._surprise(found, self._at_any_other) > math.log(len(self._shares) / CHANCE):
            reason = Text(
                "Batches resemble one another: for {share} of the records, the next one on disk comes exactly "
                "{delay:+,} batches away.",
                share=share(found),
                delay=delay,
            )
            yield Flaw(_spared(found, self._at_any_other), reason)

    def _surprise(self, found: float, expected: float) -> float:
        """Return minus the logarithm of Chernoff's bound on the chance of so large a share."""
        if not 0 < expected < found:
            return 0
        sides = (found, expected), (1 - found, 1 - expected)
        return self._pairs * sum(seen * math.log(seen / due) for seen, due in sides if seen)


def _spared(found: float, expected: float) -> float:
    return min(1.0, (1 - found) / (1 - expected)) if expected < 1 else 1.0


def follows_the_disk(records: Column) -> bool:
    """Say whether any trace of the order on disk is left: a trend, or neighbours that stay close on either side."""
    on_disk = np.argsort(records)
    middle = np.arange(len(records)) - (len(records) - 1) / 2
    place_out, place_on_disk = middle[on_disk], np.empty_like(middle)
    place_on_disk[on_disk] = middle
    pairs = (middle, place_out), (place_out[1:], place_out[:-1]), (place_on_disk[1:], place_on_disk[:-1])
    limit = (RARE + 0.5) * np.einsum("i,i", middle, middle) / math.sqrt(len(records) - 1)  # six ways to fail
    return any(abs(np.einsum("i,i", *pair)) > limit for pair in pairs)
