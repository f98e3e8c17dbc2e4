"""PyTorch's DataLoader, with its sampler, workers and ranks."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.core.findings.deliveries import TRAIN
from pipeline_sim.core.words import Text
from pipeline_sim.lessons.benches.base import Bench, Measure
from pipeline_sim.lessons.benches.staged import MEASURES, StagedRun, shortfall, stage_fields
from pipeline_sim.libraries.torch.deliveries import deliveries
from pipeline_sim.libraries.torch.engine.simulation import simulate_torch
from pipeline_sim.libraries.torch.narration.story import MAX_STAGE_WORK
from pipeline_sim.libraries.torch.scenario import TorchScenario
from pipeline_sim.stage.records import sample_records


def _run(settings: Mapping[str, Any]) -> StagedRun:
    scenario = TorchScenario(**settings)
    trace = simulate_torch(scenario, MAX_STAGE_WORK)
    return StagedRun(scenario, trace, deliveries(trace, sample_records(scenario)), not scenario.doubts())


def _busy_workers(run: StagedRun) -> int:
    training = run.table.split == TRAIN
    busy = set(zip(run.table.rank[training], run.table.worker[training], strict=True))
    return len(busy) if run.trace.scenario.num_workers else 0


TORCH = Bench(
    "torch",
    stage_fields("torch"),
    _run,
    MEASURES
    | {
        "busy_workers": Measure(Text("Workers that make a batch"), _busy_workers),
        "hangs": Measure(Text("Training hangs"), lambda run: bool(run.trace.stuck)),
    },
    views=("remarks", "trouble", "output", "code"),
    shortfall=shortfall,
    library=TorchScenario.library,
)
