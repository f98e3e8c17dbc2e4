"""Puts a DataLoader's story together."""

from collections.abc import Iterator

from pipeline_sim.core.findings.checks import Kind
from pipeline_sim.core.findings.deliveries import Deliveries
from pipeline_sim.core.payload import Delivery, Round, Story, Trouble
from pipeline_sim.core.phrases import one_possible_order
from pipeline_sim.core.records import Records
from pipeline_sim.core.verdict import Verdict
from pipeline_sim.core.words import t
from pipeline_sim.libraries.torch import download
from pipeline_sim.libraries.torch.causes import RESUMED, suspects
from pipeline_sim.libraries.torch.deliveries import deliveries, rows
from pipeline_sim.libraries.torch.engine.simulation import TorchTrace, simulate_torch
from pipeline_sim.libraries.torch.narration import resuming
from pipeline_sim.libraries.torch.narration.sentences import Narrator
from pipeline_sim.libraries.torch.narration.stations import stations
from pipeline_sim.libraries.torch.narration.steps import TorchSteps
from pipeline_sim.libraries.torch.scenario import TorchScenario

MAX_STAGE_WORK = 3000
ONE_VALUE = "ValueError: Expected more than 1 value per channel when training"


def narrate(scenario: TorchScenario, records: Records) -> Story:
    trace = simulate_torch(scenario, MAX_STAGE_WORK)
    steps, verdict = TorchSteps(trace, records), judge(trace, records, MAX_STAGE_WORK)
    rounds = [*_rounds(trace, steps, verdict, records), *resuming.rounds(trace, steps)]
    return Story(
        stations=list(stations(scenario, steps)),
        tokens=steps.script.tokens,
        steps=steps.script.steps,
        places=steps.script.places,
        rounds=rounds,
        code=download.code(trace, records),
        exact=not scenario.doubts(),
        fidelity=fidelity(scenario),
        verdict=verdict.sentence,
        remarks=[*_remarks(scenario), *resuming.remarks(trace)],
        idle=_idle(scenario),
        trouble=_trouble(trace, verdict),
        lanes=[t("rank {number}", number=rank) for rank in range(scenario.world_size)],
        unfinished=bool(trace.stuck),
    )


def judge(trace: TorchTrace, records: Records, limit: int) -> Verdict:
    def deliver(changed: TorchScenario) -> Deliveries:
        return deliveries(simulate_torch(changed, limit, False), records)

    verdict = Verdict(deliveries(trace, records))
    verdict.explain(trace.scenario, suspects, deliver)
    if trace.scenario.restores != "everything" and (difference := resuming.difference(trace)):
        verdict.blame(difference, trace.scenario, [RESUMED], deliver)
    return verdict


def fidelity(scenario: TorchScenario) -> tuple[str, str]:
    if doubts := scenario.doubts():
        return one_possible_order(doubts)
    if scenario.crop == "torch" and not scenario.seeds_globally:
        return t("PyTorch's exact order"), t(
            "The real crops would differ from these, because torch.manual_seed is never called."
        )
    return t("PyTorch's exact order"), ""


def _remarks(scenario: TorchScenario) -> Iterator[str]:
    if scenario.num_workers and (scenario.slow_worker or 0) >= scenario.num_workers:
        yield t("No worker is slow here: they are numbered from 0 to {last}.", last=scenario.num_workers - 1)


def _trouble(trace: TorchTrace, verdict: Verdict) -> Trouble | None:
    if not verdict.faults:
        return None
    if trace.stuck:
        return Trouble(t("Training stands still, until PyTorch gives up waiting."), [], verdict.faults)
    if verdict.found and verdict.found[0].kind is Kind.BATCH_OF_ONE:
        return Trouble(t("If the model has a BatchNorm1d:"), [ONE_VALUE], verdict.faults, ends_normally=False)
    return Trouble("", [], verdict.faults)


def _rounds(trace: TorchTrace, steps: TorchSteps, verdict: Verdict, records: Records) -> Iterator[Round]:
    narrator, scenario = Narrator(trace, records), trace.scenario
    marks = {sample: mark for (sample, _), mark in zip(rows(trace, records), verdict.marks, strict=True)}
    for loops, end in zip(zip(*trace.loops, strict=True), steps.ends, strict=False):
        for rank, loop in enumerate(loops):
            got = [
                Delivery(steps.arrivals[task], [*map(steps.token, task.samples)], [marks[x] for x in task.samples])
                for task in loop.tasks
                if task in steps.arrivals
            ]
            ends_epoch = not loop.stopped and (loop.split == "validation" or not scenario.held_out)
            is_last = ends_epoch and rank == scenario.world_size - 1
            yield Round(narrator.destination(loop, rank), got, end, *verdict.lost([loop.epoch] if is_last else []))


def _idle(scenario: TorchScenario) -> dict[str, str]:
    in_order = t(
        "Batches are delivered in the order in which they were asked for, whoever makes them and however fast."
    )
    reasons = dict.fromkeys(("prefetch_factor", "slow_worker"), in_order)
    if not scenario.reads_files:
        reasons["persistent_workers"] = in_order
        reasons["num_workers"] = t(
            "The sampler picks the order, whoever makes the batches. But if __getitem__ draws from torch, going "
            "from no workers to some can change the order of later epochs."
        )
    if scenario.reads_files or scenario.sampler == "sequential":
        reasons |= dict.fromkeys(("seed", "reseed"), t("Nothing shuffles the records."))
    return reasons
