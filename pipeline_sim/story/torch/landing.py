"""Where a record lands in a DataLoader's first epoch."""

from dataclasses import replace
from itertools import zip_longest

from pipeline_sim.engine.torch.simulation import simulate_torch
from pipeline_sim.scenario import TorchScenario
from pipeline_sim.story.records import Records
from pipeline_sim.words import t


def batches(scenario: TorchScenario, seed: int) -> list[list[int]]:
    """The ranks' batches of one step count as one."""
    trace = simulate_torch(replace(scenario, epochs=1, seed=seed, split_seed=None), events=False)
    steps = zip_longest(*(epochs[0] for epochs in trace.ranks), fillvalue=[])
    return [[record for batch in step for record in batch] for step in steps]


def earliest(scenario: TorchScenario, records: Records, record: int) -> tuple[int | None, str]:
    ordered = scenario.samples_by("sequential") or (scenario.samples_by("distributed") and not scenario.shuffle)
    if scenario.held_out or not (ordered or scenario.reads_files):
        if (
            not scenario.held_out
            and scenario.samples_by("subset")
            and scenario.indices
            and record not in scenario.indices
        ):
            return None, t("No seed can bring it: it is not among the sampler's indices.")
        return 1, t("All the indices are shuffled at once, so any record can come first.")
    number = next((number for number, batch in enumerate(batches(scenario, 0), 1) if record in batch), None)
    return number, t("Nothing is random here, so every seed gives the same order.")
