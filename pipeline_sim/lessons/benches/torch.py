"""PyTorch's DataLoader, with its sampler, workers and ranks."""

from collections.abc import Mapping
from itertools import combinations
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


def _last_file_share(run: StagedRun) -> int | None:
    trained = [record for batch in run.batches for record in batch]
    first = run.scenario.total - run.scenario.files[-1]
    return round(100 * sum(record >= first for record in trained) / len(trained)) if trained else None


TORCH = Bench(
    "torch",
    stage_fields("torch"),
    _run,
    MEASURES
    | {
        "busy_workers": Measure(Text("Workers that make a batch"), _busy_workers),
        "different": Measure(
            Text("Different records trained on"), lambda run: len({record for batch in run.batches for record in batch})
        ),
        "last_file_share": Measure(Text("The last file's share of training, in %"), _last_file_share),
        "ranks_alike": Measure(
            Text("Two ranks get the same batches"), lambda run: any(a == b for a, b in combinations(run.trace.ranks, 2))
        ),
        "as_never_stopped": Measure(
            Text("The batches are those of a run that was never stopped"),
            lambda run: run.trace.ranks == run.trace.never_stopped.ranks,
        ),
        "hangs": Measure(Text("Training hangs"), lambda run: bool(run.trace.stuck)),
    },
    views=("remarks", "trouble", "output", "code"),
    shortfall=shortfall,
    library=TorchScenario.library,
)
