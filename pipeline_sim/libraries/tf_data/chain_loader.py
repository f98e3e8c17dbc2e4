"""Any tf.data chain that the stage can show."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from pipeline_sim.core.buffers import Integers
from pipeline_sim.core.fields import Field, declared, setting
from pipeline_sim.core.file_format import TFRECORDS, FileFormat
from pipeline_sim.core.loader import Loader, Order
from pipeline_sim.core.words import Text
from pipeline_sim.libraries.tf_data.loader import TfData, chain_code
from pipeline_sim.libraries.tf_data.ops import (
    Batch,
    Cache,
    Chain,
    Interleave,
    ListFiles,
    Repeat,
    Shuffle,
    Unbatch,
    Zip,
    chain,
)
from pipeline_sim.libraries.tf_data.order import ChainOrder, may_depend_on_timing
from pipeline_sim.libraries.tf_data.scenario import ChainScenario

_USUAL = chain("list_files(seed=1).interleave(4).shuffle(1000,seed=1).batch(128)")
_NOT_USED = ("seed", "batch_size")  # a chain spells out its own


def _as_on_stage(name: str, **changes: Any) -> Field:
    return replace(declared(ChainScenario)[name], **changes)


@dataclass(frozen=True, kw_only=True)
class TfChain(Loader):
    name = "chain"
    title = Text("tf.data chain")
    version = TfData.version
    main_settings = ("ops",)

    ops: Chain = setting(
        _as_on_stage("ops", default=_USUAL, hint=Text("Any ops, written like files().shuffle(1000,seed=1).batch(128)."))
    )
    train: Chain = setting(_as_on_stage("train", hint=Text("More ops, for training only.")))
    validation: Chain | None = setting(_as_on_stage("validation", hint=Text("More ops, for validation only, or none.")))
    labels: Chain = setting(_as_on_stage("labels"))
    worker0: Chain | None = setting(_as_on_stage("worker0"))
    worker1: Chain | None = setting(_as_on_stage("worker1"))
    global_seed: int | None = setting(_as_on_stage("global_seed"))
    steps_per_epoch: int | None = setting(_as_on_stage("steps_per_epoch"))
    max_batches: int = setting(_as_on_stage("max_batches", default=1000))

    @classmethod
    def of(cls, scenario: ChainScenario) -> Self:
        return cls(**{name: getattr(scenario, name) for name in cls.fields() if name not in _NOT_USED})

    def scenario(self, files: Sequence[int]) -> ChainScenario:
        values = {name: getattr(self, name) for name in self.fields() if name not in _NOT_USED}
        return ChainScenario(files=tuple(files), **values)

    def unused(self) -> tuple[str, ...]:
        return () if Zip() in self.ops else ("labels",)

    def _deliver(self, files: Integers) -> Order:
        order = ChainOrder(self.scenario(files.tolist()))
        return Order.of(order.deliveries(), order.read_first)

    @property
    def why_inexact(self) -> Text | None:
        scenario = self.scenario([1, 1])
        if ChainOrder(scenario).unseeded:
            return Text("a shuffle has no seed")
        return Text("work that is done ahead may change a later pass") if may_depend_on_timing(scenario) else None

    def memory(self, records: int, record_bytes: int) -> int:
        """Count what the shuffles and caches on the way to training hold. Take and skip are not allowed for."""
        held, passing, sizes = 0, float(records), [1]  # sizes: the records in one element, at each depth of batching
        for op in self.ops + (self.worker0 or self.train):
            match op:
                case ListFiles():
                    sizes = [0]
                case Interleave():
                    sizes = [1]
                case Batch():
                    sizes.append(sizes[-1] * op.batch_size)
                case Unbatch():
                    sizes.pop()
                case Repeat():
                    passing *= op.count or math.inf
                case Shuffle() | Cache():
                    held += int(min(getattr(op, "buffer_size", records) * sizes[-1], passing))
        return held * record_bytes

    def mended(self) -> TfData:
        return TfData(seed=self.seed, epochs=self.epochs, batch_size=self.batch_size)

    def code(self, files: Sequence[int] = (1,), reader: FileFormat = TFRECORDS) -> str:
        return chain_code(self.scenario(files), reader)
