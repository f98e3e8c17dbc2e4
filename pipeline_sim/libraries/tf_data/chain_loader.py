"""Any tf.data chain that the stage can show."""

import math
from collections.abc import Sequence
from typing import ClassVar

from pipeline_sim.core.buffers import Integers
from pipeline_sim.core.file_format import TFRECORDS, FileFormat
from pipeline_sim.core.loader import Order, ScenarioLoader
from pipeline_sim.core.records import Labels
from pipeline_sim.core.words import Text, t
from pipeline_sim.libraries.tf_data import scaling
from pipeline_sim.libraries.tf_data.loader import TfData, chain_code
from pipeline_sim.libraries.tf_data.ops import (
    ListFiles,
    Zip,
    chain,
)
from pipeline_sim.libraries.tf_data.ops.op import LARGEST, Flow
from pipeline_sim.libraries.tf_data.order import ChainOrder, may_depend_on_timing
from pipeline_sim.libraries.tf_data.scenario import CHAINS, ChainScenario

_USUAL = chain("list_files(seed=1).interleave(4).shuffle(1000,seed=1).batch(128)")


class TfChain(ScenarioLoader):
    """It spells out its own seeds and batch size."""

    name = "chain"
    title = Text("tf.data chain")
    version = TfData.version
    main_settings = ("ops",)
    own_batches = True
    spelled = CHAINS

    kind = ChainScenario
    adjusted: ClassVar = {
        "ops": {"default": _USUAL, "hint": Text("Any ops, written like files().shuffle(1000,seed=1).batch(128).")},
        "train": {"hint": Text("More ops, for training only.")},
        "validation": {"hint": Text("More ops, for validation only, or none.")},
        "max_batches": {"default": 1000},
    }

    def unused(self) -> tuple[str, ...]:
        return () if Zip() in self.ops else ("labels",)

    def _deliver(self, files: Integers, labels: Labels) -> Order:
        order = ChainOrder(self.scenario(files.tolist()), labels)
        return Order.of(order.deliveries(), order.read_first)

    @property
    def why_inexact(self) -> Text | None:
        scenario = self.scenario([1, 1])
        if ChainOrder(scenario).unseeded:
            return Text("a shuffle has no seed")
        return Text("work that is done ahead may change a later pass") if may_depend_on_timing(scenario) else None

    @property
    def sorts_names(self) -> bool:
        return isinstance(next(iter(self.ops), None), ListFiles)

    def holding(self, memory: str) -> str:
        return t("Its shuffles and caches hold up to **{memory}**", memory=memory)

    def remark(self, records: int) -> str:
        return t("This uses the seeds and batch size that are written in its chain.")

    def memory(self, records: int, record_bytes: int) -> int:
        """Count what the ops on the way to training hold, as if none left any record out."""
        held, passing, flow = 0.0, float(records), Flow()  # `passing` counts records, whatever holds them
        for op in self.ops + (self.worker0 or self.train):
            if each := flow.records:
                held += op.holds(passing / each) * each
            flow = op.flow(flow)
            if not op.selects and flow.records == each:
                given = op.gives(records)
                passing *= math.inf if given is None else given / records
        return round(min(held, LARGEST)) * record_bytes

    def mended(self) -> TfData:
        own = scaling.batch_size(self.scenario([1]))
        return TfData(seed=self.seed, epochs=self.epochs, batch_size=own if own > 1 else self.batch_size)

    def code(self, files: Sequence[int] = (1,), reader: FileFormat = TFRECORDS) -> str:
        return chain_code(self.scenario(files), reader)
