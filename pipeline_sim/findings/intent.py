"""What a scenario means to happen, as keywords for `Deliveries`. The stage and the lab both use these."""

from typing import Any

from pipeline_sim.findings.deliveries import TRAIN, VALIDATION
from pipeline_sim.scenario import ChainScenario, TorchScenario, ops


def chain_intent(scenario: ChainScenario) -> dict[str, Any]:
    repeating = [
        VALIDATION if branch == "validation" else TRAIN
        for branch, chain in scenario.branches.items()
        if any(isinstance(op, ops.Repeat) and op.count != 1 for op in scenario.ops + chain)
    ]
    return {
        "records": scenario.total,
        "epochs": scenario.epochs,
        "ranks": 1 + scenario.has_workers,
        "steps_per_epoch": scenario.steps_per_epoch,
        "repeating": tuple(repeating),
        "cut_short": bool(scenario.steps_per_epoch) or any(map(scenario.endless, scenario.branches)),
    }


def torch_intent(scenario: TorchScenario) -> dict[str, Any]:
    return {
        "records": scenario.total,
        "epochs": scenario.epochs,
        "ranks": scenario.world_size,
        "in_step": True,
        "workers": scenario.num_workers if scenario.reads_files else 0,
        "batch_size": scenario.batch_size,
    }
