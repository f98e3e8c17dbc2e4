"""What the tf.data and PyTorch benches share: a run with its table of deliveries, and the measures of that table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from pipeline_sim.core.caching import cached_property
from pipeline_sim.core.fields import Field, Whole, declared
from pipeline_sim.core.findings.deliveries import TRAIN, VALIDATION, Deliveries, grouped, in_several_splits
from pipeline_sim.core.words import Text, t
from pipeline_sim.lessons.benches.base import Measure
from pipeline_sim.libraries.registry import LIBRARIES
from pipeline_sim.libraries.tf_data.scenario import ChainScenario
from pipeline_sim.libraries.torch.scenario import TorchScenario
from pipeline_sim.stage.records import sample_records

COUNT = Whole("N", 1, 1, 5000)
Batches = list[list[int]]


@dataclass(frozen=True)
class StagedRun:
    scenario: ChainScenario | TorchScenario
    trace: Any
    table: Deliveries
    exact: bool

    @cached_property
    def epochs(self) -> list[Batches]:
        """Each epoch's training batches: step by step, and within a step by rank."""
        table = self.table
        steps = table.batches(np.arange(len(table)))
        return [[table.record[batch].tolist() for batch in grouped(rows, steps)] for rows in table.loops(TRAIN)]

    @property
    def batches(self) -> Batches:
        return [batch for epoch in self.epochs for batch in epoch]

    def tags(self, records: list[int]) -> str:
        return " ".join(map(sample_records(self.scenario).tag, records))


def stage_fields(library: str) -> dict[str, Field]:
    """Return a library's settings, with the stage's limits and the library's own defaults."""
    settings = LIBRARIES[library].settings
    return {
        name: replace(settings[name], default=field.default)
        for name, field in declared(LIBRARIES[library].kind).items()
    }


def shortfall(run: StagedRun) -> str:
    return t("Training gets {batches} batches in {epochs} epochs.", batches=len(run.batches), epochs=len(run.epochs))


def _order(run: StagedRun, epoch: int) -> str | None:
    table = run.table
    records = table.record[(table.split == TRAIN) & (table.epoch == epoch - 1) & (table.rank == 0)]
    return run.tags(records.tolist()) or None


def _missed(run: StagedRun) -> int:
    table = run.table
    return run.scenario.total - min(len(set(table.record[table.epoch == each])) for each in range(run.scenario.epochs))


def _most_deliveries(run: StagedRun) -> int:
    return max((int(np.bincount(run.table.record[rows]).max()) for rows in run.table.loops(TRAIN)), default=0)


def _two_epochs_alike(seen_as: Callable[[Batches], object]) -> Callable[[StagedRun], bool | None]:
    def alike(run: StagedRun) -> bool | None:
        pairs = list(combinations(map(seen_as, run.epochs), 2))
        return any(first == second for first, second in pairs) if pairs else None

    return alike


def _held_out(run: StagedRun, column: str) -> int:
    return len(set(getattr(run.table, column)[run.table.split == VALIDATION]))


MEASURES = {
    "records": Measure(Text("Records in all"), lambda run: run.scenario.total),
    "file_count": Measure(Text("Files"), lambda run: len(run.scenario.files)),
    "file_records": Measure(Text("Records in the first file"), lambda run: run.scenario.files[0]),
    "batches": Measure(Text("Batches delivered"), lambda run: len(run.batches)),
    "delivered": Measure(Text("Records delivered"), lambda run: sum(map(len, run.batches))),
    "largest_batch": Measure(
        Text("Records in the largest batch"), lambda run: max(map(len, run.batches), default=None)
    ),
    "batch": Measure(
        Text("Batch {argument}"), lambda run, n: run.tags(run.batches[n - 1]) if n <= len(run.batches) else None, COUNT
    ),
    "order": Measure(Text("The order of epoch {argument}"), _order, COUNT),
    "missed": Measure(Text("Records that an epoch misses"), _missed),
    "most_deliveries": Measure(Text("Most times that an epoch trains on one record"), _most_deliveries),
    "same_order": Measure(Text("Two epochs have the same order"), _two_epochs_alike(lambda batches: batches)),
    "same_batches": Measure(
        Text("Two epochs have the same batches"), _two_epochs_alike(lambda batches: sorted(map(sorted, batches)))
    ),
    "held_out": Measure(Text("Records used for validation"), lambda run: _held_out(run, "record")),
    "held_out_classes": Measure(Text("Classes in validation"), lambda run: _held_out(run, "label")),
    "leaked": Measure(Text("Validation records that are trained on"), lambda run: len(in_several_splits(run.table))),
    "repeatable": Measure(Text("Every run of the program is the same"), lambda run: run.exact),
}
