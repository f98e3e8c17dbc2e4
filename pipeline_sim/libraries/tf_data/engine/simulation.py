"""Builds a scenario's datasets, and runs the loops over them."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any

from pipeline_sim.core import philox
from pipeline_sim.core.errors import InputError
from pipeline_sim.core.records import Labels, no_labels
from pipeline_sim.core.scenario import MAX_WORK
from pipeline_sim.core.words import t
from pipeline_sim.libraries.tf_data import ops
from pipeline_sim.libraries.tf_data.engine.elements import Element, Elements, UnequalShapes, numbers
from pipeline_sim.libraries.tf_data.engine.events import Event, EventKind
from pipeline_sim.libraries.tf_data.engine.node import Node, Pace, Runtime, TooManyCopies, TooMuchWork
from pipeline_sim.libraries.tf_data.scenario import ChainScenario

NAMES = "names"  # ends the key of the sorted list inside list_files(shuffle=True)


@dataclass
class Loop:
    """What one loop over one branch got."""

    epoch: int
    branch: str
    elements: list[Element] = field(default_factory=list)
    reads: list[int] = field(default_factory=list)  # records read from the source so far, as each element arrives
    ran_out: bool = False  # before steps_per_epoch was reached

    @property
    def numbers(self) -> list[Any]:
        return [numbers(element) for element in self.elements]


@dataclass
class ChainTrace:
    scenario: ChainScenario
    events: list[Event] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)
    failure: UnequalShapes | None = None
    fused: set[str] = field(default_factory=set)  # the shuffles that are merged with a repeat
    doubts: list[str] = field(default_factory=list)  # why real runs differ from each other. With none, it is exact

    @property
    def epochs(self) -> list[dict[str, list[Any]]]:
        """What each branch delivered in each epoch: a record's number, or a list for a batch."""
        return self.by_epoch(lambda loop: loop.numbers)

    def by_epoch(self, of: Callable[[Loop], list[Any]]) -> list[dict[str, list[Any]]]:
        epochs = groupby(self.loops, key=lambda loop: loop.epoch)
        return [{loop.branch: of(loop) for loop in loops} for _, loops in epochs]


def simulate_chain(
    scenario: ChainScenario, limit: int = MAX_WORK, events: bool = True, fuses: bool = True, labels: Labels = no_labels
) -> ChainTrace:
    """Run a scenario, or refuse it if its ops would ask each other more than `limit` times."""
    simulation = ChainSimulation(scenario, limit, events, "settled", fuses, labels)
    try:
        trace = simulation.run()
    except TooManyCopies:
        message = t(
            "cache() replays more than the limit of {limit:,} records. Use fewer repeats or epochs.", limit=limit
        )
        raise InputError(message) from None
    except TooMuchWork:
        raise InputError(simulation.blame()) from None
    trace.doubts = ["seed"] * simulation.unseeded + ["ahead"] * (fuses and _depends_on_timing(trace, limit, labels))
    return trace


def _depends_on_timing(trace: ChainTrace, limit: int, labels: Labels) -> bool:
    """Work that is done ahead and then abandoned may use up a shuffle's order, or complete a cache."""
    scenario = trace.scenario
    abandons = any(op.stops_early for op in scenario.every_op) or any(map(scenario.endless, scenario.branches))
    if not (scenario.steps_per_epoch or (abandons and any(op.works_ahead for op in scenario.every_op))):
        return False
    paces: tuple[Pace, ...] = ("lazy", "eager")
    try:
        others = [ChainSimulation(scenario, limit + 100_000, False, pace, labels=labels).run() for pace in paces]
    except TooMuchWork:
        return True
    return any(_both_sides(other) != _both_sides(trace) for other in others)


def _both_sides(trace: ChainTrace) -> list[Any]:
    return [[(numbers(element), numbers(element, 1)) for element in loop.elements] for loop in trace.loops]


class ChainSimulation:
    def __init__(
        self,
        scenario: ChainScenario,
        limit: int,
        events: bool,
        pace: Pace,
        fuses: bool = True,
        labels: Labels = no_labels,
    ) -> None:
        self.scenario = scenario
        self.trace = ChainTrace(scenario)
        self.runtime = Runtime(scenario.files, limit, self.trace.events if events else None, pace, fuses, labels)
        self.nodes: list[Node] = []
        self.unseeded = False
        self._op_seeds = random.Random(scenario.global_seed or 0)
        self._iterators: dict[str, Elements] = {}  # those that Keras keeps between epochs
        self._steps_seen = dict.fromkeys(scenario.branches, 0)
        self.outputs: dict[str, Node] = {}
        trunk = None
        for branch in scenario.branches:
            if trunk is None or scenario.has_workers:
                self._op_seeds.seed(scenario.global_seed or 0)
                trunk = self._build("ops", None)
            self.outputs[branch] = self._build(branch, trunk)
            if pace == "eager" and scenario.steps_per_epoch:  # TensorFlow ends every chain with a prefetch of its own
                self.outputs[branch] = self._add(branch, ops.Map(), [self.outputs[branch]])
        self._lengths = {branch: node.length() for branch, node in self.outputs.items()}

    def run(self) -> ChainTrace:
        try:
            for epoch in range(self.scenario.epochs):
                for branch in self.outputs:
                    loop = Loop(epoch, branch)
                    self.trace.loops.append(loop)
                    self.runtime.tell(EventKind.LOOP_BEGAN, branch)
                    (self._fit if self.scenario.steps_per_epoch else self._for_loop)(loop)
                    self.runtime.tell(EventKind.LOOP_ENDED, branch)
        except UnequalShapes as failure:
            self.trace.failure = failure.with_traceback(None)
        return self.trace

    def _build(self, name: str, node: Node | None) -> Node:
        for place, op in enumerate(getattr(self.scenario, name)):
            key, inputs = f"{name}:{place}", [node] if node else []
            if isinstance(op, ops.ListFiles) and op.shuffle:
                inputs = [self._add(f"{name}:{NAMES}", op, [])]
                op = ops.Shuffle(len(self.scenario.files), op.seed)
            if isinstance(op, ops.Zip):
                inputs.append(self._build("labels", None))
            node = self._add(key, op, inputs)
        assert node
        return node

    def _add(self, key: str, op: ops.Op, inputs: list[Node]) -> Node:
        node = Node(key, op, inputs, self.runtime, op.groups(inputs[0].groups if inputs else None))
        if isinstance(op, ops.Shuffle):
            # With no seed at all TensorFlow picks one at random, so any is one possible run.
            self.unseeded |= op.seed is None and self.scenario.global_seed is None and op.buffer_size > 1
            seed = self._op_seeds.randint(0, 2**31 - 1) if op.seed is None else op.seed
            node.seed = philox.op_seed(seed, self.scenario.global_seed)
        if isinstance(op, ops.Repeat) and (shuffle := op.fused_shuffle(node)):
            self.trace.fused.add(shuffle.key)
        self.nodes.append(node)
        return node

    def _iterate(self, node: Node) -> Any:
        """The shuffle lab puts its own iterators here, and consumes them in its own way."""
        return node.iterate()

    def _for_loop(self, loop: Loop) -> None:
        steps = self.scenario.max_batches if self.scenario.bounded(loop.branch) else None
        self._consume(loop, self._iterate(self.outputs[loop.branch]), steps)

    def _fit(self, loop: Loop) -> None:
        """Keras keeps its training iterator from epoch to epoch, and makes a spare if it knows the length."""
        branch, node = loop.branch, self.outputs[loop.branch]
        length = self._lengths[branch]
        if self.scenario.bounded(branch):
            length = length and min(length, self.scenario.max_batches)
        known = int(length) if length and length != math.inf else None
        steps = self.scenario.steps_per_epoch if branch == "train" else None
        if steps is None or branch not in self._iterators:
            self._iterators[branch], self._steps_seen[branch] = self._iterate(node), 0
        limits = [steps, known and known - self._steps_seen[branch]]
        limits.append(self.scenario.max_batches if self.scenario.bounded(branch) else None)
        ended = self._consume(loop, self._iterators[branch], min(filter(None, limits), default=None))
        self._steps_seen[branch] += len(loop.elements)
        loop.ran_out = steps is not None and len(loop.elements) < steps
        if ended:
            del self._iterators[branch]
            if steps and not known:  # it counts the step that failed, too
                self._lengths[branch] = self._steps_seen[branch] + 1
        elif known and self._steps_seen[branch] >= known:
            self._iterators[branch], self._steps_seen[branch] = self._iterate(node), 0

    def _consume(self, loop: Loop, iterator: Elements, steps: int | None) -> bool:
        """Take up to `steps` elements, and say whether the iterator ended first."""
        for element in islice(iterator, steps):
            loop.elements.append(element)
            loop.reads.append(self.runtime.reads)
            if self.runtime.pace == "settled":
                self.runtime.work_ahead()
        return len(loop.elements) != steps

    def blame(self) -> str:
        """Name the op that made the run too long."""
        limit = self.runtime.limit
        stuck = [node for node in self.nodes if node.waiting_since is not None and node.waiting_since < limit / 2]
        if stuck:
            return t(
                "{op} keeps asking, and has nothing to give by the limit of {limit:,} requests between ops. "
                "Its input may be endless and empty, or it may ask for too much.",
                op=stuck[0].op, limit=limit,
            )  # fmt: skip
        repeats = [node for node in self.nodes if isinstance(node.op, ops.Repeat)]
        return t(
            "{op} gives too much: the run is past the limit of {limit:,} requests between ops. "
            "Use fewer records, epochs or repeats, or add take.",
            op=max(repeats or self.nodes, key=lambda node: node.given).op, limit=limit,
        )  # fmt: skip
