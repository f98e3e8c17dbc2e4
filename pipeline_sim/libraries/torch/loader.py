"""PyTorch's DataLoader, with any sampler or IterableDataset, on one rank or several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from pipeline_sim.core import lab_limits
from pipeline_sim.core.buffers import Integers
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.fields import Field, declared, setting
from pipeline_sim.core.file_format import TFRECORDS, FileFormat
from pipeline_sim.core.listing import listing
from pipeline_sim.core.loader import Loader, Order
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.torch import order, program
from pipeline_sim.libraries.torch.engine.simulation import work
from pipeline_sim.libraries.torch.scenario import TorchScenario, unused

BYTES_PER_INDEX = 40  # the sampler keeps a Python list: an 8-byte pointer to a 32-byte int for each record
_IN_SCENARIO = {"sampler_shuffle": "shuffle", "held_out": "validation"}  # other loaders use these names otherwise


def _as_on_stage(name: str, **changes: Any) -> Field:
    return replace(declared(TorchScenario)[_IN_SCENARIO.get(name, name)], name=name, **changes)


@dataclass(frozen=True, kw_only=True)
class Torch(Loader):
    name = "torch"
    title = "PyTorch DataLoader"
    version = "PyTorch 2.13"
    main_settings = ("dataset", "sampler", "split")

    dataset: str = setting(_as_on_stage("dataset"))
    sampler: str = setting(_as_on_stage("sampler", default="random"))
    split: str = setting(_as_on_stage("split"))
    world_size: int = setting(_as_on_stage("world_size"))
    num_workers: int = setting(_as_on_stage("num_workers"))
    drop_last: bool = setting(_as_on_stage("drop_last"))
    set_epoch: bool = setting(_as_on_stage("set_epoch"))
    sampler_shuffle: bool = setting(_as_on_stage("sampler_shuffle"))
    sampler_drop_last: bool = setting(_as_on_stage("sampler_drop_last"))
    equal_shares: bool = setting(_as_on_stage("equal_shares"))
    seeded_by: str = setting(_as_on_stage("seeded_by", default="generator"))
    reseed: bool = setting(_as_on_stage("reseed"))
    indices: tuple[int, ...] = setting(_as_on_stage("indices"))
    held_out: int = setting(_as_on_stage("held_out"))
    split_seed: int | None = setting(_as_on_stage("split_seed"))
    pad_validation: bool = setting(_as_on_stage("pad_validation"))
    persistent_workers: bool = setting(_as_on_stage("persistent_workers"))
    crop: str = setting(_as_on_stage("crop"))

    @classmethod
    def of(cls, scenario: TorchScenario) -> Self:
        values = {name: getattr(scenario, _IN_SCENARIO.get(name, name)) for name in cls.fields()}
        values["seed"] = scenario.seed or 0  # the lab always has one
        return cls(**values)

    def scenario(self, files: Sequence[int]) -> TorchScenario:
        return TorchScenario(files=tuple(files), **self._values())

    def _values(self) -> dict[str, Any]:
        values = {_IN_SCENARIO.get(name, name): getattr(self, name) for name in self.fields()}
        return values | {"seed": self.seed % 2**63}  # PyTorch's generator keeps only the low 32 bits

    def unused(self) -> tuple[str, ...]:
        idle = unused(self._values())
        return tuple(name for name in self.fields() if _IN_SCENARIO.get(name, name) in idle)

    def _deliver(self, files: Integers) -> Order:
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
        return Order.of(order.deliveries(scenario), min(self.batch_size, scenario.total))

    @property
    def why_inexact(self) -> Text | None:
        has_generator = self.seeded_by == "generator" and self.sampler not in ("sequential", "distributed")
        if self.dataset == "map" and self.held_out and self.split_seed is None and has_generator:
            return Text("a shuffle has no seed")
        return None

    @property
    def shuffles_indices(self) -> bool:
        in_order = self.sampler == "sequential" or (self.sampler == "distributed" and not self.sampler_shuffle)
        return self.dataset == "map" and not in_order

    def is_full_shuffle(self, records: int) -> bool:
        return self.shuffles_indices

    def memory(self, records: int, record_bytes: int) -> int:
        return records * BYTES_PER_INDEX * self.shuffles_indices

    def mended(self) -> Self:
        sampler = "distributed" if self.world_size > 1 else "random"
        sound = {"dataset": "map", "sampler_shuffle": True, "set_epoch": True, "reseed": False}
        if self.held_out:
            sound |= {"split_seed": self.split_seed or 0, "pad_validation": False}
        return self.changed(sampler=sampler, crop=self.crop.replace("numpy", "torch"), **sound)

    def code(self, files: Sequence[int] = (lab_limits.RECORDS,), reader: FileFormat = TFRECORDS) -> str:
        scenario = self.scenario(files)
        text = listing([*program.classes(scenario), *program.training(scenario)]).text
        needs = "read(path) must yield a file's records" if scenario.reads_files else "dataset[i] must fetch any record"
        return f"{program.imports(text)}\n\n# {needs}.\n{text}"
