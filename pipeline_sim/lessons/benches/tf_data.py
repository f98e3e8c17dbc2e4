"""A chain of tf.data ops."""

from collections.abc import Mapping
from typing import Any

from pipeline_sim.core.words import Text
from pipeline_sim.lessons.benches.base import Bench, Measure
from pipeline_sim.lessons.benches.staged import MEASURES, StagedRun, shortfall, stage_fields
from pipeline_sim.libraries.tf_data.deliveries import deliveries
from pipeline_sim.libraries.tf_data.engine.simulation import simulate_chain
from pipeline_sim.libraries.tf_data.narration.story import MAX_STAGE_REQUESTS
from pipeline_sim.libraries.tf_data.scenario import ChainScenario
from pipeline_sim.stage.records import sample_records


def _run(settings: Mapping[str, Any]) -> StagedRun:
    scenario = ChainScenario(**settings)
    records = sample_records(scenario)
    trace = simulate_chain(scenario, MAX_STAGE_REQUESTS, labels=records.label)
    return StagedRun(scenario, trace, deliveries(trace, records), not trace.doubts)


def _reads(run: StagedRun) -> int | None:
    return max((count for loop in run.trace.loops for count in loop.reads), default=None)


def _endless(run: StagedRun) -> bool:
    return isinstance(run.scenario, ChainScenario) and any(map(run.scenario.bounded, run.scenario.branches))


TF_DATA = Bench(
    "tf.data",
    stage_fields("tf.data"),
    _run,
    MEASURES | {"reads": Measure(Text("Records read from the source"), _reads)},
    views=("remarks", "trouble", "output", "code", "counters"),
    shortfall=shortfall,
    endless=_endless,
    library=ChainScenario.library,
)
