"""Where a record lands in a DataLoader's first epoch."""

from dataclasses import replace
from itertools import zip_longest

from pipeline_sim.core.bounds import Bound, not_after, settled
from pipeline_sim.core.records import Records
from pipeline_sim.core.words import t
from pipeline_sim.libraries.torch.engine.simulation import simulate_torch
from pipeline_sim.libraries.torch.scenario import TorchScenario


def batches(scenario: TorchScenario, records: Records, seed: int) -> list[list[int]]:
    """The ranks' batches of one step count as one."""
    trace = simulate_torch(replace(scenario, epochs=1, seed=seed), events=False)
    steps = zip_longest(*(epochs[0] for epochs in trace.ranks), fillvalue=[])
    return [[record for batch in step for record in batch] for step in steps]


def earliest(scenario: TorchScenario, records: Records, record: int) -> Bound:
    if scenario.held_out and scenario.split_seed is None:
        return 1, t("random_split has no seed of its own, so each seed keeps other records for validation.")
    if scenario.held_out:
        loops = simulate_torch(replace(scenario, epochs=1, world_size=1), events=False).loops[0]
        if any(record in (task.indices or ()) for loop in loops if loop.split == "validation" for task in loop.tasks):
            return None, t(
                "It is never trained on, whatever the seed: random_split has a seed of its own, and keeps it for "
                "validation."
            )
    if _is_fixed(scenario):
        return settled(batches(scenario, records, 0), record)
    if scenario.sampler == "subset" and not any(
        record in batch for batch in batches(replace(scenario, drop_last=False), records, 0)
    ):
        return None, t("It is never delivered, whatever the seed: it is not among the sampler's indices.")
    if scenario.samples_by("replacement", "weighted"):
        return 1, t("Each index is drawn afresh, so any record that can be drawn can come first.")
    return 1, t("All the indices are shuffled at once, so it can come first.")


def latest(scenario: TorchScenario, records: Records, record: int) -> Bound:
    order = batches(scenario, records, 0)
    if _is_fixed(scenario) and not (scenario.held_out and scenario.split_seed is None):
        return settled(order, record)[0], ""
    return not_after(len(order), t("That is the epoch's last, and its index may be anywhere in the list."))


def _is_fixed(scenario: TorchScenario) -> bool:
    in_order = scenario.sampler == "sequential" or (scenario.sampler == "distributed" and not scenario.shuffle)
    return scenario.reads_files or in_order
