"""Three libraries' input pipelines in plain Python, with no clock and no global random state."""

from typing import overload

from pipeline_sim.engine.queues.simulation import simulate_queues
from pipeline_sim.engine.queues.trace import Batch, Counters, Trace
from pipeline_sim.engine.tf_data.simulation import ChainTrace, simulate_chain
from pipeline_sim.engine.torch.simulation import TorchTrace, simulate_torch
from pipeline_sim.scenario import AnyScenario, ChainScenario, QueueScenario, TorchScenario

__all__ = ["Batch", "ChainTrace", "Counters", "TorchTrace", "Trace", "simulate"]


@overload
def simulate(scenario: QueueScenario) -> Trace: ...
@overload
def simulate(scenario: ChainScenario) -> ChainTrace: ...
@overload
def simulate(scenario: TorchScenario) -> TorchTrace: ...
def simulate(scenario: AnyScenario) -> Trace | ChainTrace | TorchTrace:
    """Run a scenario until its program ends or hangs. The same scenario always gives the same trace."""
    if isinstance(scenario, ChainScenario):
        return simulate_chain(scenario)
    return simulate_torch(scenario) if isinstance(scenario, TorchScenario) else simulate_queues(scenario)
