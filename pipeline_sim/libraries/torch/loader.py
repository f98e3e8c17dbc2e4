"""PyTorch's DataLoader, with any sampler or IterableDataset, on one rank or several."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from pipeline_sim.core import lab_limits
from pipeline_sim.core.buffers import Integers
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import setting
from pipeline_sim.core.file_format import TFRECORDS, FileFormat
from pipeline_sim.core.listing import listing
from pipeline_sim.core.loader import SEEDED, Order, ScenarioLoader
from pipeline_sim.core.records import Labels, blank_records
from pipeline_sim.core.scenario import even_files
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.torch import order, program
from pipeline_sim.libraries.torch.deliveries import deliveries
from pipeline_sim.libraries.torch.engine.simulation import simulate_torch, work
from pipeline_sim.libraries.torch.scenario import TorchScenario, unused

BYTES_PER_INDEX = 40  # the sampler keeps a Python list: an 8-byte pointer to a 32-byte int for each record


class Torch(ScenarioLoader):
    name = "torch"
    title = "PyTorch DataLoader"
    version = "PyTorch 2.13"
    main_settings = ("dataset", "sampler", "split")

    kind = TorchScenario
    renamed: ClassVar = {
        "shuffle": "sampler_shuffle",
        "validation": "held_out",
    }  # other loaders use these names otherwise
    adjusted: ClassVar = {"sampler": {"default": "random"}, "seeded_by": {"default": "generator"}}

    seeded: bool = setting(SEEDED)

    @classmethod
    def _settings_of(cls, scenario: TorchScenario) -> dict[str, Any]:
        return super()._settings_of(scenario) | {"seed": scenario.seed or 0, "seeded": scenario.seed is not None}

    def _values(self) -> dict[str, Any]:
        # PyTorch's generator keeps only the low 32 bits.
        return super()._values() | {"seed": self.seed % 2**63 if self.seeded else None}

    def unused(self) -> tuple[str, ...]:
        return tuple(self.renamed.get(name, name) for name in unused(self._values()))

    def _check_work(self, files: Integers) -> None:
        workers_differ = self.dataset == "iterable" or self.crop != "none"  # otherwise they cost nothing here
        if (passes := self.world_size * self.num_workers * self.epochs * workers_differ) > lab_limits.PASSES:
            raise InputError(
                t(
                    "world_size × num_workers × epochs is {count:,}, and the limit is {limit:,}. Lower one of them.",
                    count=passes,
                    limit=lab_limits.PASSES,
                )
            )
        scenario = self.scenario(files.tolist())
        once = scenario.total * self.epochs
        if (delivered := work(scenario) // once * once) > lab_limits.DELIVERED:
            raise InputError(
                t(
                    "These ranks and workers would deliver {count:,} records, and the limit is {limit:,}. "
                    "Lower epochs or records.",
                    count=delivered,
                    limit=lab_limits.DELIVERED,
                )
            )

    def _deliver(self, files: Integers, labels: Labels) -> Order:
        scenario = self.scenario(files.tolist())
        if order.covers(scenario):
            table = order.deliveries(scenario)
        else:
            table = deliveries(simulate_torch(scenario, lab_limits.STEPPED, events=False), blank_records(scenario))
        return Order.of(table, min(self.batch_size, scenario.total))

    @property
    def why_inexact(self) -> Text | None:
        return Text("a shuffle has no seed") if self.scenario(self._any_files).doubts() else None

    @property
    def _any_files(self) -> tuple[int, ...]:
        """Data that every setting fits."""
        return even_files(lab_limits.RECORDS, len(self.weights) or 1)

    @property
    def shuffles_indices(self) -> bool:
        in_order = self.sampler == "sequential" or (self.sampler == "distributed" and not self.sampler_shuffle)
        return self.dataset == "map" and not in_order

    def is_full_shuffle(self, records: int) -> bool:
        return self.shuffles_indices and self.sampler not in ("weighted", "replacement")

    def holding(self, memory: str) -> str:
        if not self.shuffles_indices:
            return t("Nothing shuffles the records.")
        if self.sampler in ("weighted", "replacement"):
            return t("No buffer: it draws record numbers, in **{memory}**", memory=memory)
        return t("No buffer: it shuffles all the record numbers, in **{memory}**", memory=memory)

    def key_settings(self) -> list[str]:
        return ["DistributedSampler" if self.world_size > 1 else "shuffle=True"]

    def memory(self, records: int, record_bytes: int) -> int:
        return records * BYTES_PER_INDEX * self.shuffles_indices

    def mended(self) -> Self:
        sampler = "distributed" if self.world_size > 1 else "random"
        sound: dict[str, Any] = {
            "dataset": "map",
            "sampler_shuffle": True,
            "set_epoch": True,
            "reseed": False,
            "seeded": True,
            "prepared": False,
            "restores": "everything",
        }
        if self.held_out:
            sound |= {"split_seed": self.split_seed or 0, "pad_validation": False, "augments": "training"}
        return self.changed(sampler=sampler, crop=self.crop.replace("numpy", "torch"), **sound)

    def code(self, files: Sequence[int] = (), reader: FileFormat = TFRECORDS) -> str:
        scenario = self.scenario(files or self._any_files)
        text = listing([*program.classes(scenario), *program.training(scenario)]).text
        needs = "read(path) must yield a file's records" if scenario.reads_files else "dataset[i] must fetch any record"
        needs += ", and labels[i] be the number of its file" * scenario.samples_by("weighted")
        return f"{program.imports(text)}\n\n# {needs}.\n{text}"
