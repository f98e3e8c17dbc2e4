"""All that can be said about a pasted program: its run, its faults, their fixes, and how sure each is."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pipeline_sim.core.caching import cached_property
from pipeline_sim.core.errors import ImpossibleSettings, InputError
from pipeline_sim.core.findings.checks import Kind, find
from pipeline_sim.core.findings.wording import describe
from pipeline_sim.core.mistakes import MISTAKES
from pipeline_sim.core.scenario import BaseScenario
from pipeline_sim.core.verdict import Suspect, Verdict
from pipeline_sim.core.words import t
from pipeline_sim.engine import simulate
from pipeline_sim.libraries.queues import causes as trouble
from pipeline_sim.libraries.queues import deliveries as queue_deliveries
from pipeline_sim.libraries.queues.narration import story as queue_telling
from pipeline_sim.libraries.queues.scenario import QueueScenario
from pipeline_sim.libraries.tf_data import causes as chain_causes
from pipeline_sim.libraries.tf_data.engine.simulation import simulate_chain
from pipeline_sim.libraries.tf_data.narration import story as chain_telling
from pipeline_sim.libraries.tf_data.scenario import ChainScenario
from pipeline_sim.libraries.torch.engine.simulation import simulate_torch
from pipeline_sim.libraries.torch.narration import story as torch_telling
from pipeline_sim.libraries.torch.scenario import TorchScenario
from pipeline_sim.pasted import describing, measuring, patches, scaling
from pipeline_sim.pasted.describing.description import Description
from pipeline_sim.pasted.describing.tf_data import shuffling_apart
from pipeline_sim.pasted.loops import loops_of
from pipeline_sim.pasted.problems import Problem, from_the_code, wasted
from pipeline_sim.pasted.python.run import Caveat, Tone
from pipeline_sim.pasted.reading import Transcript, numbers, read
from pipeline_sim.stage.records import sample_records
from pipeline_sim.stage.staging import check_fits

# These come and go with the exact number of records, so they say nothing about data of another size.
_BY_SIZE = {
    Kind.NOTHING, Kind.UNEVEN_RANKS, Kind.COUNTED_TWICE, Kind.RAN_OUT, Kind.LOST, Kind.IDLE_WORKERS,
    Kind.BATCH_OF_ONE, Kind.SHORT_BATCHES,
}  # fmt: skip
_MOST_PATCHED = 3


class Explanation:
    def __init__(
        self, text: str, files: tuple[int, ...] | None = None, world_size: int | None = None, by_class: bool = False
    ) -> None:
        self._asked = files, world_size, by_class
        self.reading: Transcript = read(text, files, world_size)
        self.description: Description = describing.describe(self.reading)
        self.values: dict[str, Any] = self.description.values | {"data": "by_class" if by_class else "cifar10"}
        if self.description.kind is QueueScenario and not (self.values["num_epochs"] or self.values["max_batches"]):
            self.values["max_batches"] = 20
        self.refusal = ""  # why there is nothing for the stage
        self.impossible = False  # the library itself refuses it
        self.scenario: BaseScenario | None = None
        self.scaled: list[str] = []
        self.resized = False
        self._fit_the_stage()

    @property
    def notes(self) -> list[Caveat]:
        skipped = (Tone.LONG,) if self.description.kind is QueueScenario else ()
        notes = [note for note in self.reading.notes + self.description.notes if note.tone not in skipped]
        return sorted(notes, key=lambda note: note.line)

    def has(self, *tones: Tone) -> bool:
        return any(note.tone in tones for note in self.notes)

    def _fit_the_stage(self) -> None:
        small = sum(self.values["files"]) <= scaling.MOST_AS_IT_IS and not (
            self.has(Tone.SIZE) and sum(self.values["files"]) > 48
        )
        attempts = [self.values, scaling.shortened(self.values)] * small
        for values in (
            *attempts,
            scaling.scaled(replace(self.description, values=self.values), not self.has(Tone.SIZE)),
        ):
            try:
                scenario = self.description.kind(**shuffling_apart(values))
                check_fits(scenario)
                self._verdict = _judge(scenario)
            except InputError as error:
                if isinstance(error, ImpossibleSettings) and self.description.kind is QueueScenario:
                    self.refusal, self.impossible = str(error), True
                    return
                self.refusal = t("The stage can't draw this pipeline. {problem}", problem=error)
            else:
                self.scenario, self.refusal = scenario, ""
                self.scaled = scaling.changes(self.values, values)
                self.resized = not any(values is each for each in attempts)
                return

    @cached_property
    def stage_is_the_program(self) -> bool:
        """Say whether the scenario delivers just what the program's own loops got."""
        scenario = self.scenario
        if scenario is None or self.resized or isinstance(scenario, QueueScenario):
            return isinstance(scenario, QueueScenario) and not self.scaled
        every = [loops_of(run) for run in self.reading.runs if run.passes]
        if isinstance(scenario, TorchScenario):
            drawn = simulate_torch(scenario, events=False).ranks
        else:
            assert isinstance(scenario, ChainScenario)
            epochs = simulate_chain(scenario, events=False).epochs
            drawn = [
                [epoch.get(branch, []) for epoch in epochs] for branch in scenario.branches if branch != "validation"
            ]
        return drawn == [[numbers(each.batches) for each in loops.training][: scenario.epochs] for loops in every]

    @cached_property
    def problems(self) -> list[Problem]:
        found = self.unpatched()
        for problem in found[:_MOST_PATCHED]:
            if problem.changes:
                problem.fixed = patches.patched(self.reading.code, self.description, problem.changes)
            if problem.fixed and not self._mends(problem.fixed, problem):
                problem.fixed = None
        return found

    def _mends(self, code: str, problem: Problem) -> bool:
        try:
            after = Explanation(code, *self._asked)
        except InputError:
            return False
        new_doubts = after.has(Tone.UNREAD) and not self.has(Tone.UNREAD)
        return not (new_doubts or after.impossible) and problem.key not in [each.key for each in after.unpatched()]

    def unpatched(self) -> list[Problem]:
        if isinstance(self.scenario, QueueScenario):
            return list(self._queue_problems(self.scenario))
        if self.description.kind is QueueScenario:
            return []
        on_stage = {problem.key: problem for problem in self._staged_problems()}
        found = [*wasted(self.reading)]
        if self.has(Tone.LONG) or (self.reading.runs[0].passes[0].batches == [] and self.has(Tone.UNREAD)):
            found += [] if self.description.places.get("borrowed") and not self.has(Tone.UNREAD) else on_stage.values()
        else:
            measured = {each.kind: describe(each) for each in find(measuring.deliveries(self.reading))}
            if lacking := measuring.never_delivered(self.reading):
                words = dict(zip(("name", "count", "total"), lacking, strict=True))
                measured[Kind.LOST] = t("{name} never delivers {count:,} of its {total:,} records.", **words)
            # Only the stage knows the classes, and which worker made each batch.
            more = {
                Kind.WEAK_MIXING,
                Kind.SAME_AUGMENTATION,
                *[Kind.LOST, Kind.IDLE_WORKERS] * self.stage_is_the_program,
            }
            measured |= {Kind(key): each.seen for key, each in on_stage.items() if key in more - measured.keys()}
            for kind in sorted(measured, key=list(Kind).index):
                problem = replace(on_stage.get(kind, Problem(kind, "")), seen=measured[kind])
                follows_from_another = kind in on_stage and not problem.because and any(each.remedy for each in found)
                if not (follows_from_another and kind in (Kind.LOST, Kind.SHORT_BATCHES)):
                    found.append(problem)
        for problem in from_the_code(self.reading, self.description):
            found = [each for each in found if each.seen != problem.seen and each.key != problem.key] + [problem]
        unknown = _BY_SIZE if self.has(Tone.SIZE, Tone.UNREAD) else set()
        if any(each.feed.overlaps for each in loops_of(self.reading.runs[0]).training):
            unknown = unknown | {Kind.DUPLICATES, Kind.EARLY_REPEATS}
        return sorted((each for each in found if each.key not in unknown), key=lambda each: not each.grave)

    def _staged_problems(self) -> Iterator[Problem]:
        if self.scenario is None:
            return
        verdict = self._verdict
        kept_by_scaling = {Kind.BATCH_OF_ONE, Kind.RAN_OUT}
        for finding in verdict.found:
            if self.resized and finding.kind in _BY_SIZE - kept_by_scaling:
                continue
            problem = Problem(finding.kind, describe(finding), counts=bool(finding.figures))
            if remedy := next((each for each in verdict.faults if each.seen == problem.seen), None):
                fix = next(each for each in remedy.fixes if each.changes or each is remedy.fixes[-1])
                problem.because, problem.remedy, problem.changes = remedy.cause, fix.action, fix.changes
            elif finding is verdict.found[0]:
                problem.because = verdict.sentence.removeprefix(problem.seen).strip()
            if isinstance(self.scenario, ChainScenario) and problem.changes:
                self._at_real_size(problem, finding.kind)
            yield problem

    def _at_real_size(self, problem: Problem, kind: Kind) -> None:
        problem.changes = {}
        with suppress(InputError):
            for cause in chain_causes.suspects(ChainScenario(**scaling.shortened(self.values)), kind):
                if isinstance(cause, Suspect) and str(MISTAKES[cause.mistake].cause) == problem.because:
                    problem.changes = cause.changes
                    return

    def _queue_problems(self, scenario: QueueScenario) -> Iterator[Problem]:
        trace, records = simulate(scenario), sample_records(scenario)
        for remedy in trouble.faults(trace, records, self._verdict):
            key = next(iter(remedy.fixes[0].changes))
            if key != "allow_smaller_final_batch" or not (self.scaled or self.has(Tone.SIZE)):
                yield Problem(key, "", remedy.cause, remedy.fixes[0].action, remedy.fixes[0].changes)
        if self._verdict.has(Kind.WEAK_MIXING):
            yield Problem(
                Kind.WEAK_MIXING, next(describe(each) for each in self._verdict.found if each.kind is Kind.WEAK_MIXING)
            )

    @property
    def headline(self) -> str:
        """It never calls a pipeline sound past a line that wasn't understood."""
        lines = ", ".join(
            map(str, sorted({note.line for note in self.notes if note.tone is Tone.UNREAD and note.line}))
        )
        if self.has(Tone.UNREAD):
            if self.problems:
                return t("Not all is understood (line {lines}). If that changes nothing, this goes wrong:", lines=lines)
            return t("I can't tell whether this is sound, because not all is understood (line {lines}).", lines=lines)
        if self.impossible or any(problem.grave for problem in self.problems):
            return ""
        if not self.scenario and self.has(Tone.LONG):
            return t("I can't tell whether this is sound.")
        if self.problems:
            return ""
        if self.scaled or self.has(Tone.SIZE, Tone.LONG):
            return t("No fault shows on stand-in data. One that depends on the real size may still be there.")
        if self.has(Tone.CHANCE):
            return t("No fault shows in this run, on the assumptions below.")
        return t("No fault shows in this run.")

    @property
    def exact(self) -> bool:
        """Say whether what the program is said to receive is what it really would."""
        return self.fidelity[0] if self.description.kind is QueueScenario else self.reading.exact

    @property
    def fidelity(self) -> tuple[bool, str, str]:
        """Return whether the stage's order is exact, a verdict on it, and the reason."""
        certain = all(note.tone is Tone.ASSUMED for note in self.notes)
        if isinstance(self.scenario, QueueScenario):
            certain &= not self.scenario.doubts()
        if certain and self.stage_is_the_program:
            slow = t("It holds for a trainer that is slower than the readers.")
            return True, t("Your program's exact order"), slow if isinstance(self.scenario, QueueScenario) else ""
        if certain and not self.resized and not isinstance(self.scenario, QueueScenario):
            return (
                False,
                t("One possible order"),
                t("The stage draws the nearest pipeline. Your program's own order is listed below."),
            )
        reasons = [str(note.text) for note in self.notes if note.tone is not Tone.ASSUMED]
        return False, t("One possible order"), reasons[0] if reasons else ""


def _judge(scenario: BaseScenario) -> Verdict:
    """Refuse what the stage would refuse, and else return its verdict."""
    records = sample_records(scenario)
    if isinstance(scenario, QueueScenario):
        queue_telling.check_work(scenario)
        return Verdict(queue_deliveries.deliveries(simulate(scenario), records))
    if isinstance(scenario, ChainScenario):
        limit = chain_telling.MAX_STAGE_REQUESTS
        return chain_telling.judge(simulate_chain(scenario, limit, False), records, limit)
    assert isinstance(scenario, TorchScenario)
    limit = torch_telling.MAX_STAGE_WORK
    return torch_telling.judge(simulate_torch(scenario, limit, False), records, limit)
