"""Findings on the stage: their marks, their sentence, and a cause that has been tried."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.findings.checks import MOST_LOST_NAMED, Kind, find
from pipeline_sim.core.findings.deliveries import Deliveries
from pipeline_sim.core.findings.wording import all_clear, describe
from pipeline_sim.core.payload import Remedy
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import t

S = TypeVar("S", bound=BaseScenario)
_MOST_TRIED = 8  # causes of one finding
_MILD = {Kind.BATCH_OF_ONE, Kind.SHORT_BATCHES}


@dataclass(frozen=True)
class Cause:
    """A guess, which is believed only if its changes make the finding go away. With no remedy, it is meant to be so."""

    because: str
    changes: dict[str, Any]
    remedy: str = ""
    costs: tuple[Kind, ...] = ()  # findings that the changes may bring instead


def chance(setting: str, seed: int | None) -> Iterator[Cause]:
    """Few records have few orders, so a sound shuffle may repeat itself."""
    for other in range(1, 4):
        because = t("With so few records that is chance: another seed does otherwise.")
        yield Cause(because, {setting: ((seed or 0) + other) % 2**31}, costs=tuple(Kind))


class Verdict:
    def __init__(self, table: Deliveries) -> None:
        self.found = find(table)
        self.sentence = describe(self.found[0]) if self.found else all_clear(table)
        self.remedies: list[Remedy] = []
        self.marks = [""] * len(table)
        for finding in reversed(self.found):
            for row in finding.rows.tolist():
                self.marks[row] = finding.kind.value

    def has(self, kind: Kind) -> bool:
        return any(finding.kind is kind for finding in self.found)

    def lines(self) -> list[str]:
        """Return every finding and remedy, for the command line."""
        fixes = [f"{each.happened} {t('Fix: {remedy}', remedy=each.remedy)}." for each in self.remedies]
        return [self.sentence, *map(describe, self.found[1:]), *fixes]

    def lost(self, epochs: Iterable[int]) -> tuple[list[int], int]:
        """Return the first few records that some epochs lack, and how many there are."""
        lacking = [finding.lost[epoch] for epoch in epochs for finding in self.found if epoch in finding.lost]
        first = [record for each in lacking for record in each.first]
        return first[:MOST_LOST_NAMED], sum(each.total for each in lacking)

    def explain(
        self, scenario: S, causes: Callable[[S, Kind], Iterable[Cause]], deliver: Callable[[S], Deliveries]
    ) -> None:
        """Find each finding's cause. One that a remedy has already mended needs no other."""
        kinds = {finding.kind for finding in self.found}
        mended: set[Kind] = set()
        for finding in (finding for finding in self.found if finding.kind not in mended):
            for cause, after in _tried(scenario, causes(scenario, finding.kind), deliver):
                if finding.kind in after or not after <= kinds | _MILD | set(cause.costs):
                    continue
                if cause.remedy:
                    self.remedies.append(Remedy(describe(finding), cause.because, cause.remedy, cause.changes))
                    mended |= kinds - after
                elif finding is self.found[0]:
                    self.sentence = t("{finding} {cause}", finding=self.sentence, cause=cause.because)
                break


def _tried(
    scenario: S, causes: Iterable[Cause], deliver: Callable[[S], Deliveries]
) -> Iterator[tuple[Cause, set[Kind]]]:
    for _, cause in zip(range(_MOST_TRIED), causes, strict=False):
        try:
            yield cause, {finding.kind for finding in find(deliver(replace(scenario, **cause.changes)))}
        except InputError:
            continue  # the changed pipeline can't work, or is too large
