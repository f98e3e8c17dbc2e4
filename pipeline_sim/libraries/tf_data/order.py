"""What any tf.data chain delivers at real size. The engine's datasets and loops, with ops that work on arrays."""

from typing import Any

import numpy as np

from pipeline_sim.core.buffers import Integers, count_to
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.findings.deliveries import TRAIN, VALIDATION, Deliveries
from pipeline_sim.core.records import Labels, no_labels
from pipeline_sim.core.scenario import MAX_WORK
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.engine import streams
from pipeline_sim.libraries.tf_data.engine.elements import UnequalShapes
from pipeline_sim.libraries.tf_data.engine.node import Node, TooMuchWork
from pipeline_sim.libraries.tf_data.engine.simulation import ChainSimulation, Loop
from pipeline_sim.libraries.tf_data.engine.streams import Stream
from pipeline_sim.libraries.tf_data.scenario import ChainScenario


class ChainOrder(ChainSimulation):
    def __init__(self, scenario: ChainScenario, labels: Labels = no_labels) -> None:
        super().__init__(scenario, MAX_WORK, events=False, pace="lazy", labels=labels)
        self.read_first = 0  # records read when the first element arrives

    def deliveries(self) -> Deliveries:
        try:
            trace = self.run()
        except TooMuchWork:
            raise InputError(self.blame()) from None
        if isinstance(trace.failure, UnequalShapes):
            raise InputError(t("Batches of file names have different sizes, so TensorFlow can't batch them."))
        parts = [self._rows(loop) for loop in trace.loops]
        return Deliveries.joined(parts, **self.scenario.intent())

    def unbatched(self, first: int) -> Integers:
        """Return one pass over a chain that doesn't batch. `read_first` is counted after `first` records."""
        stream = self.outputs["train"].stream()
        start = stream.pull(first)
        self.read_first = self._read()
        return np.concatenate([start, stream.pull(streams.EVERYTHING)])

    def _read(self) -> int:
        sources = (ops.FromTensorSlices, ops.Files, ops.Interleave)
        return sum(node.streamed for node in self.nodes if isinstance(node.op, sources) and node.key.startswith("ops"))

    def _rows(self, loop: Loop) -> dict[str, Any]:
        elements = np.asarray(loop.elements, dtype=np.int32)
        steps, groups = count_to(len(elements)), self.outputs[loop.branch].groups
        while groups:
            elements, sizes = groups.open(elements)
            steps, groups = steps.repeat(sizes), groups.inner
        split = VALIDATION if loop.branch == "validation" else TRAIN
        rows = {"epoch": loop.epoch, "rank": int(loop.branch == "worker1"), "split": split}
        if self.scenario.zips:
            return rows | {"batch": steps[::2], "record": elements[::2], "label_from": elements[1::2]}
        return rows | {"batch": steps, "record": elements}

    def _consume(self, loop: Loop, iterator: Any, steps: int | None) -> bool:
        first = iterator.pull(1)
        if len(self.trace.loops) == 1:
            self.read_first = self._read()
        loop.elements = np.concatenate([first, iterator.pull((steps or streams.EVERYTHING) - 1)])  # type: ignore[assignment]
        return len(loop.elements) != steps

    def _iterate(self, node: Node) -> Stream:
        return node.stream()


def may_depend_on_timing(scenario: ChainScenario) -> bool:
    """Say whether work that is done ahead and then abandoned could change a later pass."""
    kinds = [type(op) for op in scenario.every_op]
    cuts = [place for place, kind in enumerate(kinds) if kind.stops_early]
    abandons = cuts or scenario.steps_per_epoch or any(map(scenario.endless, scenario.branches))
    works_ahead = scenario.steps_per_epoch or scenario.zips or any(kind.works_ahead for kind in kinds)
    restarts = scenario.epochs > 1 or len(scenario.branches) > 1 or (cuts and ops.Repeat in kinds[cuts[0] :])
    # Reading further leaves a trace only by starting another pass, or by completing a cache.
    return bool(abandons and works_ahead and restarts and {ops.Repeat, ops.Cache, ops.Take} & set(kinds))
