"""What any tf.data chain delivers at real size. The engine's datasets and loops, with ops that work on arrays."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from pipeline_sim.core import lab_limits
from pipeline_sim.core.buffers import Integers, count_to
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.findings.deliveries import TRAIN, VALIDATION, Deliveries
from pipeline_sim.core.scenario import MAX_WORK
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.engine import streams
from pipeline_sim.libraries.tf_data.engine.datasets import Node, TooMuchWork
from pipeline_sim.libraries.tf_data.engine.generators import UnequalShapes, file_numbers
from pipeline_sim.libraries.tf_data.engine.simulation import ChainSimulation, Loop
from pipeline_sim.libraries.tf_data.engine.streams import Groups, Stream
from pipeline_sim.libraries.tf_data.scenario import ChainScenario


class ChainOrder(ChainSimulation):
    """File names still go through the engine's generators: there are few of them."""

    def __init__(self, scenario: ChainScenario) -> None:
        super().__init__(scenario, MAX_WORK, events=False, pace="lazy")
        self.read_first = 0  # records read when the first element arrives
        self.moved: Counter[Node] = Counter()
        self._requests = 0
        self._caches: dict[Node, Integers] = {}
        self._makers: dict[Node, Node | None] = {}  # the batch or zip whose groups a node gives
        self._groups: dict[Node | None, Groups] = {}
        for node in self.nodes:
            maker = self._makers[node.inputs[0]] if node.inputs and not isinstance(node.op, ops.Interleave) else None
            if isinstance(node.op, ops.Batch | ops.Zip):
                self._groups[node], maker = Groups(self._groups.get(maker)), node
            elif isinstance(node.op, ops.Unbatch) and maker:
                maker = self._makers[maker.inputs[0]]
            self._makers[node] = maker

    def deliveries(self) -> Deliveries:
        try:
            trace = self.run()
        except TooMuchWork:
            raise InputError(self.blame()) from None
        if isinstance(trace.failure, UnequalShapes):
            raise InputError(t("Batches of file names have different sizes, so TensorFlow can't batch them."))
        parts = [self._rows(loop) for loop in trace.loops]
        return Deliveries.joined(parts, **self.scenario.intent())

    def _rows(self, loop: Loop) -> dict[str, Any]:
        elements = np.asarray(loop.elements, dtype=np.int32)
        steps, groups = count_to(len(elements)), self._groups.get(self._makers[self.outputs[loop.branch]])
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
            sources = (ops.FromTensorSlices, ops.Files, ops.Interleave)
            read = [node for node in self.nodes if isinstance(node.op, sources) and node.key.startswith("ops")]
            self.read_first = sum(self.moved[node] for node in read)
        loop.elements = np.concatenate([first, iterator.pull((steps or streams.EVERYTHING) - 1)])  # type: ignore[assignment]
        return len(loop.elements) != steps

    def _iterate(self, node: Node) -> Stream:
        stream = self._stream(node)
        stream.spend = partial(self._spend, node)
        return stream

    def _spend(self, node: Node, count: int) -> None:
        self.moved[node] += count
        self._requests += 1
        if self.moved[node] > lab_limits.THROUGH_ONE_OP or self._requests > lab_limits.REQUESTS:
            raise InputError(
                t(
                    "{op} is asked for too much: over {limit:,} elements, or thousands of passes. "
                    "Lower epochs, a repeat, a buffer or max_batches.",
                    op=node.op,
                    limit=lab_limits.THROUGH_ONE_OP,
                )
            )

    def _stream(self, node: Node) -> Stream:
        op = node.op
        match op:
            case ops.FromTensorSlices() | ops.Files():
                return streams.Listed(count_to(self.scenario.total))
            case ops.Interleave():
                return streams.InterleaveStream(op, self._files(node, node.inputs[0].iterate()))
            case ops.Shuffle():
                return streams.ShuffleStream(op.buffer_size, partial(self._iterate, node.inputs[0]), self._draws(node))
            case ops.Repeat() if op.count != 1:
                if (shuffle := node.fused_shuffle()) and isinstance(shuffle.op, ops.Shuffle):
                    open_input, draws = partial(self._iterate, shuffle.inputs[0]), partial(self._draws, shuffle)
                    return streams.ShuffleAndRepeat(shuffle.op.buffer_size, op.count, open_input, draws)
                return streams.RepeatStream(op.count, partial(self._iterate, node.inputs[0]))
            case ops.Cache() if node in self._caches:
                return streams.Listed(self._caches[node])
            case ops.Take(count=0):
                return streams.Listed(streams.NOTHING)
        source = self._iterate(node.inputs[0])
        match op:
            case ops.Batch():
                return streams.BatchStream(op, source, self._groups[node])
            case ops.Unbatch():
                maker = self._makers[node.inputs[0]]
                assert maker and isinstance(maker.op, ops.Batch)
                return streams.UnbatchStream(source, self._groups[maker], maker.op.batch_size)
            case ops.Take():
                return streams.Slice(source, most=op.count)
            case ops.Skip():
                return streams.Slice(source, start=op.count)
            case ops.Shard():
                return streams.Slice(source, start=op.index, step=op.num_shards)
            case ops.Cache():
                return streams.FillCache(source, node.inputs[0].length(), partial(self._caches.setdefault, node))
            case ops.Zip():
                before = self.scenario.ops[: self.scenario.ops.index(op)]
                remembers = any(isinstance(each, ops.Cache | ops.Repeat) for each in before)
                return streams.ZipStream(source, self._iterate(node.inputs[1]), self._groups[node], remembers)
        return streams.Slice(source)  # map, prefetch and repeat(1) leave the order alone

    def _draws(self, node: Node) -> streams.Draws:
        return streams.Draws(node.next_seed())

    def _files(self, node: Node, names: Iterator[Any]) -> Iterator[list[tuple[int, int]]]:
        opened = 0
        for name in names:
            files = [(self.runtime.starts[file], self.scenario.files[file]) for file in file_numbers(name)]
            opened += sum(size for _, size in files)
            if opened > lab_limits.THROUGH_ONE_OP:
                self._spend(node, opened)
            yield files


def may_depend_on_timing(scenario: ChainScenario) -> bool:
    """Say whether work that is done ahead and then abandoned could change a later pass."""
    every = [op for chain in scenario.chains.values() for op in chain]
    kinds = [type(op) for op in every]
    cuts = [place for place, kind in enumerate(kinds) if kind in (ops.Take, ops.Zip)]
    abandons = cuts or scenario.steps_per_epoch or any(map(scenario.endless, scenario.branches))
    works_ahead = scenario.steps_per_epoch or {ops.Prefetch, ops.Map, ops.Zip} & set(kinds)
    restarts = scenario.epochs > 1 or len(scenario.branches) > 1 or (cuts and ops.Repeat in kinds[cuts[0] :])
    # Reading further leaves a trace only by starting another pass, or by completing a cache.
    return bool(abandons and works_ahead and restarts and {ops.Repeat, ops.Cache, ops.Take} & set(kinds))
