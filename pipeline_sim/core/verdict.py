"""Findings on the stage: their marks, their sentence, and the mistake behind each, once its fix has been tried."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TypeVar

from pipeline_sim.core.errors import InputError
from pipeline_sim.core.findings.checks import MOST_LOST_NAMED, Finding, Kind, find
from pipeline_sim.core.findings.deliveries import Deliveries
from pipeline_sim.core.findings.wording import all_clear, describe
from pipeline_sim.core.mistakes import MISTAKES
from pipeline_sim.core.payload import Fault, OfferedFix
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.words import t

S = TypeVar("S", bound=BaseScenario)
ANYTHING = tuple(Kind)
_MOST_TRIED = 10  # suspects for one finding
_MILD = {Kind.BATCH_OF_ONE, Kind.SHORT_BATCHES, Kind.DRAWN_BY_WEIGHT}


@dataclass(frozen=True)
class Suspect:
    """An entry of the catalogue, which is blamed only if its fix makes the finding go away."""

    mistake: str
    changes: dict[str, Any]  # none for a fix that the stage can't run, which is offered in words
    fix: str = ""  # its name in the entry
    may_bring: tuple[Kind, ...] = ()  # findings that are accepted in its place


@dataclass(frozen=True)
class Innocent:
    """A reason that is no mistake, such as a take that is meant to leave records out. It is tried in the same way."""

    because: str
    changes: dict[str, Any]


def chance(setting: str, seed: int | None) -> Iterator[Innocent]:
    """Few records have few orders, so a sound shuffle may repeat itself."""
    for other in range(1, 4):
        because = t("With so few records that is chance: another seed does otherwise.")
        yield Innocent(because, {setting: ((seed or 0) + other) % 2**31})


class Verdict:
    def __init__(self, table: Deliveries) -> None:
        self.found = find(table)
        self.sentence = describe(self.found[0]) if self.found else all_clear(table)
        self.faults: list[Fault] = []
        self.marks = [""] * len(table)
        for finding in reversed(self.found):
            for row in finding.rows.tolist():
                self.marks[row] = finding.kind.value

    def has(self, kind: Kind) -> bool:
        return any(finding.kind is kind for finding in self.found)

    def lines(self) -> list[str]:
        """Return every finding and fix, for the command line."""
        return [self.sentence, *map(describe, self.found[1:]), *map(str, self.faults)]

    def lost(self, epochs: Iterable[int]) -> tuple[list[int], int]:
        """Return the first few records that some epochs lack, and how many there are."""
        lacking = [finding.lost[epoch] for epoch in epochs for finding in self.found if epoch in finding.lost]
        first = [record for each in lacking for record in each.first]
        return first[:MOST_LOST_NAMED], sum(each.total for each in lacking)

    def explain(
        self,
        scenario: S,
        suspects: Callable[[S, Kind], Iterable[Suspect | Innocent]],
        deliver: Callable[[S], Deliveries],
    ) -> None:
        """Find the mistake behind each finding. One that an earlier fix has mended needs no other."""
        mended: set[Kind] = set()
        for finding in (finding for finding in self.found if finding.kind not in mended):
            working: list[tuple[Suspect, list[Finding]]] = []
            for suspect in islice(suspects(scenario, finding.kind), _MOST_TRIED):
                if working and not _is_another_fix(suspect, [each for each, _ in working]):
                    continue
                after = _findings_after(scenario, suspect.changes, deliver)
                if after is None or not self._mends(suspect, finding, after):
                    continue
                if isinstance(suspect, Innocent):
                    if finding is self.found[0]:
                        self.sentence = t("{finding} {cause}", finding=self.sentence, cause=suspect.because)
                    break
                working.append((suspect, after))
            if working:
                self._add_fault(describe(finding), scenario.library, working)
                mended |= _kinds(self.found) - _kinds(working[0][1]) | {finding.kind}

    def blame(self, seen: str, scenario: S, suspects: Iterable[Suspect], deliver: Callable[[S], Deliveries]) -> None:
        """Add a mistake that is certain without a finding. Its fixes are run only to learn what they cost."""
        tried = [(suspect, _findings_after(scenario, suspect.changes, deliver)) for suspect in suspects]
        working = [(suspect, after) for suspect, after in tried if after is not None]
        if working and all(fault.mistake != working[0][0].mistake for fault in self.faults):
            self._add_fault(seen, scenario.library, working)

    def _mends(self, suspect: Suspect | Innocent, finding: Finding, after: list[Finding]) -> bool:
        # Padding to equal shares is what a sound sampler does, so it doesn't keep duplicates from being mended.
        left = _kinds(each for each in after if finding.slight or not (each.slight and each.kind is Kind.DUPLICATES))
        accepted = suspect.may_bring if isinstance(suspect, Suspect) else ANYTHING
        return finding.kind not in left and left <= _kinds(self.found) | _MILD | set(accepted)

    def _add_fault(self, seen: str, library: str, working: list[tuple[Suspect, list[Finding]]]) -> None:
        mistake, fixes = MISTAKES[working[0][0].mistake], []
        for suspect, after in sorted(working, key=lambda each: _most_lost(each[1])):
            fix = mistake.fix(library, suspect.fix)
            cost = self._cost(after) or str(fix.cost if suspect.changes else fix.detail)
            fixes.append(OfferedFix(str(fix.action), suspect.changes, cost))
        self.faults.append(Fault(mistake.name, seen, str(mistake.cause), fixes))

    def _cost(self, after: list[Finding]) -> str:
        """Say what a fix leaves worse than it was."""
        costs = []
        for finding in after:
            if finding.kind is Kind.LOST and _most_lost(after) > _most_lost(self.found):
                words = {"count": _most_lost(after), "total": finding.figures["total"]}
                costs.append(t("An epoch then leaves out {count:,} of the {total:,} records.", **words))
            elif not (self.has(finding.kind) or finding.slight):
                costs.append(t("This is then left to fix: {finding}", finding=describe(finding)))
        return " ".join(costs)


def _is_another_fix(suspect: Suspect | Innocent, known: list[Suspect]) -> bool:
    return (
        isinstance(suspect, Suspect)
        and suspect.mistake == known[0].mistake
        and all(suspect.fix != each.fix for each in known)
    )


def _findings_after(scenario: S, changes: dict[str, Any], deliver: Callable[[S], Deliveries]) -> list[Finding] | None:
    """Return None if the changed pipeline can't work, or is too large."""
    with suppress(InputError):
        return find(deliver(replace(scenario, **changes))) if changes else []
    return None


def _kinds(findings: Iterable[Finding]) -> set[Kind]:
    return {finding.kind for finding in findings}


def _most_lost(findings: list[Finding]) -> int:
    return max((lacking.total for finding in findings for lacking in finding.lost.values()), default=0)
